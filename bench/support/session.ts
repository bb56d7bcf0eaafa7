/** A metered session with these toolkits. `requestFor` gives undici's options for one batch of its tools, over MCP. */
export async function newToolSession(server, toolkits) {
  const environment = {
    name: 'bench',
    harness: 'command',
    command: ['true'],
    tools: { composio: { toolkits } },
  };
  const { id: environment_id } = await server.call('POST', '/v1/environments', environment);
  const session = await server.call('POST', '/v1/sessions', { environment_id, tool_call_cap: 1e9 });
  const requestFor = (tools) => ({
    origin: server.url,
    path: `/tool_router/${session.tool_session_id}/mcp`,
    method: 'POST',
    headers: {
      'x-api-key': server.key,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'COMPOSIO_MULTI_EXECUTE_TOOL', arguments: { tools } },
    }),
  });
  return { id: session.id, requestFor };
}
