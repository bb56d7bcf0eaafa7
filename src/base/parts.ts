import type { Cipher } from './cipher.ts';
import type { Clock } from './clock.ts';
import type { Database } from './database/database.ts';
import type { Limits } from './limits.ts';
import type { Log } from './log.ts';
import type { Metrics } from './metrics.ts';
import type { Notifier } from './notifier.ts';
import type { Outbound } from './outbound/outbound.ts';
import type { Retention } from './retention.ts';
import type { OrderlyStop } from './work/orderly-stop.ts';

/** A function names the parts that it uses, such as `Parts<'db' | 'clock'>`, and cannot touch the others. */
export type Parts<Name extends keyof AllParts> = Pick<AllParts, Name>;

/** The long-lived objects of one server, which `server/parts.ts` builds. Each subject adds its own by `declare module`. */
export interface AllParts {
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
  dataDir: string;
  stop: OrderlyStop;
  /** False for a server that a command started for its own use. It takes up no work that it would cut short. */
  isLongRunningServer: boolean;
}
