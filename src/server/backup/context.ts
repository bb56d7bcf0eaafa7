import type { Config } from '../config.ts';
import type { Variables } from '../installation.ts';

/** What a backup and a restore work on. */
export interface BackupContext {
  dataDir: string;
  variables: Variables;
  config: Config;
  signal: AbortSignal;
}
