// HubSpot's own MCP server, with Tollgate and without, against the built-in HubSpot toolkit. All three call one local app.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext } from 'node:tls';
import { Agent } from 'undici';
import { packageIndex } from '../test/support/package-index.ts';
import { fromNpm } from '../test/support/program-cache.ts';
import { MCP_PACKAGES } from '../test/support/programs/mcp-packages.ts';
import { certificateFor, TEST_CA } from '../test/support/test-ca.ts';
import { figure, median, millisecondsOf, target } from './support/report.ts';
import { childrenOf, serve } from './support/server.ts';
import { newToolSession } from './support/session.ts';

const TOKEN = 'the-real-token-of-this-benchmark';
const [WARM_ROUNDS, CALLS_PER_ROUND, COLD_ROUNDS] = [5, 200, 15];
const IDLE_SECONDS = 2;
const HOSTS = { builtIn: 'api.hubapi.com', packaged: 'api.hubspot.com' };
const REPLY = JSON.stringify({
  portalId: 1,
  timeZone: 'mona',
  results: [{ id: '1', properties: { name: 'mona' } }],
});
const ARGUMENTS = { objectType: 'contacts' };
const PROGRAM = join(fromNpm(MCP_PACKAGES.hubspot), '@hubspot/mcp-server/dist/index.js');

using folder = mkdtempDisposableSync(join(tmpdir(), 'tollgate-bench-'));
const env = { HOME: folder.path, NODE_EXTRA_CA_CERTS: join(folder.path, 'ca.pem') };
writeFileSync(env.NODE_EXTRA_CA_CERTS, TEST_CA);
const client = new Agent({ keepAliveTimeout: 60_000, connect: { ca: TEST_CA } });

async function addressOf(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `127.0.0.1:${server.address().port}`;
}

/** Every reply is checked, so that no failure can pass for speed. */
function check(text) {
  assert(text.includes('mona'), text);
}

async function send(request) {
  check(await (await client.request(request)).body.text());
}

async function latencyOf(call) {
  const times = [];
  while (times.length < CALLS_PER_ROUND) times.push(await millisecondsOf(call));
  return median(times);
}

const app = await addressOf(
  https.createServer(
    {
      ...(await certificateFor('127.0.0.1')),
      SNICallback: async (name, done) => done(null, createSecureContext(await certificateFor(name))),
      keepAliveTimeout: 60_000,
    },
    ({ headers }, response) => {
      if (headers.authorization !== `Bearer ${TOKEN}`) response.writeHead(401).end();
      else response.setHeader('content-type', 'application/json').end(REPLY);
    },
  ),
);

/** The package as people run it without Tollgate: no sandbox, no proxy, and the real token. */
async function startBare() {
  const child = spawn(process.execPath, [PROGRAM], {
    env: { ...env, BASE_URL_OVERRIDE: `https://${app}`, PRIVATE_APP_ACCESS_TOKEN: TOKEN },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let id = 0;
  async function ask(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    return (await lines.next()).value;
  }
  await ask('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  return {
    call: async () => check(await ask('tools/call', { name: 'hubspot-list-objects', arguments: ARGUMENTS })),
    stop: () => child.kill() && once(child, 'exit'),
  };
}

const index = packageIndex();
index.mirror(MCP_PACKAGES.hubspot);
const server = await serve({
  env: { ...env, npm_config_registry: `http://${await addressOf(http.createServer(index.respond))}/` },
  config: {
    outbound: { connect_to: Object.fromEntries(Object.values(HOSTS).map((host) => [`${host}:443`, app])) },
    toolkits: { hubspot: { pace: 1e6 } },
    limits: { requests_per_minute: 1e9 },
    mcp_servers: { packages: { idle_minutes: IDLE_SECONDS / 60 } },
  },
});

try {
  /** Waits for the package to be stopped, and gives how many processes are left. */
  async function processesOnceIdle() {
    const deadline = performance.now() + 5 * IDLE_SECONDS * 1000;
    while (childrenOf(server.pid).length > 0 && performance.now() < deadline) await sleep(50);
    return childrenOf(server.pid).length;
  }

  await server.call('POST', '/v1/toolkits', {
    slug: 'packaged',
    mcp_package: MCP_PACKAGES.hubspot,
    key_variable: 'PRIVATE_APP_ACCESS_TOKEN',
    hosts: [HOSTS.packaged],
  });
  const toolkits = ['hubspot', 'packaged'];
  for (const slug of toolkits)
    await server.call('POST', `/v1/integrations/composio/${slug}/connect`, { token: TOKEN });
  const session = await newToolSession(server, toolkits);
  const viaTollgate = (tool_slug, args) => {
    const request = session.requestFor([{ tool_slug, arguments: args }]);
    return () => send(request);
  };

  const bare = await startBare();
  const calls = {
    app: () =>
      send({
        origin: `https://${app}`,
        path: '/',
        method: 'GET',
        headers: { authorization: `Bearer ${TOKEN}` },
      }),
    builtIn: viaTollgate('HUBSPOT_GET_ACCOUNT_INFO', {}),
    bare: bare.call,
    packaged: viaTollgate('PACKAGED_HUBSPOT_LIST_OBJECTS', ARGUMENTS),
  };
  const warm = [];
  // The first round warms up, and is not counted.
  for (let round = 0; round <= WARM_ROUNDS; round++) {
    const measured = {};
    for (const [name, call] of Object.entries(calls)) measured[name] = await latencyOf(call);
    if (round > 0) warm.push(measured);
  }
  await bare.stop();
  const builtInAdds = median(warm.map((round) => round.builtIn - round.app));
  const packagedAdds = median(warm.map((round) => round.packaged - round.bare));
  figure('Added to a call of a built-in tool', builtInAdds, 'ms');
  figure('Added to a call of a warm packaged server', packagedAdds, 'ms');
  target("Time added when warm, over a built-in tool's", packagedAdds / builtInAdds, { atMost: 5 });

  const cold = [];
  while (cold.length < COLD_ROUNDS) {
    const held = await processesOnceIdle();
    const start = performance.now();
    const started = await startBare();
    await started.call();
    const own = performance.now() - start;
    await started.stop();
    cold.push({ held, own, packaged: await millisecondsOf(calls.packaged) });
    assert(childrenOf(server.pid).length > 0, 'The count of processes misses a running sandbox');
  }
  figure("The server's own start and first call", median(cold.map(({ own }) => own)), 'ms');
  figure('A cold call through Tollgate', median(cold.map(({ packaged }) => packaged)), 'ms');
  const coldAdds = median(cold.map(({ own, packaged }) => packaged - own));
  target("Time added when cold, to the server's own start", coldAdds, { atMost: 100, unit: 'ms' });
  target('Processes held when idle', Math.max(...cold.map(({ held }) => held)), { atMost: 0 });
} finally {
  await Promise.all([server.stop(), client.close()]);
}
