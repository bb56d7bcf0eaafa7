import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { startHost } from './hosts.ts';

const said = (text) => ({ content: [{ type: 'text', text }] });

function notesServer() {
  const server = new McpServer({ name: 'notes', title: 'Notes', version: '1' });
  server.registerTool(
    'getNote',
    {
      description: 'Read a note',
      inputSchema: z.object({
        id: z.int().min(1),
        region: z.string().meta({ 'x-mcp-header': 'Region' }).optional(),
      }),
      outputSchema: z.object({ title: z.string() }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ id }) =>
      id === 404
        ? { ...said('No such note'), isError: true }
        : { ...said(`{ "title": "Note ${id}" }`), structuredContent: { title: `Note ${id}` } },
  );
  server.registerTool(
    'add-note',
    {
      description: 'Write a note',
      inputSchema: z.object({ text: z.string(), tags: z.array(z.string()).optional() }),
      annotations: { destructiveHint: false },
    },
    (args) => said(JSON.stringify(args)),
  );
  server.registerTool('tidy', { description: 'Tidy up' }, () => said('Done'));
  return server;
}

/** A server made with the official SDK. `gate` may answer a request first. */
export async function startNotes(name = 'mcp.notes.test', gate = async (_request, _response) => {}) {
  const handler = createMcpHandler(notesServer);
  const host = await startHost(name, async (request, response) => {
    await gate(request, response);
    if (response.headersSent) return;
    const { method, url, headers, body } = request;
    if (url !== '/mcp') return response.writeHead(404).end();
    const reply = await handler.fetch(
      new Request(`https://${name}${url}`, { method, headers, body: body || null }),
    );
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  return { ...host, url: `https://${name}/mcp` };
}

/** A server of the 2025 protocol, with sessions. `answers` gives a result by method, faulty ones included. */
export async function startScripted(answers, protocolVersion = '2025-03-26') {
  const sessions = new Set();
  let opened = 0;
  const host = await startHost('old.test', ({ method, headers, body }, response) => {
    const session = headers['mcp-session-id'];
    const message = body ? JSON.parse(body) : {};
    const reply = (result, more) =>
      response
        .writeHead(200, { 'content-type': 'application/json', ...more })
        .end(JSON.stringify({ jsonrpc: '2.0', id: message.id, result }));
    if (message.method === 'initialize') {
      sessions.add(`s${++opened}`);
      const serverInfo = { name: 'Old', version: '1' };
      return reply(
        { protocolVersion, capabilities: { tools: {} }, serverInfo },
        { 'mcp-session-id': `s${opened}` },
      );
    }
    if (!sessions.has(session)) return response.writeHead(session ? 404 : 400).end();
    if (method === 'DELETE') sessions.delete(session);
    if (message.id === undefined) return response.writeHead(202).end();
    const result = answers[message.method](message.params, headers);
    return typeof result === 'number' ? response.writeHead(result).end() : reply(result);
  });
  const methods = () =>
    host.requests.splice(0).map(({ method, body }) => (body ? JSON.parse(body).method : method));
  return { ...host, url: 'https://old.test/mcp', sessions, methods };
}

/**
 * A server that answers in event streams: at /mcp over streamable HTTP, and at /sse over HTTP+SSE. Each of `tools` gets
 * `{ args, headers, progress, send, stream }` and returns its result. No stream is ended for it.
 */
export async function startStreaming(
  tools,
  { name = 'live.test', gate = () => {}, endpoint = '/messages', properties } = {},
) {
  const [streams, cancelled] = [[], []];
  const open = (response) => {
    streams.push(response.writeHead(200, { 'content-type': 'text/event-stream' }));
    return response;
  };
  const host = await startHost(name, async (request, response) => {
    gate(request, response);
    if (response.headersSent) return;
    const { method: verb, url, headers, body } = request;
    if (verb === 'GET' && url === '/sse')
      return open(response).write(
        `event: endpoint\r\ndata: ${endpoint}?stream=${streams.length - 1}\r\n\r\n`,
      );
    const shared = streams[/^\/messages\?stream=(\d+)$/.exec(url)?.[1]];
    if (verb !== 'POST' || (!shared && url !== '/mcp')) return response.writeHead(405).end();
    if (shared?.closed) return response.writeHead(404).end();
    const { id, method, params } = JSON.parse(body);
    if (method === 'server/discover') return response.writeHead(400).end();
    if (method === 'notifications/cancelled') cancelled.push(params.requestId);
    if (shared || id === undefined || !method) response.writeHead(202).end();
    if (id === undefined || !method) return;
    const stream = shared ?? open(response);
    const send = (message) => stream.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
    const progress = (report) =>
      send({
        method: 'notifications/progress',
        params: { ...report, progressToken: params._meta.progressToken },
      });
    const result = await {
      initialize: () => ({
        protocolVersion: shared ? '2024-11-05' : '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'Live', version: '1' },
      }),
      'tools/list': () => ({
        tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object', properties } })),
      }),
      'tools/call': () => tools[params.name]({ args: params.arguments, headers, progress, send, stream }),
    }[method]();
    if (result) send({ id, result });
  });
  const openStreams = () => streams.filter(({ closed }) => !closed);
  return { ...host, origin: `https://${name}`, cancelled, openStreams };
}
