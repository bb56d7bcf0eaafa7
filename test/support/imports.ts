/** Runs a tool as the workspace's own user, or as `user_id`. Returns its envelope. */
export async function runTool(tollgate, slug, args = {}, user_id = undefined) {
  const user = user_id ?? (await tollgate.get('/v1/me')).workspace.id;
  return tollgate.post(`/api/v3.1/tools/execute/${slug}`, { arguments: args, user_id: user });
}

export async function toolsOf(tollgate, toolkit) {
  const { items } = await tollgate.get(`/api/v3.1/tools?toolkit_slug=${toolkit}&limit=1000`);
  return Object.fromEntries(items.map((tool) => [tool.slug, tool]));
}

export function connect(tollgate, toolkit, token) {
  return tollgate.post(`/v1/integrations/composio/${toolkit}/connect`, { token });
}
