import type { ErrorBody } from '../base/errors.ts';
import { jsonIn } from '../base/json.ts';

/** An error that the server answered with, or the failure to get an answer. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: string;
  /** Undefined if there was no answer. */
  readonly status: number | undefined;
  /** For a `version_conflict`: the current version, which a retry must name. */
  readonly currentVersion: number | undefined;

  constructor(code: string, message: string, status?: number, currentVersion?: number) {
    super(message);
    this.code = code;
    this.status = status;
    this.currentVersion = currentVersion;
  }
}

/** Reads the error from a failed reply. `unexplained` is the message if the body is not a Tollgate error. */
export function errorIn(text: string, status: number, unexplained: string): ApiError {
  const { error } = (jsonIn(text) ?? {}) as Partial<ErrorBody>;
  const message = error?.message ?? unexplained;
  return new ApiError(error?.code ?? 'unexpected_reply', message, status, error?.current_version);
}
