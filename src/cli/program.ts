import { Command, Option } from 'commander';
import { VERSION } from '../base/version.ts';
import { amount, collect, refuseEmptyValues, reword, wholeNumber } from './arguments.ts';

// Each command's code loads when it runs, which keeps --help and the small commands quick.
const load = {
  accounts: () => import('./commands/accounts.ts'),
  demo: () => import('./demo/demo.ts'),
  files: () => import('./commands/files.ts'),
  harness: () => import('./commands/harness.ts'),
  init: () => import('./commands/init.ts'),
  run: () => import('./commands/run.ts'),
  secrets: () => import('./commands/secrets.ts'),
  serve: () => import('./commands/serve.ts'),
  sessions: () => import('./commands/sessions.ts'),
};

const SESSION_ACTIONS = {
  interrupt: 'stop the run in progress',
  pause: 'stop every process and pause the session',
  resume: 'wake a paused session',
  end: 'end the session and delete its files',
} as const;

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

  const harness = program.command('harness').description('manage agent programs');
  leaf(harness, 'install <name>', "fetch a harness's tested version from npm").action(async (name, options) =>
    (await load.harness()).install(name, options),
  );
  leaf(harness, 'list', 'list the harnesses').action(async (options) => (await load.harness()).list(options));

  leaf(program, 'serve', 'serve the API until stopped')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port to listen on', wholeNumber, 4700)
    .option('--config <path>', "the operator's settings (default: tollgate.toml, here or in the data folder)")
    .action(async (options) => (await load.serve()).serve(options));
  return program;
}

function addSecrets(program: Command): void {
  const secrets = program.command('secrets').description('manage the secrets that agents use without seeing');
  leaf(secrets, 'set <name>', 'store or rotate a secret, from a hidden prompt or standard input')
    .option(
      '--host <host>',
      'where it may be sent; repeat for several (well-known names have their own)',
      collect,
    )
    .option('--path <prefix>', 'only under this path')
    .option('--method <method>', 'only with this HTTP method; repeat for several', collect)
    .option('--header <name>', 'the header that carries it (default: authorization)')
    .action(async (name, options) => (await load.secrets()).set(name, options));
  leaf(secrets, 'list', 'list secrets and their bindings').action(async (options) =>
    (await load.secrets()).list(options),
  );
  leaf(secrets, 'delete <name>', 'delete a secret').action(async (name, options) =>
    (await load.secrets()).remove(name, options),
  );
}

function addAccounts(program: Command): void {
  leaf(program, 'connect <app>', "connect an app's account, with a pasted or piped token")
    .option('--alias <name>', 'a name for the account, such as "work"')
    .action(async (app, options) => (await load.accounts()).connect(app, options));
  const accounts = program.command('accounts').description('manage connected accounts');
  leaf(accounts, 'list', 'list the connected accounts').action(async (options) =>
    (await load.accounts()).list(options),
  );
  leaf(accounts, 'disconnect <id>', "delete an account's token").action(async (id, options) =>
    (await load.accounts()).disconnect(id, options),
  );
}

function addSessions(program: Command): void {
  const sessions = program.command('sessions').description('look at and control sessions');
  leaf(sessions, 'list', 'list the newest sessions')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(async (options) => (await load.sessions()).list(options));
  leaf(sessions, 'show <id>', "show a session's status and usage").action(async (id, options) =>
    (await load.sessions()).show(id, options),
  );
  leaf(sessions, 'events <id>', 'print the transcript')
    .option('--follow', 'keep printing until the session ends')
    .option('--json', 'print each event as a line of JSON')
    .action(async (id, options) => (await load.sessions()).events(id, options));
  leaf(sessions, 'files <id>', 'fetch the working folder, with any commits that the agent made')
    .option('--to <path>', 'where to put it (default: .tollgate/ID)')
    .option('--force', 'write into a folder that is not empty')
    .action(async (id, options) => (await load.files()).files(id, options));
  withAllowance(leaf(sessions, 'update <id>', 'change the cap or the budget')).action(async (id, options) =>
    (await load.sessions()).update(id, options),
  );
  for (const action of Object.keys(SESSION_ACTIONS) as (keyof typeof SESSION_ACTIONS)[]) {
    leaf(sessions, `${action} <id>`, SESSION_ACTIONS[action]).action(async (id, options) =>
      (await load.sessions()).act(action, id, options),
    );
  }
}

/** A command that works on a data folder. */
function leaf(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--data-dir <path>', "Tollgate's own folder (default: ~/.local/share/tollgate)");
}

function withAllowance(command: Command): Command {
  return command
    .option('--cap <calls>', 'pause the session at this many tool calls', wholeNumber)
    .option('--budget <usd>', 'start nothing more once sandbox time has cost this much', amount);
}
