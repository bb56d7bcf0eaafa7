import { type DestinationStream, type Logger, pino } from 'pino';
import { TollgateError } from './errors.ts';

export type Log = Logger;

/** JSON lines, on standard error by default. */
export function createLog(level: string, destination: DestinationStream = process.stderr): Log {
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime }, destination);
}

/** What a caller may be told about `error`. The text of an unexpected one goes to the log alone. */
export function explain(error: unknown, log: Log): TollgateError {
  if (error instanceof TollgateError) return error;
  log.error({ err: error }, 'unexpected error');
  return new TollgateError(
    'internal_error',
    "Tollgate hit an unexpected error. The server's log has the cause.",
  );
}
