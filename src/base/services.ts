import type { Cipher } from './cipher.ts';
import type { Clock } from './clock.ts';
import type { Database } from './database/database.ts';
import type { Limits } from './limits.ts';
import type { Log } from './log.ts';
import type { Metrics } from './metrics.ts';
import type { Notifier } from './notifier.ts';
import type { Outbound } from './outbound/outbound.ts';
import type { Retention } from './retention.ts';

/** What every subject may use. `server/` builds one set and hands it down. `credentials/` adds its own parts. */
export interface Services {
  db: Database;
  clock: Clock;
  cipher: Cipher;
  /** For what is handed out and presented again, and never stored. A new master key voids it. */
  transitCipher: Cipher;
  limits: Limits;
  retention: Retention;
  log: Log;
  metrics: Metrics;
  notifier: Notifier;
  outbound: Outbound;
  /** The server's environment, without the variables that hold credentials. */
  variables: Record<string, string | undefined>;
  /** Where people's browsers reach this server. */
  publicUrl: string;
}
