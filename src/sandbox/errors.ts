import { TollgateError } from '../base/errors.ts';

/** Keeps the cause and the fix apart, for `tollgate doctor`. */
export class Unavailable extends TollgateError {
  readonly detail: string;
  readonly fix: string;

  constructor(detail: string, fix: string) {
    super('sandbox_unavailable', `Sandboxes cannot start. ${detail} ${fix}`);
    this.detail = detail;
    this.fix = fix;
  }
}

export function requirePort(port: number): void {
  if (!Number.isInteger(port) || port < 1 || port > 65_535)
    throw portUnreachable(port, 'it is not a TCP port');
}

export function portUnreachable(port: number, cause: string): TollgateError {
  return new TollgateError(
    'upstream_unreachable',
    `Port ${port} of the sandbox cannot be reached: ${cause}.`,
  );
}

export function commandTooLong(): TollgateError {
  return new TollgateError(
    'request_too_large',
    'The command is too long for Linux to run. Pass long text on stdin.',
  );
}
