import type { Tollgate } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { claudeCommand, claudeDesktopConfig, HTTP_CLIENTS, type Server } from '../mcp/configs.ts';
import { serveOverStdio } from '../mcp/stdio.ts';
import { type McpOptions, newToolSession, toolsOfEnvironment } from '../mcp/tools.ts';
import { note, print, shellQuoted } from '../terminal.ts';

const PROJECT_FILE_WARNING =
  'It holds a live key, so add that file to .gitignore; no sandbox is given it. To keep the key out of the project, run instead: tollgate mcp --as-command | sh';

interface Options extends McpOptions {
  client?: keyof typeof HTTP_CLIENTS | 'claude-desktop';
  asCommand?: boolean;
  /** False with --no-key. */
  key: boolean;
  stdio?: boolean;
  revoke?: string;
}

type HttpOptions = Options & { client?: keyof typeof HTTP_CLIENTS | undefined };

export async function mcp(options: Options): Promise<void> {
  const { client: target, environment, revoke } = options;
  if (options.stdio) return serveOverStdio(options);
  if (!options.key && environment === undefined) {
    throw new CliError("Only an environment's URL works without a key. Add --environment NAME.");
  }
  return withClient(options, async (client, isOwnServer) => {
    if (revoke) {
      await client.toolSessions.delete(revoke);
      return print('Revoked. Its key no longer works.');
    }
    if (target === 'claude-desktop') {
      if (environment !== undefined) await toolsOfEnvironment(client, environment);
      note(
        'Add this to claude_desktop_config.json (Settings, Developer, Edit Config), and restart Claude Desktop.',
      );
      return print(claudeDesktopConfig(options));
    }
    if (isOwnServer) {
      throw new CliError(
        'No server is running for the client to call. Start one first, with: tollgate serve. Or have the client run this command with --stdio, which needs none.',
      );
    }
    await printHttpConfig(client, { ...options, client: target });
  });
}

async function printHttpConfig(client: Tollgate, options: HttpOptions): Promise<void> {
  const { environment } = options;
  if (environment === undefined) return printWithKey(await newToolSession(client, options), options);
  const { url, settings } = await toolsOfEnvironment(client, environment);
  const { accounts, ...saved } = settings;
  // Only an admin can have such a key, and only on the workspace's accounts.
  const wantsKey = options.key && accounts !== 'personal';
  if (wantsKey && (await client.api.call('GET /v1/me')).key.kind !== 'member') {
    printWithKey(await newToolSession(client, options, saved), options);
    return note(
      `It has a copy of [tools.composio] as it is now. To follow the environment's rules and cap, add --no-key, or paste this URL into any MCP client: ${url}`,
    );
  }
  process.stderr.write(`${url}\n\n`);
  note('Paste that URL into any MCP client. It sends you to sign in, and needs no key.');
  if (!options.client && !options.asCommand) {
    const command = `tollgate mcp --environment ${shellQuoted(environment)}`;
    note(
      `For a client's own config: ${command} --no-key --client NAME (claude-desktop, vscode, cursor or codex)`,
    );
    note(`For a client that only starts a program: ${command} --stdio`);
  }
  printConfig({ url }, options);
}

function printWithKey({ id, ...server }: Server & { id: string }, options: HttpOptions): void {
  const isInProject = (options.client ?? 'claude-code') === 'claude-code';
  printConfig(server, options, isInProject ? PROJECT_FILE_WARNING : 'Keep it private.');
  note(`Its key opens this one tool session, which has no cap. To take it back: tollgate mcp --revoke ${id}`);
}

function printConfig(server: Server, { client = 'claude-code', asCommand }: HttpOptions, warning = ''): void {
  const { file, config } = HTTP_CLIENTS[client];
  if (!asCommand) note(`Add this to ${file}. ${warning}`.trim());
  print(asCommand ? claudeCommand(server) : config(server));
}
