import { type Command, Option } from 'commander';
import { collect } from '../arguments.ts';
import { lazy, withJson } from './shared.ts';

const commands = lazy(() => import('../commands/import-toolkit.ts'));

const AUTH_KINDS = ['none', 'bearer', 'basic', 'header', 'query', 'oauth', 'client_credentials'];

const SOURCE_HELP = `
The source is a URL, a file, a folder, an archive, or - for standard input. A file holds
OpenAPI, a GraphQL schema, or the mcpServers snippet of a README. An import remembers its
source and options, so its --slug alone imports it again.`;

export function addImport(toolkits: Command): void {
  withJson(toolkits, 'import [source]', 'make or update a toolkit from OpenAPI, GraphQL or an MCP server')
    .option('--slug <slug>', 'what to call it (default: from its title, host or package)')
    .option('--name <name>', 'its name for people')
    .option('--reset-options', 'forget the options that this slug was imported with')
    .option('--no-connect', 'stop where a server lists its tools only to an account')

    .optionsGroup('OpenAPI and GraphQL:')
    .addOption(
      new Option('--graphql', 'the URL is a GraphQL endpoint').conflicts(['mcp', 'mcpPackage', 'mcpCommand']),
    )
    .option('--base-url <url>', "the API's address, if the description has none or another")
    .option('--other-origin <url>', 'a further host that gets its credential; repeat for several', collect)
    .option('--entry <path>', 'the root file, in a folder or an archive that has several')

    .optionsGroup('MCP servers:')
    .option('--mcp', 'the URL is a remote MCP server')
    .option('--mcp-package <name>', 'an npm package to run in a sandbox, such as tavily-mcp@0.2.22')
    .addOption(
      new Option(
        '--mcp-command <name>',
        'a command that tollgate.toml allows, to run in a sandbox',
      ).conflicts('mcpPackage'),
    )
    .option('--host <host>', 'a host that it may reach; repeat for several', collect)
    .option('--key-variable <name>', 'the variable in which it expects its key, and gets a placeholder')
    .option(
      '--key-header <name>',
      'the header in which it sends the key (default: Authorization or X-API-Key)',
    )
    .option('--arg <argument>', 'an argument for it; repeat for several', collect)
    .option('--variable <name=value>', 'a variable that is not secret; repeat for several', collect)
    .option('--bin <name>', "which of the package's programs, if it has several")
    .option('--server-name <name>', "which of the snippet's servers, if it has several")
    .option('--follow', 'let its later changes reach agents without a review')

    .optionsGroup('Signing in, except for a package:')
    .addOption(new Option('--auth <kind>', 'how the app takes a credential').choices(AUTH_KINDS))
    .option('--key-name <name>', 'the header or query parameter that carries the key')
    .option('--key-prefix <text>', 'what goes before the key in its header, such as Token')
    .option('--authorize-url <url>', 'where people sign in by OAuth')
    .option('--token-url <url>', 'where OAuth tokens come from')
    .option('--scopes <list>', 'the OAuth scopes to ask for, separated by commas')
    .option('--client-id <id>', 'an OAuth app of your own')
    .option('--client-secret-env <name>', "the variable that holds that app's secret")
    .addHelpText('after', SOURCE_HELP)
    .action(commands.importToolkit);
}
