/** Makes a tool session with these filters, and gives a function that calls its COMPOSIO_SEARCH_TOOLS. */
export async function searchIn(api, filters = {}) {
  const { workspace } = await api.get('/v1/me');
  const { mcp } = await api.post('/api/v3.1/tool_router/session', { user_id: workspace.id, ...filters });

  return async function search(useCases, rest = {}) {
    const queries = [useCases].flat().map((use_case) => ({ use_case }));
    const params = { name: 'COMPOSIO_SEARCH_TOOLS', arguments: { queries, ...rest } };
    const stream = await api.post(
      new URL(mcp.url).pathname,
      { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
      { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    );
    const [{ text }] = JSON.parse(/^data: (.*)/m.exec(stream)[1]).result.content;
    const { data, error } = JSON.parse(text);
    return { ...data, error, text, first: data.results?.[0] };
  };
}
