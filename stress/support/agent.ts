import { toolCall } from './api.ts';
import { readOf } from './app.ts';

export const NO_CAP = 1e9;

/** Makes the MCP call in its prompt through the proxy, as often as the prompt says, and prints a line for each. */
const AGENT = `
const { message, calls, pauseMs } = JSON.parse(require('fs').readFileSync(0));
const { url, headers } = require(process.env.HOME + '/.mcp.json').mcpServers.composio;
const types = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
(async () => {
  for (let call = 0; call < calls; call++) {
    const reply = await fetch(url, { method: 'POST', headers: { ...headers, ...types }, body: JSON.stringify(message) });
    const text = await reply.text();
    console.log(text.includes('full_name') ? 'ok' : text);
    await require('timers/promises').setTimeout(pauseMs);
  }
})();`;

export const promptFor = (sessionId, calls, pauseMs = 0) => ({
  prompt: JSON.stringify({
    message: toolCall('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: [readOf(sessionId)] }),
    calls,
    pauseMs,
  }),
});

/** Connects the app, and makes the environment that `newSession` uses. */
export async function setUpAgents(api) {
  await api.post('/v1/integrations/composio/github/connect', { token: 'the-token-of-the-workspace' });
  await api.post('/v1/environments', {
    name: 'agent',
    harness: 'command',
    command: ['node', '-e', AGENT],
    tools: { composio: { toolkits: ['github'] } },
  });
}

export const newSession = (api, tool_call_cap = NO_CAP) =>
  api.post('/v1/sessions', { environment_id: 'agent', tool_call_cap });
