import { styleText } from 'node:util';
import { CommanderError } from 'commander';
import { codeOf } from '../base/errors.ts';
import { CliError, EXIT } from './exit.ts';
import { createProgram } from './program.ts';
import { plain } from './terminal.ts';

/** Errors whose message is written for people. Any other is a fault of ours, and keeps its stack. */
const EXPLAINED = ['CliError', 'ApiError', 'TollgateError'];

// A reader that has had enough, such as `head`, is no reason to abandon a run half way.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  } else if (error instanceof Error && (EXPLAINED.includes(error.name) || 'syscall' in error)) {
    process.stderr.write(
      `${styleText('red', 'error:', { stream: process.stderr })} ${plain(error.message)}\n`,
    );
    process.exitCode = error instanceof CliError ? error.exitCode : EXIT.badInput;
  } else {
    throw error;
  }
}
