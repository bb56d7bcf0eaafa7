import { Command, Option } from 'commander';
import { VERSION } from '../base/version.ts';
import { refuseEmptyValues, reword, wholeNumber } from './arguments.ts';
import { addAccounts } from './usage/accounts.ts';
import { addApprovals } from './usage/approvals.ts';
import { addBilling } from './usage/billing.ts';
import { addCompute } from './usage/compute.ts';
import { leaf, withAllowance } from './usage/leaf.ts';
import { addMachine } from './usage/machine.ts';
import { addSecrets } from './usage/secrets.ts';
import { addSessions } from './usage/sessions.ts';
import { addTools } from './usage/tools.ts';
import { addTriggers } from './usage/triggers.ts';

// Each command's code loads when it runs, which keeps --help and the small commands quick.
const load = {
  demo: () => import('./demo/demo.ts'),
  init: () => import('./commands/init.ts'),
  run: () => import('./commands/run.ts'),
  serve: () => import('./commands/serve.ts'),
};

const RUN_HELP = `
Examples:
  tollgate run "Open an issue for every TODO in this folder"
  tollgate run --session ses_... "Now label them"
  tollgate run --cap 20 < task.md

Exit codes: 0 completed, 1 failed, 2 could not start, 3 stopped from elsewhere (such as by the cap), 130 Ctrl-C.`;

export function createProgram(): Command {
  const program = new Command('tollgate')
    .description('Run agents in a sandbox that holds no credential, behind one metered gate to your apps.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: (message, write) => write(reword(message)) })
    .hook('preAction', (_program, command) => refuseEmptyValues(command));

  program
    .command('demo')
    .description('watch a scripted agent do the whole job; needs no account, key or network')
    .action(async () => (await load.demo()).demo());
  program
    .command('init')
    .description('write a commented environment.toml in this folder')
    .action(async () => (await load.init()).init());

  withAllowance(leaf(program, 'run [prompt]', 'run an agent on a copy of this folder'))
    .option('-f, --file <path>', 'the environment file', 'environment.toml')
    .addOption(
      new Option('-e, --environment <name>', 'use a saved environment instead of a file').conflicts('file'),
    )
    .addOption(
      new Option('-s, --session <id>', 'continue a session, with its files and conversation').conflicts([
        'file',
        'environment',
        'dir',
      ]),
    )
    .option('--dir <path>', 'the folder to copy in', '.')
    .option('--no-copy', 'start with an empty working folder')
    .option('--no-history', "leave out the repository's commits")
    .option('-y, --yes', 'install a missing harness without asking')
    .option('--json', 'print each event, then the session, as a line of JSON')
    .addHelpText('after', RUN_HELP)
    .action(async (prompt, options) => (await load.run()).run(prompt, options));

  addSecrets(program);
  addAccounts(program);
  addSessions(program);
  addTools(program);
  addTriggers(program);
  addApprovals(program);
  addCompute(program);
  addBilling(program);
  addMachine(program);

  leaf(program, 'serve', 'serve the API until stopped')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port to listen on', wholeNumber, 4700)
    .option('--config <path>', "the operator's settings (default: tollgate.toml, here or in the data folder)")
    .action(async (options) => (await load.serve()).serve(options));
  return program;
}
