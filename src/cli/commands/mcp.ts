import { stringify } from 'smol-toml';
import { type GlobalOptions, withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { note, print, shellQuoted } from '../terminal.ts';

type Headers = Record<string, string>;

const NAME = 'tollgate';

const json = (server: object): string => JSON.stringify({ mcpServers: { [NAME]: server } }, null, 2);

const CLIENTS = {
  'claude-code': {
    file: '.mcp.json',
    config: (url: string, headers: Headers) => json({ type: 'http', url, headers }),
  },
  cursor: { file: '~/.cursor/mcp.json', config: (url: string, headers: Headers) => json({ url, headers }) },
  codex: {
    file: '~/.codex/config.toml',
    config: (url: string, http_headers: Headers) =>
      stringify({ mcp_servers: { [NAME]: { url, http_headers } } }).trim(),
  },
};

const PROJECT_FILE_WARNING =
  'It holds a live key, so add that file to .gitignore; no sandbox is given it. To keep the key out of the project, run instead: tollgate mcp --as-command | sh';

/** The local scope is this project's entry in ~/.claude.json. */
function claudeCommand(url: string, key: string): string {
  return `claude mcp add --scope local --transport http ${NAME} ${shellQuoted(url)} --header ${shellQuoted(`x-api-key: ${key}`)}`;
}

interface McpOptions extends GlobalOptions {
  client: keyof typeof CLIENTS;
  environment?: string;
  toolkit?: string[];
  readOnly?: boolean;
  asCommand?: boolean;
  revoke?: string;
}

export function mcp(options: McpOptions): Promise<void> {
  const { client: target, environment, toolkit: toolkits, readOnly, asCommand, revoke } = options;
  return withClient(options, async (client, isOwnServer) => {
    if (revoke) {
      await client.toolSessions.delete(revoke);
      return print('Revoked. Its key no longer works.');
    }
    if (isOwnServer)
      throw new CliError(
        'No server is running for the client to call. Start one first, with: tollgate serve',
      );
    const saved =
      environment === undefined ? {} : (await client.environments.get(environment)).config.tools?.composio;
    if (!saved)
      throw new CliError(
        `The environment "${environment}" has no [tools.composio]. Add it, or leave out --environment.`,
      );

    const { id, url, key } = await client.toolSessions.create({
      workbench: false,
      toolkits,
      tags: readOnly ? ['readOnlyHint'] : undefined,
      ...saved,
    });
    const { file, config } = CLIENTS[target];
    if (asCommand) print(claudeCommand(url, key));
    else {
      note(`Add this to ${file}. ${target === 'claude-code' ? PROJECT_FILE_WARNING : 'Keep it private.'}`);
      print(config(url, { 'x-api-key': key }));
    }
    note(
      `Its key opens this one tool session, which has no cap. To take it back: tollgate mcp --revoke ${id}`,
    );
  });
}
