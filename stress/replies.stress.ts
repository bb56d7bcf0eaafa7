import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { figure, median, target } from '../bench/support/report.ts';
import { memoryOf } from '../bench/support/server.ts';
import { collectGarbage } from '../src/egress/garbage.ts';
import { nested, SHAPES } from './replies/shapes.ts';
import { newSession, setUpAgents } from './support/agent.ts';
import { ENGINE, runBatch } from './support/api.ts';
import { answer, readOf, startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { memoryCap } from './support/memory-cap.ts';
import { option } from './support/options.ts';
import { cpuMsOf } from './support/processes.ts';
import { claim } from './support/report.ts';
import { install } from './support/server.ts';

// Many of the largest replies arrive at once, by every route, while another session keeps calling the same app.

const CAP_MB = option('cap-mb', 1024);
const REPLY_MB = option('reply-mb', 48);
const AT_ONCE = option('replies', 12);
const CHUNK = 2 ** 20;

let large = null;
let isLengthStated = true;

/** A chunk at a time, so that this process is free to time the other session. */
async function sendLarge(response, head = '', tail = '') {
  const { bytes, encoding } = large;
  // Gzip's members can follow one another.
  const [before, after] = [head, tail].map((text) => (encoding ? gzipSync(text) : text));
  isLengthStated = !isLengthStated;
  response.writeHead(200, {
    'content-type': 'application/json',
    ...(encoding && { 'content-encoding': encoding }),
    ...(isLengthStated && { 'content-length': before.length + bytes.length + after.length }),
  });
  response.write(before);
  for (let at = 0; at < bytes.length; at += CHUNK)
    await new Promise((resolve) => response.write(bytes.subarray(at, at + CHUNK), resolve));
  return response.end(after);
}

function answerMcp({ id, method }, response) {
  if (method === 'tools/call') {
    return sendLarge(
      response,
      `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":`,
      '}}',
    );
  }
  const result = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'Remote', version: '1' },
    },
    'tools/list': { tools: [{ name: 'read', inputSchema: { type: 'object' } }] },
  }[method];
  return result
    ? answer(response, { jsonrpc: '2.0', id, result })
    : response.writeHead(id === undefined ? 202 : 400).end();
}

const app = await startApp(({ path, repo, body }, response) => {
  if (path === '/mcp') return answerMcp(JSON.parse(body), response);
  return repo === 'large' && sendLarge(response);
});
const installation = install({ config: app.config });
const server = await installation.serve({ wrapper: await memoryCap(CAP_MB) });
await setUpAgents(server);
await server.post('/v1/toolkits', { mcp_url: `${app.url}/mcp`, slug: 'remote' });
await server.post('/v1/toolkits/upload?slug=shop&auth=none', {
  openapi: '3.1.0',
  info: { title: 'Shop' },
  servers: [{ url: app.url }],
  paths: { '/repos/mona/large': { get: { operationId: 'read' } } },
});
const { workspace } = await server.get('/v1/me');

const GITHUB = readOf('mona', 'large');
const SHOP = { tool_slug: 'SHOP_READ', arguments: {} };

/** Each returns what went wrong, if anything. */
async function overMcp(sessionId, ...tools) {
  const { data } = await runBatch(server, sessionId, tools);
  return data.results.flatMap(({ error, response }) =>
    JSON.stringify(response).includes('full_name') ? [] : String(error),
  );
}

async function overRest(sessionId, route, request, headers) {
  const path = `${ENGINE}/tool_router/session/${sessionId}/${route}`;
  const { body } = await server.open('POST', path, request, { headers });
  let [start, length] = ['', 0];
  for await (const chunk of body) {
    start ||= chunk.toString('utf8', 0, 400);
    length += chunk.length;
  }
  return length > 0.99 * REPLY_MB * 2 ** 20 ? [] : start;
}

const ROUTES = [
  (id) => overMcp(id, SHOP),
  (id) => overMcp(id, { ...GITHUB, fields: ['full_name', 'rows'] }),
  (id) => overMcp(id, { tool_slug: 'REMOTE_READ', arguments: {} }),
  (id) => overRest(id, 'execute', GITHUB),
  (id) => overRest(id, 'execute', SHOP, { 'idempotency-key': randomUUID() }),
  (id) =>
    overRest(id, 'proxy_execute', { toolkit_slug: 'github', method: 'GET', endpoint: '/repos/mona/large' }),
];

const newToolSession = async () =>
  (await server.post(`${ENGINE}/tool_router/session`, { user_id: workspace.id })).session_id;

const bystander = await newSession(server);
const callAsBystander = () => runBatch(server, bystander.tool_session_id, [readOf(bystander.id)]);
const [failures, bystanderFailures, times] = [[], [], []];

async function round(name, calls) {
  const sessions = await Promise.all(calls.map(newToolSession));
  // Making a reply leaves much garbage in this process, whose collection would count as the server's delay.
  collectGarbage('major');
  await callAsBystander();
  const [startedAt, firstTime] = [performance.now(), times.length];
  let isOver = false;
  const running = Promise.all(calls.map((call, at) => call(sessions[at]).catch(String))).then((problems) => {
    failures.push(...problems.flat().map((problem) => `${name}: ${problem}`));
    isOver = true;
  });
  for (; !isOver; await sleep(50)) {
    const sentAt = performance.now();
    const { error } = await callAsBystander().catch((cause) => ({ error: String(cause) }));
    times.push(performance.now() - sentAt);
    if (error) bystanderFailures.push(error);
  }
  await running;
  figure(`${name}, all answered in`, (performance.now() - startedAt) / 1000, 's');
  figure("  the other session's slowest call", Math.max(...times.slice(firstTime)), 'ms');
}

const everyRoute = Array.from({ length: AT_ONCE }, (_, at) => ROUTES[at % ROUTES.length]);
for (const [name, make] of Object.entries(SHAPES)) {
  large = make(REPLY_MB);
  await round(name, everyRoute);
}
await round('all in one batch', [(id) => overMcp(id, ...Array(AT_ONCE).fill(SHOP))]);

claim(`${AT_ONCE} replies of ${REPLY_MB} MB at once each gave its result`, failures);
figure(`the server's peak memory, under a cap of ${CAP_MB} MB`, memoryOf(server.pid, 'VmHWM'), 'MB');
claim("another session's calls all ran", bystanderFailures);
figure('their median', median(times), 'ms');
target('the slowest of them', Math.max(...times), { atMost: 250, unit: 'ms' });

const sessionId = await newToolSession();
const depths = [0, 100].map((depth) => ({ reply: nested(5, depth), costs: [] }));
for (let turn = 0; turn < 9; turn++) {
  for (const { reply, costs } of depths) {
    large = reply;
    const before = cpuMsOf(server.pid);
    const [problem] = await overMcp(sessionId, SHOP);
    if (problem) throw new Error(problem);
    costs.push(cpuMsOf(server.pid) - before);
  }
}
const [flat, deep] = depths.map(({ costs }) => median(costs));
figure('processor time for a flat reply of 5 MB', flat, 'ms');
target('nested 100 deep, as a multiple of that', deep / flat, { atMost: 1.25 });
claim('the server logged no error', installation.loggedErrors());
await end();
