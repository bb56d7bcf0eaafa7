import { type Command, Option } from 'commander';
import { collect } from '../arguments.ts';
import { lazy, withDataDir, withJson } from './shared.ts';

const commands = lazy(() => import('../commands/accounts.ts'));

const HOST = 'for a self-hosted app: the server where it is registered';
const TENANT = 'for a Microsoft app of one tenant: its directory id or domain';

export function addAccounts(program: Command): void {
  withJson(program, 'connect <app>', "connect an app's account, in a browser or with a piped token")
    .option('--personal', 'for you alone, and not for the workspace')
    .option('--alias <name>', 'a name for the account, such as "work"')
    .option('--scope <scope>', 'ask by OAuth for this scope alone; repeat for several', collect)
    .option(
      '--field <name=value>',
      'with a token: what else the app asks for, such as host=gitlab.example.com',
      collect,
    )
    .option('--paste', 'be asked here for a token, and for what else the app needs')
    .option('--no-browser', 'only print the link')
    .action(commands.connect);
  const accounts = program.command('accounts').description('manage connected accounts');
  withJson(accounts, 'list', 'list the connected accounts')
    .option('--everyone', "for an admin: also other people's personal accounts")
    .action(commands.list);
  withJson(accounts, 'default <id>', "make an account the one that its app's calls act as").action(
    commands.makeDefault,
  );
  withJson(accounts, 'reconnect <id>', 'give an account a new credential, and keep its id')
    .option('--no-browser', 'only print the link')
    .action(commands.reconnect);
  withJson(accounts, 'disconnect <id>', 'delete an account, and revoke its token at the app')
    .option('-y, --yes', 'do not ask, even if something depends on it')
    .action(commands.disconnect);
  addOAuthApps(program.command('oauth-apps').description('connect accounts through OAuth apps of your own'));

  withDataDir(program, 'mcp', 'print the MCP config that gives an outside agent your apps')
    .addOption(
      new Option('--client <name>', "whose format; Claude Code's if omitted").choices([
        'claude-code',
        'claude-desktop',
        'vscode',
        'cursor',
        'codex',
      ]),
    )
    .option('--toolkit <slug>', 'only this app; repeat for several', collect)
    .option('--read-only', 'only tools that change nothing')
    .addOption(
      new Option('-e, --environment <name>', 'the tools of a saved environment, at its URL').conflicts([
        'toolkit',
        'readOnly',
      ]),
    )
    .addOption(
      new Option(
        '--as-command',
        'print a "claude mcp add" command, which keeps the key out of the project',
      ).conflicts('client'),
    )
    .option('--no-key', "the environment's URL alone, where the client signs in")
    .addOption(
      new Option('--stdio', 'be the MCP server, for a client that only starts a program').conflicts([
        'client',
        'asCommand',
        'revoke',
      ]),
    )
    .option('--revoke <id>', 'end a tool session that this command made')
    .action(async (options) => (await import('../commands/mcp.ts')).mcp(options));
}

function addOAuthApps(apps: Command): void {
  const appCommands = lazy(() => import('../commands/oauth-apps.ts'));
  withJson(apps, 'guide <app>', 'show how to register one, with its redirect URI and scopes').action(
    appCommands.guide,
  );
  withJson(
    apps,
    'create <app>',
    'walk through registering one, and save it; its secret comes from a hidden prompt or standard input',
  )
    .option('--client-id <id>', "from the app's settings; without it, the steps are shown first")
    .option('--scope <scope>', 'ask for this scope alone; repeat for several', collect)
    .option('--no-secret', 'it is a public client')
    .option('--tenant <id>', TENANT)
    .option('--host <host>', HOST)
    .action(appCommands.create);
  withJson(apps, 'update <id>', 'correct one; what you leave out is kept')
    .option('--client-id <id>', 'its client id')
    .option('--secret', 'read a new secret from a hidden prompt or standard input')
    .option('--tenant <id>', TENANT)
    .option('--host <host>', HOST)
    .action(appCommands.update);
  withJson(apps, 'list', 'list them, with their redirect URIs').action(appCommands.list);
  withJson(apps, 'delete <id>', 'delete one, with the accounts that it connected, and revoke their tokens')
    .option('-y, --yes', 'do not ask first')
    .action(appCommands.remove);
}
