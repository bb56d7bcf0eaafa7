/** The calls that `api` sees on record, oldest first. */
export async function recordedCalls(api, filters = {}) {
  return (await api.get(`/v1/tool_calls?${new URLSearchParams({ limit: 1000, ...filters })}`)).data.reverse();
}

/** Each call's way, tool, outcome and code, in a line. */
export async function recordedLines(api, filters) {
  const calls = await recordedCalls(api, filters);
  return calls.map(({ via, tool, outcome, code }) => [via, tool, outcome, code ?? []].flat().join(' '));
}
