// Each MCP client's own way of being told about a server.
import { resolve } from 'node:path';
import { stringify } from 'smol-toml';
import { shellQuoted } from '../terminal.ts';
import type { McpOptions } from './tools.ts';

/** Without a key, the client sends its user to sign in. */
export interface Server {
  url: string;
  key?: string;
}

const NAME = 'tollgate';
/** Those by which the CLI finds its login, its data folder and its settings. */
const PATH_VARIABLES = [
  'TOLLGATE_DATA_DIR',
  'TOLLGATE_CONFIG',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
];

const json = (list: string, server: object): string =>
  JSON.stringify({ [list]: { [NAME]: server } }, null, 2);
const headersOf = ({ key }: Server): object | undefined => (key ? { 'x-api-key': key } : undefined);
const overHttp = (server: Server): object => ({ type: 'http', url: server.url, headers: headersOf(server) });

export const HTTP_CLIENTS = {
  'claude-code': { file: '.mcp.json', config: (server: Server) => json('mcpServers', overHttp(server)) },
  vscode: {
    file: 'the mcp.json that "MCP: Open User Configuration" opens',
    config: (server: Server) => json('servers', overHttp(server)),
  },
  cursor: {
    file: '~/.cursor/mcp.json',
    config: (server: Server) => json('mcpServers', { url: server.url, headers: headersOf(server) }),
  },
  codex: {
    file: '~/.codex/config.toml',
    config: (server: Server) =>
      stringify({ mcp_servers: { [NAME]: { url: server.url, http_headers: headersOf(server) } } }).trim(),
  },
};

/** The local scope is this project's entry in ~/.claude.json. */
export function claudeCommand({ url, key }: Server): string {
  const header = key ? ` --header ${shellQuoted(`x-api-key: ${key}`)}` : '';
  return `claude mcp add --scope local --transport http ${NAME} ${shellQuoted(url)}${header}`;
}

/** Claude Desktop's file takes only programs. It starts them without the shell's PATH and variables. */
export function claudeDesktopConfig({ dataDir, environment, toolkit = [], readOnly }: McpOptions): string {
  const args = [
    ...[process.argv[1], 'mcp', '--stdio'],
    ...(dataDir ? ['--data-dir', resolve(dataDir)] : []),
    ...(environment === undefined ? [] : ['--environment', environment]),
    ...toolkit.flatMap((slug) => ['--toolkit', slug]),
    ...(readOnly ? ['--read-only'] : []),
  ];
  const { TOLLGATE_URL, TOLLGATE_API_KEY } = process.env;
  const env = {
    ...Object.fromEntries(
      PATH_VARIABLES.map((name) => [name, process.env[name] && resolve(process.env[name])]),
    ),
    TOLLGATE_URL,
    TOLLGATE_API_KEY: TOLLGATE_API_KEY && 'PUT YOUR KEY HERE',
  };
  return json('mcpServers', { command: process.execPath, args, env });
}
