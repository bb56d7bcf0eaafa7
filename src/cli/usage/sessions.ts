import { type Command, Option } from 'commander';
import { collect, localPortNumber, portNumber, wholeNumber } from '../arguments.ts';
import { addEgress, lazy, withAllowance, withDataDir, withJson } from './shared.ts';

const approvalCommands = lazy(() => import('../commands/approvals.ts'));
const sessionCommands = lazy(() => import('../commands/sessions.ts'));

const SESSION_ACTIONS = {
  interrupt: 'stop the run in progress',
  pause: 'stop every process and pause the session',
  resume: 'wake a paused session',
} as const;

export function addSessions(program: Command): void {
  const sessions = program.command('sessions').description('look at and control sessions');
  withJson(sessions, 'list', 'list the newest sessions')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .option('--person <address>', 'only those that this person made')
    .action(sessionCommands.list);
  withJson(sessions, 'show <id>', "show a session's status and usage").action(sessionCommands.show);
  withDataDir(sessions, 'events <id>', 'print the transcript')
    .option('--follow', 'keep printing until the session ends')
    .option('--json', 'print each event as a line of JSON')
    .action(sessionCommands.events);
  addEgress(sessions, 'sessions');
  withJson(sessions, 'diff <id> [path]', 'show what the agent changed since the folder was copied in')
    .option('--stat', 'only list the files')
    .action(async (id, path, options) => (await import('../commands/diff.ts')).diff(id, path, options));
  withJson(sessions, 'apply <id>', "merge the agent's changes with your own, in your folder")
    .option('--to <path>', 'the folder (default: this one, or else the one that was copied in)')
    .option('--branch <name>', 'make a branch of its commits and uncommitted work, and change no file')
    .addOption(new Option('--again', 'also merge what an earlier apply brought').conflicts('branch'))
    .addHelpText(
      'after',
      '\nExit codes: 0 applied, 1 there are conflicts or nothing could be changed, 2 could not start.',
    )
    .action(async (id, options) => (await import('../commands/apply.ts')).apply(id, options));
  withJson(sessions, 'sync <id>', "bring in your newer files and commits, and merge them with the agent's")
    .option('--dir <path>', 'the folder (default: the one that was copied in)')
    .option(
      '--include <path>',
      'from now on, also copy this although it would be left out (repeatable)',
      collect,
    )
    .addHelpText(
      'after',
      '\nExit codes: 0 synced, 1 there are conflicts and nothing was changed, 2 could not start.',
    )
    .action(async (id, options) => (await import('../commands/sync.ts')).sync(id, options));
  withJson(sessions, 'pr <id>', 'open a pull request from the work, or update the one that is open')
    .option('--title <text>', "its title (default: the first commit's subject)")
    .option('--body <text>', 'its description (default: a list of the commits)')
    .option('--base <branch>', 'the branch to merge into (default: the one that was cloned)')
    .option('--draft', 'open it as a draft')
    .option('--repository <name>', 'which repository, if the session has several')
    .action(sessionCommands.pullRequest);
  withDataDir(sessions, 'files <id>', 'fetch the working folder, with any commits that the agent made')
    .option('--to <path>', 'where to put it (default: .tollgate/ID)')
    .option('--force', "merge the agent's changes into a folder that is not empty")
    .action(async (id, options) => (await import('../commands/files.ts')).files(id, options));
  withDataDir(sessions, 'forward <id>', "reach a server in the session's kept sandbox from this machine")
    .argument('<port>', 'its port in the sandbox', portNumber)
    .option('--local-port <port>', 'the port here (default: the same one if it is free)', localPortNumber)
    .action(async (id, port, options) => (await import('../commands/forward.ts')).forward(id, port, options));
  withJson(
    sessions,
    'share <id> [person]',
    'let a person, or "everyone", view it; with nobody named, list who can',
  )
    .option('--work', 'also let them prompt, run commands, change files and decide approvals')
    .action(sessionCommands.share);
  withJson(
    sessions,
    'unshare <id> <person>',
    'take a share back, and stop what they have running in it',
  ).action(sessionCommands.unshare);
  withAllowance(withJson(sessions, 'update <id>', 'change the cap or the budget')).action(
    sessionCommands.update,
  );
  for (const action of Object.keys(SESSION_ACTIONS) as (keyof typeof SESSION_ACTIONS)[]) {
    withJson(sessions, `${action} <id>`, SESSION_ACTIONS[action]).action((id, options) =>
      sessionCommands.act(action, id, options),
    );
  }
  withJson(sessions, 'stop <id>', 'stop its sandbox and every process in it; the session goes on').action(
    sessionCommands.stop,
  );
  withJson(sessions, 'end <id>', 'end the session and delete its files')
    .option('-y, --yes', 'do not look for work that was never fetched')
    .action(sessionCommands.end);
}

export function addApprovals(program: Command): void {
  const approvals = program.command('approvals').description('decide on tool calls that wait for a person');
  withJson(approvals, 'list', 'show each pending call, with its account and exact arguments', {
    isDefault: true,
  })
    .option('--all', 'list decided and expired ones too')
    .action(approvalCommands.list);
  withJson(approvals, 'show <id>', 'show one call whole, and whether it ran').action(approvalCommands.show);
  for (const [action, description] of [
    ['approve', 'let a call run, once'],
    ['deny', 'refuse a call'],
  ] as const) {
    withDataDir(approvals, `${action} <id>`, description)
      .option('--reason <text>', 'passed on to the agent')
      .action((id, options) => approvalCommands.decide(action, id, options));
  }
}
