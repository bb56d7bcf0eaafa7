import { type Command, Option } from 'commander';
import { collect } from '../arguments.ts';
import { leaf } from './leaf.ts';

const load = () => import('../commands/accounts.ts');

const CONNECT_HELP = `
Examples:
  tollgate connect github
  tollgate connect gmail --alias work --scope https://www.googleapis.com/auth/gmail.readonly
  gh auth token | tollgate connect github`;

const MCP_HELP = `
Examples:
  tollgate mcp --toolkit github --toolkit linear > .mcp.json
  tollgate mcp --client codex --read-only >> ~/.codex/config.toml
  tollgate mcp --client cursor --environment triage`;

export function addAccounts(program: Command): void {
  leaf(program, 'connect <app>', "connect an app's account, in a browser or with a piped token")
    .option('--alias <name>', 'a name for the account, such as "work"')
    .option('--scope <scope>', 'ask by OAuth for this scope alone; repeat for several', collect)
    .option('--paste', 'paste a token here, at a hidden prompt')
    .option('--no-browser', 'only print the link')
    .addHelpText('after', CONNECT_HELP)
    .action(async (app, options) => (await load()).connect(app, options));
  const accounts = program.command('accounts').description('manage connected accounts');
  leaf(accounts, 'list', 'list the connected accounts').action(async (options) =>
    (await load()).list(options),
  );
  leaf(accounts, 'disconnect <id>', 'delete an account, and revoke its token at the app').action(
    async (id, options) => (await load()).disconnect(id, options),
  );

  leaf(program, 'open', 'sign a browser in to the workspace')
    .option('--no-browser', 'only print the link')
    .action(async (options) => (await import('../commands/open.ts')).open(options));
  leaf(program, 'mcp', "print the config that gives an agent outside any sandbox the workspace's apps")
    .addOption(
      new Option('--client <name>', 'whose format')
        .choices(['claude-code', 'cursor', 'codex'])
        .default('claude-code'),
    )
    .option('--toolkit <slug>', 'only this app; repeat for several', collect)
    .option('--read-only', 'only tools that change nothing')
    .addOption(
      new Option('-e, --environment <name>', "use a saved environment's [tools.composio]").conflicts([
        'toolkit',
        'readOnly',
      ]),
    )
    .option('--revoke <id>', 'end a tool session that this command made')
    .addHelpText('after', MCP_HELP)
    .action(async (options) => (await import('../commands/mcp.ts')).mcp(options));
}
