import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';

export const SESSIONS = '/api/v3.1/tool_router/session';

/** The official MCP client, on a new tool session: by default one of the workspace's own user. */
export async function connectMcp(tollgate, settings = {}, clientOptions = {}) {
  const { workspace } = await tollgate.get('/v1/me');
  const { mcp, session_id } = await tollgate.post(SESSIONS, { user_id: workspace.id, ...settings });
  return { ...(await connectAt(mcp.url, tollgate.key, clientOptions)), path: `${SESSIONS}/${session_id}` };
}

/** The same client, at an environment's own URL. */
export function connectEnvironment({ url, key }, name, clientOptions = {}) {
  return connectAt(`${url}/environments/${encodeURIComponent(name)}/mcp`, key, clientOptions);
}

/** The same client, which starts `tollgate mcp --stdio` as a user of `newUser`. */
export async function connectStdio({ cli, env, project: cwd }, args, clientOptions = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [...cli.flags, cli.main, 'mcp', '--stdio', ...args],
    env,
    cwd,
    stderr: 'ignore',
  });
  return connectOver(transport, clientOptions);
}

async function connectAt(url, key, clientOptions) {
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { 'x-api-key': key } },
  });
  return { ...(await connectOver(transport, clientOptions)), mcpPath: new URL(url).pathname };
}

async function connectOver(transport, clientOptions) {
  const client = new Client({ name: 'test', version: '1' }, clientOptions);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const callByName = async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return { ...JSON.parse(content[0].text), isError, length: content[0].text.length };
  };
  const call = (name, args) => callByName(`COMPOSIO_${name}`, args);
  return {
    client,
    callByName,
    call,
    execute: (tools) =>
      call('MULTI_EXECUTE_TOOL', { tools, sync_response_to_workbench: false, thought: 'Hm' }),
    toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

/** Calls a session's tools from outside its sandbox, as an admin may. */
export async function executeDirectly(tollgate, session, tools) {
  const message = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'COMPOSIO_MULTI_EXECUTE_TOOL', arguments: { tools } },
  };
  const reply = await tollgate.post(`/tool_router/${(await session.get()).tool_session_id}/mcp`, message, {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  });
  return JSON.parse(JSON.parse(/^data: (.*)/m.exec(reply)[1]).result.content[0].text).data.results;
}
