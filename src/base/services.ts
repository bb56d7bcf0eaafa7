import type { Vault } from '../credentials/encryption.ts';
import type { KnownValues } from '../credentials/known-values/known-values.ts';
import type { Clock } from './clock.ts';
import type { Database } from './database/database.ts';
import type { Limits } from './limits.ts';
import type { Log } from './log.ts';
import type { Metrics } from './metrics.ts';
import type { Notifier } from './notifier.ts';
import type { Outbound } from './outbound/outbound.ts';
import type { Retention } from './retention.ts';

/** What every subject may use. `server/` builds one set and hands it down. */
export interface Services {
  db: Database;
  clock: Clock;
  vault: Vault;
  knownValues: KnownValues;
  limits: Limits;
  retention: Retention;
  log: Log;
  metrics: Metrics;
  notifier: Notifier;
  outbound: Outbound;
  /** The server's environment, for the settings that name a variable. */
  variables: Record<string, string | undefined>;
  /** Where people's browsers reach this server. */
  publicUrl: string;
}
