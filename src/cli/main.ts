import { CommanderError } from 'commander';
import { codeOf } from '../base/errors.ts';
import { CliError, EXIT } from './exit.ts';
import { createProgram } from './program.ts';
import { plain, styled } from './terminal.ts';

/** Errors whose message is written for people. Any other is a fault of ours, and keeps its stack. */
const EXPLAINED = ['CliError', 'ApiError', 'TollgateError'];

// Output that cannot be written, as when `head` has had enough, is no reason to abandon a run half way.
let hasLostOutput = false;
process.stdout.on('error', (error) => {
  if (codeOf(error) === 'EPIPE' || hasLostOutput) return;
  hasLostOutput = true;
  complain(`Standard output cannot be written (${codeOf(error)}). Send it elsewhere.`);
  process.once('exit', () => {
    process.exitCode ||= EXIT.failed;
  });
});

// Nor is a log that cannot be written, as on a full disk, a reason to stop serving.
process.stderr.on('error', () => {});

function complain(message: string): void {
  process.stderr.write(`${styled('red', 'error:', process.stderr)} ${plain(message)}\n`);
}

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  } else if (error instanceof Error && (EXPLAINED.includes(error.name) || 'syscall' in error)) {
    complain(error.message);
    process.exitCode = error instanceof CliError ? error.exitCode : EXIT.badInput;
  } else {
    throw error;
  }
}
