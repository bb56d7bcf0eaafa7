import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from 'undici';

export const ENGINE = '/api/v3.1';

/** Idle connections close soon, so that a past burst does not count among the server's file descriptors. */
const client = new Agent({ keepAliveMaxTimeout: 10_000 });

/** Plain HTTP calls to a server, with one key. */
export function apiFor(url, key) {
  /** Settles once the head of the reply is in. An object is sent as JSON. */
  function open(method, path, body, { headers, signal } = {}) {
    const isJson = body?.constructor === Object;
    return client.request({
      origin: url,
      method,
      path,
      signal,
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        authorization: `Bearer ${key}`,
        accept: 'application/json, text/event-stream',
        ...(isJson && { 'content-type': 'application/json' }),
        ...headers,
      },
    });
  }

  async function call(...request) {
    const { statusCode: status, headers, body } = await open(...request);
    const text = await body.text();
    return {
      status,
      headers,
      text,
      body: headers['content-type']?.includes('json') ? JSON.parse(text) : text,
    };
  }

  /** For calls that must succeed. */
  const must = (method) => async (path, body, options) => {
    const reply = await call(method, path, body, options);
    if (reply.status < 300) return reply.body;
    throw Object.assign(new Error(`${method} ${path}: ${reply.status} ${reply.text}`), { reply });
  };
  const get = must('GET');

  /** Every item of a `/v1` list. */
  async function all(path, cursor = 'id') {
    const items = [];
    for (let page = { has_more: true }; page.has_more; items.push(...page.data)) {
      page = await get(`${path}?limit=1000${items.length > 0 ? `&after=${items.at(-1)[cursor]}` : ''}`);
    }
    return items;
  }

  return {
    ...{ url, key, open, call, get, all },
    ...{ post: must('POST'), put: must('PUT'), patch: must('PATCH'), delete: must('DELETE') },
    as: (otherKey) => apiFor(url, otherKey),
  };
}

export const toolCall = (name, args) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name, arguments: args },
});

/** Runs a batch over MCP. Returns the envelope. */
export async function runBatch(api, toolSessionId, tools) {
  const message = toolCall('COMPOSIO_MULTI_EXECUTE_TOOL', { tools });
  const reply = await api.post(`/tool_router/${toolSessionId}/mcp`, message);
  const { result, error } = typeof reply === 'string' ? JSON.parse(/^data: (.*)/m.exec(reply)[1]) : reply;
  if (error) throw new Error(JSON.stringify(error));
  return JSON.parse(result.content[0].text);
}

/** The first truthy answer of `ask`, or undefined if there is none in time. */
export async function eventually(ask, seconds = 30) {
  for (const deadline = performance.now() + seconds * 1000; performance.now() < deadline; await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
}
