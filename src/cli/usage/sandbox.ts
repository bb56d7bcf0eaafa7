import { type Command, Option } from 'commander';
import { wholeNumber } from '../arguments.ts';
import { lazy, withSessionOptions } from './shared.ts';

const commands = lazy(() => import('../commands/exec.ts'));

const SHARED_EXIT_CODES = '2 could not start, 3 stopped from elsewhere (such as by the cap), 130 Ctrl-C.';

/** The commands that run something in a sandbox. */
export function addSandbox(program: Command): void {
  withSessionOptions(program, 'run [prompt]', 'run an agent on a copy of this folder')
    .option('--apply', "merge the agent's changes into the folder once the run has completed")
    .addOption(
      new Option('-d, --detach', 'return once the run has begun, and leave it going').conflicts('apply'),
    )
    .option('--json', 'print each event, then the session, as a line of JSON')
    .addHelpText('after', `\nExit codes: 0 completed, 1 failed, ${SHARED_EXIT_CODES}`)
    .action(async (prompt, options) => (await import('../commands/run.ts')).run(prompt, options));

  withProcessOptions(
    withSessionOptions(program, 'exec <command...>', "run a command in an environment's sandbox"),
  ).action(commands.exec);
  withProcessOptions(
    withSessionOptions(program, 'shell [command...]', 'open a terminal there, with the harness on the PATH'),
  )
    .addHelpText('after', '\nIf the server stops answering, press Enter, then ~ and . to hang up.')
    .action(commands.shell);
}

function withProcessOptions(command: Command): Command {
  return command
    .option('--timeout <seconds>', "its time limit (default: the operator's limit for a run)", wholeNumber)
    .option(
      '--rm',
      'end the session afterwards, which deletes its files; with --yes, do not look for unfetched work',
    )
    .passThroughOptions()
    .addHelpText('after', `\nExit codes: the command's own, or ${SHARED_EXIT_CODES}`);
}
