// Each MCP client's own way of being told about a server.
import { stringify } from 'smol-toml';
import { dataFolder } from '../../base/data-folder.ts';
import { shellQuoted } from '../terminal.ts';
import type { McpOptions } from './tools.ts';

/** Without a key, the client sends its user to sign in. */
export interface Server {
  url: string;
  key?: string;
}

const NAME = 'tollgate';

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
    ...[process.argv[1], 'mcp', '--stdio', '--data-dir', dataFolder(dataDir)],
    ...(environment === undefined ? [] : ['--environment', environment]),
    ...toolkit.flatMap((slug) => ['--toolkit', slug]),
    ...(readOnly ? ['--read-only'] : []),
  ];
  const { TOLLGATE_URL, TOLLGATE_API_KEY } = process.env;
  const env = TOLLGATE_URL
    ? { TOLLGATE_URL, TOLLGATE_API_KEY: TOLLGATE_API_KEY && 'PUT YOUR KEY HERE' }
    : undefined;
  return json('mcpServers', { command: process.execPath, args, env });
}
