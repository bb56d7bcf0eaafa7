import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';

export const OPERATOR_KEY = 'the-operator-key-of-this-test';

/** Shell text for a value that the sandbox puts together itself. Whole, a known value would not be let in. */
export const inParts = (value) => `${value.slice(0, 4)}''${value.slice(4)}`;

/** Plain HTTP calls to a server, with one key. */
export function apiFor(url, key) {
  async function call(method, path, body, headers = {}) {
    const isRaw = typeof body === 'string' || body instanceof Uint8Array || body instanceof ReadableStream;
    const response = await fetch(url + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: isRaw || body === undefined ? body : JSON.stringify(body),
      duplex: 'half',
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: isJson ? await response.json() : Buffer.from(await response.arrayBuffer()),
    };
  }

  /** For calls that must succeed. */
  const must = (method) => async (path, body, headers) => {
    const reply = await call(method, path, body, headers);
    if (reply.status >= 300) {
      throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    }
    return reply.body;
  };

  const api = {
    url,
    key,
    call,
    get: must('GET'),
    post: must('POST'),
    patch: must('PATCH'),
    put: must('PUT'),
    delete: must('DELETE'),
  };
  return {
    ...api,
    as: (otherKey) => apiFor(url, otherKey),
    session: (id) => sessionOf(api, id),
    async newSession(environment = {}, allowance = {}) {
      const { id } = await api.post('/v1/environments', {
        name: 'test',
        harness: 'command',
        command: ['sh'],
        ...environment,
      });
      return sessionOf(api, (await api.post('/v1/sessions', { environment_id: id, ...allowance })).id);
    },
  };
}

/** Its harness is `sh` unless the environment says otherwise, so a prompt is a script. */
function sessionOf(api, id) {
  const path = `/v1/sessions/${id}`;
  const session = {
    id,
    path,
    get: () => api.get(path),
    act: (action) => api.post(`${path}/${action}`),
    sh: (script, options) => api.post(`${path}/exec`, { command: ['bash', '-c', script], ...options }),
    start: (prompt) => api.post(`${path}/runs`, { prompt }),

    async finished(run) {
      const began = performance.now();
      async function status() {
        // Asking every few milliseconds all through a long run would take much of the processor.
        await sleep(Math.min((performance.now() - began) / 20, 250));
        return (await api.get(`${path}/runs/${run.id}`)).status;
      }
      await expect.poll(status).not.toBe('running');
      return api.get(`${path}/runs/${run.id}`);
    },
    run: async (prompt) => session.finished(await session.start(prompt)),

    async events(type) {
      const { data } = await api.get(`${path}/events?limit=1000`);
      return data.filter((event) => !type || event.type === type);
    },
    untilSaid: (text) =>
      expect.poll(async () => JSON.stringify(await session.events('message'))).toContain(text),

    /** Runs curl in the sandbox. `args` is shell text, so it can use the placeholders in the variables. */
    async curl(args) {
      const { stdout, stderr } = await session.sh(
        `curl -sS -w '%{stderr}{"status":%{http_code},"headers":%{header_json}}' ${args}`,
      );
      const { status, headers } = JSON.parse(stderr.slice(stderr.indexOf('{')).replace(':000', ':0'));
      return { status, headers, body: stdout, refusal: headers['x-tollgate-refusal']?.[0] };
    },

    async mcpServer() {
      return JSON.parse((await session.sh('cat ~/.mcp.json')).stdout).mcpServers.composio;
    },

    /** Calls a meta tool from inside the sandbox, and returns its envelope. */
    async callTool(name, args) {
      const { stdout, stderr } = await api.post(`${path}/exec`, {
        command: ['node', '-e', callScript(name, args)],
      });
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
    execute: (tools) =>
      session.callTool('COMPOSIO_MULTI_EXECUTE_TOOL', { tools, sync_response_to_workbench: false }),
  };
  return session;
}

/** A program for `node -e` in a sandbox: it makes the same MCP call `times` times at once, and prints each envelope. */
export function callScript(name, args, times = 1) {
  const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } };
  return `
    const { url, headers } = require(process.env.HOME + "/.mcp.json").mcpServers.composio;
    for (let call = 0; call < ${times}; call++) {
      fetch(url, {
        method: "POST",
        headers: { ...headers, "content-type": "application/json", accept: "application/json, text/event-stream" },
        body: JSON.stringify(${JSON.stringify(message)}),
      })
        .then((reply) => reply.text())
        .then((text) => console.log(JSON.parse(/^data: (.*)/m.exec(text)[1]).result.content[0].text));
    }`;
}
