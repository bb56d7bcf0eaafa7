import { type DestinationStream, type Logger, pino, stdSerializers } from 'pino';
import { diskFull } from './database/failures.ts';
import { codeOf, TollgateError } from './errors.ts';
import { currentRequestId } from './request-context.ts';

export type Log = Logger;

/** JSON lines, on standard error by default. */
export function createLog(level: string, destination: DestinationStream = process.stderr): Log {
  return pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describe },
      mixin: () => ({ request_id: currentRequestId() }),
    },
    destination,
  );
}

/** Libraries attach data to their errors, such as a failing row, a whole URL or a reply's bytes. None is logged. */
function describe(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { type, message, stack } = stdSerializers.err(error);
  return { type, code: codeOf(error), message, stack };
}

/** What a caller may be told about `error`. An unexpected error's text goes only to the log. */
export function explain(error: unknown, log: Log): TollgateError {
  if (error instanceof TollgateError) return error;
  if (codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT') return diskFull(error);
  log.error({ err: error }, 'unexpected error');
  const id = currentRequestId();
  return new TollgateError(
    'internal_error',
    `Tollgate hit an unexpected error. The server's log has the cause${id ? `, under the request id ${id}` : ''}.`,
  );
}
