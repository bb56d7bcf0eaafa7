import { SECOND } from '../base/clock.ts';
import { TollgateError } from '../base/errors.ts';

export const TIME_TO_CONNECT_MS = 10 * SECOND;

export function requirePort(port: number): void {
  if (!Number.isInteger(port) || port < 1 || port > 65_535) throw unreachable(port, 'it is not a TCP port');
}

export function unreachable(port: number, cause: string): TollgateError {
  return new TollgateError(
    'upstream_unreachable',
    `Port ${port} of the sandbox cannot be reached: ${cause}.`,
  );
}
