import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import Provider from 'oidc-provider';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../bench/support/server.ts';
import { newUser } from '../support/cli.ts';
import { connect, runTool } from '../support/imports.ts';
import { connectMcp } from '../support/mcp.ts';
import composioSdk from '../support/programs/composio-sdk.ts';
import serverEverything from '../support/programs/server-everything.ts';
import { startNotes } from '../support/remote-mcp.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

/** The server has no setting for its address, and would listen on every interface. */
const ON_LOOPBACK = `
  const { Server } = require('node:net');
  const { listen } = Server.prototype;
  Server.prototype.listen = function (port, done) { return listen.call(this, Number(port), '127.0.0.1', done); };`;

async function startEverything(port, transport = 'streamableHttp') {
  const preload = `${scratchFolder({ 'loopback.cjs': ON_LOOPBACK })}/loopback.cjs`;
  const child = spawn(process.execPath, ['--require', preload, serverEverything(), transport], {
    env: { PORT: port },
    stdio: 'ignore',
  });
  const exited = once(child, 'exit');
  const stop = () => child.kill('SIGKILL') && exited;
  onTestFinished(stop);
  await expect
    .poll(async () => (await fetch(`http://127.0.0.1:${port}`)).status, { timeout: 60_000 })
    .toBe(404);
  return stop;
}

test("the reference server's tools parse in Composio's SDK, run, and outlast its restart", async () => {
  const port = await freePort();
  const stop = await startEverything(port);
  const tollgate = await startTollgate({ config: { outbound: { allow_private: [`127.0.0.1:${port}`] } } });
  const mcp_url = `http://127.0.0.1:${port}/mcp`;
  const { skipped, tools_count } = await tollgate.post('/v1/toolkits', {
    slug: 'all',
    mcp_url,
    auth: 'bearer',
  });
  expect(skipped).toEqual([
    { operation: 'simulate-research-query', reason: expect.stringContaining('task') },
  ]);
  expect(tools_count).toBeGreaterThan(10);
  const { Composio } = createRequire(`${composioSdk()}/`)('@composio/core');
  const sdk = new Composio({
    baseURL: tollgate.url,
    apiKey: tollgate.key,
    allowTracking: false,
    disableVersionCheck: true,
  });
  expect(await sdk.tools.get('anyone', { toolkits: ['all'], limit: 100 })).toHaveLength(tools_count);
  await connect(tollgate, 'all', 'any-token');

  const dataOf = async (slug, args) => (await runTool(tollgate, slug, args)).data;
  expect(await dataOf('ALL_GET_STRUCTURED_CONTENT', { location: 'Chicago' })).toHaveProperty('temperature');
  expect((await dataOf('ALL_GET_TINY_IMAGE')).attachments).toMatchObject([{ mimeType: 'image/png' }]);
  await stop();
  await startEverything(port);
  expect((await dataOf('ALL_GET_SUM', { a: 2, b: 3 })).text).toContain('5');
});

test('over HTTP+SSE, the reference server gives an agent progress, a picture and links, and outlasts its restart', async () => {
  const port = await freePort();
  const stop = await startEverything(port, 'sse');
  const tollgate = await startTollgate({ config: { outbound: { allow_private: [`127.0.0.1:${port}`] } } });
  await tollgate.post('/v1/toolkits', {
    slug: 'all',
    mcp_url: `http://127.0.0.1:${port}/sse`,
    auth: 'bearer',
  });
  await connect(tollgate, 'all', 'any-token');
  const { client } = await connectMcp(tollgate, {}, { versionNegotiation: { mode: 'auto' } });
  const tools = [
    { tool_slug: 'ALL_TRIGGER_LONG_RUNNING_OPERATION', arguments: { duration: 1, steps: 4 } },
    { tool_slug: 'ALL_GET_TINY_IMAGE' },
    { tool_slug: 'ALL_GET_RESOURCE_LINKS', arguments: { count: 2 } },
  ];
  const reports = [];
  const { content } = await client.callTool(
    { name: 'COMPOSIO_MULTI_EXECUTE_TOOL', arguments: { tools } },
    { onprogress: ({ progress }) => reports.push(progress) },
  );
  expect(content.map(({ type }) => type)).toEqual(['text', 'image', 'resource_link', 'resource_link']);
  expect(reports.length).toBeGreaterThan(1);
  expect(reports.at(-1)).toBe(3);

  await stop();
  await startEverything(port, 'sse');
  expect((await runTool(tollgate, 'ALL_GET_SUM', { a: 2, b: 3 })).data.text).toContain('5');
});

/** An OpenID provider at which clients register themselves, and an MCP server that takes its tokens. */
async function startProtectedNotes() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    pkce: { required: () => true },
    features: {
      registration: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: { getResourceServerInfo: (_context, audience) => ({ scope: 'notes', audience }) },
    },
  });
  server.on('request', provider.callback());
  const events = [];
  for (const name of ['registration_create.success', 'grant.success', 'grant.revoked'])
    provider.on(name, () => events.push(name));

  const stale = new Set();
  const notes = await startNotes('', async ({ url, headers }, response) => {
    const resource = `http://${headers.host}/mcp`;
    if (url === '/about') return response.end(JSON.stringify({ resource, authorization_servers: [issuer] }));
    const token = await provider.AccessToken.find(headers.authorization?.slice('Bearer '.length));
    if (token?.aud === resource && !stale.has(headers.authorization)) return;
    const challenge = `Bearer resource_metadata="http://${headers.host}/about", scope="notes"`;
    response.writeHead(401, { 'www-authenticate': challenge }).end();
  });
  return {
    url: `http://${notes.address}/mcp`,
    addresses: [notes.address, new URL(issuer).host],
    events,
    rejectLastToken: () => stale.add(notes.requests.at(-1).headers.authorization),
  };
}

/** Follows redirects and submits each page's first form, as a person would. Returns the last page. */
async function clickThrough(link) {
  const cookies = new Map();
  for (let [url, form] = [link]; ; ) {
    const reply = await fetch(url, {
      method: form ? 'POST' : 'GET',
      body: form,
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
    });
    for (const [pair] of reply.headers.getSetCookie().map((line) => line.split(';')))
      cookies.set(pair.split('=')[0], pair);
    const page = await reply.text();
    const [fields] = /<form.*?<\/form>/s.exec(page) ?? [];
    if (reply.status >= 400 || !(fields || reply.headers.has('location'))) return page;
    const hidden = Array.from(fields?.matchAll(/name="(\w+)" value="([^"]*)"/g) ?? [], (match) =>
      match.slice(1),
    );
    form = fields && new URLSearchParams([...hidden, ['login', 'mona'], ['password', 'any']]);
    url = new URL(reply.headers.get('location') ?? url, url).href;
  }
}

test('one command registers with an OAuth provider, waits for a sign-in, and lists the tools', async () => {
  const notes = await startProtectedNotes();
  const user = newUser();
  writeFiles(user.dataDir, {
    'tollgate.toml': `outbound.allow_private = ${JSON.stringify(notes.addresses)}`,
  });
  const { api } = await user.serve();

  const importing = user.start(['toolkits', 'import', '--mcp', notes.url, '--slug', 'notes']);
  await expect.poll(() => importing.output.stderr, { timeout: 60_000 }).toContain('Waiting');
  expect(await clickThrough(/http\S+/.exec(importing.output.stderr)[0])).toContain('is connected');
  expect(await importing.done).toMatchObject({ code: 0, stdout: expect.stringContaining('notes: 3 tools') });

  notes.rejectLastToken();
  const { stdout } = await user.tollgate(['tools', 'run', 'NOTES_GET_NOTE', '{"id": 1}', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ successful: true, data: { title: 'Note 1' } });
  expect(await api.delete('/v1/toolkits/notes')).toMatchObject({ accounts_deleted: 1, accounts_revoked: 1 });
  expect(notes.events).toEqual([
    'registration_create.success',
    'grant.success',
    'grant.success',
    'grant.revoked',
  ]);
});
