import { accessSync, constants } from 'node:fs';
import { resolve } from 'node:path';
import type { HttpMcpServer, McpServers, StdioMcpServer } from '../harness.ts';
import { Peer } from './acp-peer.ts';

const START_SECONDS = 60;

const INITIALIZE = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'tollgate', version: '1' },
};

/** The servers as the protocol lists them. */
export function listForAgent(servers: McpServers): object[] {
  const pairs = (values: object = {}): object[] =>
    Object.entries(values).map(([name, value]) => ({ name, value }));
  return Object.entries(servers).map(([name, server]) =>
    'url' in server
      ? { type: 'http', name, url: server.url, headers: pairs(server.headers) }
      : { name, command: pathOf(server), args: server.args, env: pairs(variablesOf(server)) },
  );
}

/** The name of a server that does not connect. An agent would go on without it, and the protocol would not say so. */
export async function findUnreachable(servers: McpServers): Promise<string | undefined> {
  const failures = Object.entries(servers).map(([name, server]) =>
    ('url' in server ? greetRemote(server) : greetProgram(server)).then(
      () => undefined,
      () => name,
    ),
  );
  return (await Promise.all(failures)).find(Boolean);
}

async function greetRemote({ url, headers }: HttpMcpServer): Promise<void> {
  const signal = AbortSignal.timeout(START_SECONDS * 1000);
  const own = headers as Record<string, string>;
  const reply = await fetch(url, {
    method: 'POST',
    headers: { ...own, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: INITIALIZE }),
    signal,
  });
  await reply.body?.cancel();
  if (!reply.ok) throw new Error(`It answered ${reply.status}.`);
  const session = reply.headers.get('mcp-session-id');
  if (!session) return;
  await fetch(url, { method: 'DELETE', headers: { ...own, 'mcp-session-id': session }, signal }).catch(
    () => {},
  );
}

async function greetProgram(server: StdioMcpServer): Promise<void> {
  const peer = new Peer([server.command, ...server.args], () => undefined, variablesOf(server));
  await peer.request('initialize', INITIALIZE, START_SECONDS).finally(() => peer.close());
}

/** An agent may pass on only the variables that it is given, and a server needs the sandbox's to reach the proxy. */
function variablesOf({ env }: StdioMcpServer): NodeJS.ProcessEnv {
  return { ...process.env, ...env };
}

/** The protocol asks for an absolute path. */
function pathOf(server: StdioMcpServer): string {
  const program = server.command;
  const folders = program.includes('/') ? ['.'] : (variablesOf(server).PATH ?? '').split(':');
  return folders.map((folder) => resolve(folder, program)).find(isExecutable) ?? program;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
