import type { EngineTables } from './rows/engine.ts';
import type { PlatformTables } from './rows/platform.ts';
import type { SkillTables } from './rows/skills.ts';
import type { TenancyTables } from './rows/tenancy.ts';

export type * from './rows/engine.ts';
export type * from './rows/platform.ts';
export type * from './rows/skills.ts';
export type * from './rows/tenancy.ts';

/**
 * The rows as they are stored. Times are milliseconds since the epoch, `*_micros` are millionths of a dollar,
 * and `sealed_*` columns are encrypted by the vault.
 */
export interface Tables extends TenancyTables, EngineTables, SkillTables, PlatformTables {
  migrations: { version: number };
  /** Values that the whole installation shares, such as its sealed CA. */
  installation: { name: string; value: string };
}
