import { CommanderError } from 'commander';
import { codeOf } from '../base/errors.ts';
import { CliError, EXIT } from './exit.ts';
import { resolveOwnModulesDirectly } from './own-modules.ts';
import { createProgram } from './program.ts';
import { plain, styled } from './terminal.ts';

/** Errors whose message is written for users. Any other error is a bug, and is shown with its stack. */
const EXPECTED_ERRORS = ['CliError', 'ApiError', 'TollgateError'];

// A run continues even if its output cannot be written, as when `head` closes the pipe.
let hasLostOutput = false;
process.stdout.on('error', (error) => {
  if (codeOf(error) === 'EPIPE' || hasLostOutput) return;
  hasLostOutput = true;
  printError(`Standard output cannot be written (${codeOf(error)}). Send it elsewhere.`);
  process.once('exit', () => {
    process.exitCode ||= EXIT.failed;
  });
});

// The server keeps serving even if its log cannot be written, as on a full disk.
process.stderr.on('error', () => {});

function printError(message: string): void {
  process.stderr.write(`${styled('red', 'error:', process.stderr)} ${plain(message)}\n`);
}

resolveOwnModulesDirectly();

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  } else if (error instanceof Error && (EXPECTED_ERRORS.includes(error.name) || 'syscall' in error)) {
    printError(error.message);
    process.exitCode = error instanceof CliError ? error.exitCode : EXIT.badInput;
  } else {
    throw error;
  }
}
