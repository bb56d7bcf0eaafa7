import { codeOf } from '../base/errors.ts';

export const EXIT = {
  ok: 0,
  /** The run failed, or Tollgate did. */
  failed: 1,
  /** The command could not start: its input or the set-up needs a fix. */
  badInput: 2,
  /** The run was stopped by the cap, by another client, or because the server was lost. */
  stopped: 3,
  /** Ctrl-C. */
  cancelled: 130,
} as const;

/** Ends a command with one message, and no stack. */
export class CliError extends Error {
  override readonly name = 'CliError';
  readonly exitCode: number;

  constructor(message: string, exitCode: number = EXIT.badInput) {
    super(message);
    this.exitCode = exitCode;
  }
}

export function cancelled(): CliError {
  return new CliError('Cancelled.', EXIT.cancelled);
}

/** A rejection handler for a file that cannot be read. `fix` tells the user what to do. */
export function unreadable(path: string, fix = 'Check the path.'): (error: unknown) => never {
  return (error) => {
    throw new CliError(`${path} cannot be read (${codeOf(error)}). ${fix}`);
  };
}

/** A rejection handler for asking the server about a thing that may not exist. */
export function unlessNotFound(error: unknown): undefined {
  if (codeOf(error) !== 'not_found') throw error;
}

/** A rejection handler for asking the server for something that this key may have to do without. */
export function unlessDenied(error: unknown): undefined {
  if (codeOf(error) !== 'permission_denied') throw error;
}
