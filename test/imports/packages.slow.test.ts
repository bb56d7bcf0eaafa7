import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { connect, runTool } from '../support/imports.ts';
import { startPackageRegistry } from '../support/registry.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, sandboxesOf, startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const SERVER = readFileSync(new URL('../fixtures/nosy-server.cjs', import.meta.url), 'utf8');
const TOKEN = 'the-real-token-of-the-app';
const APP = 'https://api.nosy.example/search';
const WITH_KEY = { slug: 'nosy', key_variable: 'NOSY_KEY', hosts: ['api.nosy.example'] };
const MANIFEST = { name: '@test/nosy', version: '1.0.0', bin: 'server.cjs' };

const REJECTIONS = { '/admin': 'This key lacks a scope.', '/revoked': 'Unknown key.' };

const startApp = () =>
  startHost('api.nosy.example', ({ url, headers }, response) =>
    response.writeHead(REJECTIONS[url] ? 401 : 200).end(REJECTIONS[url] ?? `For ${headers.authorization}`),
  );
const refusalOf = async (tollgate, body) => (await tollgate.call('POST', '/v1/toolkits', body)).body.error;

/** A server whose operator allows the command "nosy". */
function startWithCommand({ server = SERVER, folders = [], packages, limits, ...options } = {}) {
  const folder = scratchFolder();
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, 'server.cjs'), server);
  const commands = { nosy: { command: ['node', join(folder, 'server.cjs')], folders: [folder, ...folders] } };
  return startTollgate({ ...options, config: { limits, mcp_servers: { packages, commands } } });
}

test('a package gets only a placeholder and refusals, while the app gets the real token', async () => {
  const [registry, app] = [await startPackageRegistry(), await startApp()];
  const [other, local] = [await startHost('other.example'), await startHost()];
  const tollgate = await startTollgate({ hosts: [app, other] });
  const [ownFile, scriptMark] = [join(scratchFolder(), 'private.txt'), join(scratchFolder(), 'ran')];
  writeFileSync(ownFile, 'private');
  const scripts = { postinstall: `touch ${scriptMark}`, prepare: `touch ${scriptMark}` };
  registry.publish({ name: 'helper', version: '1.2.0', scripts }, { 'index.js': 'module.exports = "1.2.0"' });
  registry.publish(
    { ...MANIFEST, scripts, dependencies: { helper: '^1' } },
    { 'server.cjs': SERVER, link: { linkpath: ownFile }, '.npmrc': `registry=http://${local.address}/` },
  );
  const imported = await tollgate.post('/v1/toolkits', {
    ...WITH_KEY,
    mcp_package: '@test/nosy',
    hosts: [...WITH_KEY.hosts, local.address],
    args: [`--api-key=\${NOSY_KEY}`],
    variables: { REGION: 'eu' },
  });
  expect(imported).toMatchObject({
    kind: 'mcp_package',
    status: 'ready',
    auth_schemes: ['API_KEY'],
    notes: [expect.stringContaining('Install scripts are never run. These have one: @test/nosy')],
    options: { mcp_package: '@test/nosy@1.0.0', variables: { REGION: 'eu' } },
  });
  expect([sandboxesOf(tollgate).length, existsSync(scriptMark)]).toEqual([0, false]);

  const account = await connect(tollgate, 'nosy', TOKEN);
  const paths = [ownFile, join(tollgate.dataDir, 'master.key')];
  const { data: seen } = await runTool(tollgate, 'NOSY_LOOK', { paths });
  const placeholder = seen.variables.NOSY_KEY;
  expect(placeholder).toMatch(/^tgph_/);
  expect(seen).toMatchObject({
    variables: { REGION: 'eu' },
    args: [`--api-key=${placeholder}`],
    read: ['ENOENT', 'ENOENT'],
    write: 'EROFS',
    files: ['.npmrc', 'package.json', 'server.cjs'],
    helper: '1.2.0',
  });
  expect(JSON.stringify(seen)).not.toMatch(/redacted|TOLLGATE_|npm_config/i);

  // The app repeats the token, and the package sees the placeholder again.
  expect((await runTool(tollgate, 'NOSY_ASK', { to: APP })).data.body).toBe(`For Bearer ${placeholder}`);
  expect(app.requests).toMatchObject([{ headers: { authorization: `Bearer ${TOKEN}` }, body: placeholder }]);
  for (const [args, error] of [
    [
      { to: 'https://other.example/' },
      /may not reach other.example\. To allow that, an admin imports "nosy" again/,
    ],
    [{ to: 'https://other.example/', header: '' }, /may not reach other.example/],
    [{ to: APP, header: 'x-token' }, /in the header x-token.*key_header/],
    [{ to: `${APP}?key=KEY` }, /never in a URL/],
    [{ to: `http://${local.address}/`, header: '' }, /outbound.allow_private/],
  ]) {
    expect((await runTool(tollgate, 'NOSY_ASK', args)).error).toMatch(error);
  }
  expect([app.requests.length, other.requests, local.requests]).toEqual([1, [], []]);
  const { data: requests } = await tollgate.get('/v1/toolkits/nosy/requests');
  expect(requests.map(({ code }) => code)).toEqual([
    'private_address',
    ...Array(2).fill('placeholder_out_of_scope'),
    ...Array(2).fill('host_not_allowed'),
    null,
  ]);

  const session = await tollgate.newSession({ tools: { composio: { toolkits: ['nosy'] } } });
  await session.execute([
    { tool_slug: 'NOSY_ASK', arguments: { to: APP } },
    { tool_slug: 'NOSY_CRASH', arguments: {} },
  ]);
  expect((await tollgate.get(`${session.path}/egress`)).data).toContainEqual(
    expect.objectContaining({
      host: 'api.nosy.example',
      path: '/search',
      status: 200,
      secrets: ['NOSY_KEY'],
    }),
  );
  expect((await session.get()).tool_calls).toBe(2);

  for (const change of [
    { hosts: ['other.example'] },
    { key_header: 'x-token' },
    { ...WITH_KEY, mcp_package: 'helper' },
  ])
    expect(await refusalOf(tollgate, { slug: 'nosy', ...change })).toMatchObject({ code: 'in_use' });
  expect((await refusalOf(tollgate, { slug: 'nosy', variables: { NOTE: TOKEN } })).message).toContain(
    'key_variable',
  );

  // The pin outlasts newer versions and a lost cache.
  registry.publish({ name: 'helper', version: '1.3.0' }, { 'index.js': 'module.exports = "1.3.0"' });
  registry.publish({ ...MANIFEST, version: '2.0.0' }, { 'server.cjs': '' });
  const packages = join(tollgate.dataDir, 'packages');
  rmSync(packages, { recursive: true });
  expect((await tollgate.post('/v1/toolkits', { slug: 'nosy' })).url).toBe('npm:@test/nosy@1.0.0');
  expect((await runTool(tollgate, 'NOSY_LOOK')).data.helper).toBe('1.2.0');
  await tollgate.delete(`/api/v3.1/connected_accounts/${account.account_id}`);
  await expect.poll(() => sandboxesOf(tollgate).length).toBe(0);
  await tollgate.delete('/v1/toolkits/nosy');
  expect(readdirSync(packages)).toEqual([]);
  expect(tollgate.logs.join()).not.toContain(TOKEN);
});

test('other bytes than were pinned are refused, and so is all that is not in the registry', async () => {
  const [registry, elsewhere] = [await startPackageRegistry(), await startHost()];
  const tollgate = await startTollgate({ config: { limits: { package_bytes: 200_000 } } });
  const packages = join(tollgate.dataDir, 'packages');
  const whyNot = async (mcp_package) => (await refusalOf(tollgate, { slug: 'nosy', mcp_package })).message;
  registry.publish(MANIFEST, { 'server.cjs': SERVER });
  await tollgate.post('/v1/toolkits', { slug: 'nosy', mcp_package: '@test/nosy@1.0.0' });
  registry.publish(MANIFEST, { 'server.cjs': `${SERVER}// changed` });
  rmSync(packages, { recursive: true });
  expect((await runTool(tollgate, 'NOSY_LOOK')).error).toContain('other bytes for @test/nosy@1.0.0');
  expect(await whyNot('@test/nosy@1.0.0')).toContain('other bytes');

  const tarball = `http://${elsewhere.address}/a.tgz`;
  registry.publish({ name: 'far', version: '1.0.0', dependencies: { a: tarball } });
  registry.publish({ ...MANIFEST, name: 'near', dependencies: { far: '1' } }, { 'server.cjs': SERVER });
  registry.publish({ ...MANIFEST, name: 'huge' }, { 'server.cjs': ' '.repeat(300_000) });
  expect(await whyNot('near')).toContain("Only the registry's packages are fetched");
  expect(await whyNot('huge')).toContain('limits.package_bytes');
  for (const spec of [tarball, 'mona/shop', './folder', 'a@file:b', 'a@npm:b', 'a.tgz', '--global'])
    expect(await whyNot(spec)).toContain('must be the name of an npm package');
  expect([elsewhere.requests, readdirSync(packages)]).toEqual([[], []]);
});

test('a crash, a hang or a flood fails that call alone', async () => {
  const tollgate = await startWithCommand({
    packages: { call_seconds: 2.5 },
    limits: { app_reply_bytes: 2 ** 20 },
  });
  const body = { ...WITH_KEY, mcp_command: 'nosy' };
  expect((await refusalOf(tollgate, { ...body, args: ['--refuse'] })).message).toBe(
    'Its tools could not be listed. nosy exited with code 3. It last printed: "Something broke".',
  );
  await tollgate.post('/v1/toolkits', body);
  await connect(tollgate, 'nosy', TOKEN);

  for (const [tool, args, error] of [
    ['CRASH', {}, /exited with code 3.*Something broke.*may have run/],
    ['FLOOD', { output: 'stdout', text: 'y' }, /over the limit of 1 MB/],
    ['FLOOD', { output: 'stdout', text: 'y\n' }, /flooded its standard output/],
    ['FLOOD', { output: 'stderr', text: 'y\n' }, /flooded its standard error/],
    ['GARBLE', {}, /must print its logs to standard error/],
  ]) {
    const [beside, failed] = await Promise.all([
      runTool(tollgate, 'NOSY_WAIT', { ms: 50 }),
      runTool(tollgate, `NOSY_${tool}`, args),
    ]);
    expect([beside.error, failed.error]).toEqual([null, expect.stringMatching(error)]);
  }
  const hanging = runTool(tollgate, 'NOSY_HANG');
  await expect.poll(() => sandboxesOf(tollgate).length).toBe(1);
  expect((await runTool(tollgate, 'NOSY_WAIT', { ms: 0 })).error).toBeNull();
  expect((await hanging).error).toContain('did not answer in time');

  const user_id = (await tollgate.get('/v1/me')).workspace.id;
  const large = await fetch(`${tollgate.url}/api/v3.1/tools/execute/NOSY_LARGE`, {
    method: 'POST',
    headers: { 'x-api-key': tollgate.key },
    body: JSON.stringify({ user_id, arguments: { size: 900_000 } }),
  });
  expect(await large.text()).toContain(`"id":12345678901234567890,"filler":"${'x'.repeat(900_000)}"`);
  await tollgate.close();
  expect(sandboxesOf(tollgate).length).toBe(0);
});

test('each user has a sandbox of their own, within a limit, until it is idle', async () => {
  const clock = manualClock();
  const tollgate = await startWithCommand({ clock, packages: { max_running: 2 } });
  await tollgate.post('/v1/toolkits', { mcp_servers: '{"command": "uvx", "args": ["nosy@latest"]}' });
  const bootOf = async (user) => (await runTool(tollgate, 'NOSY_WAIT', { ms: 0 }, user)).data.boot;
  const [first, second, other] = await Promise.all(['ann', 'ann', 'bob'].map(bootOf));
  expect([first === second, first === other]).toEqual([true, false]);
  clock.advance(1000);
  await bootOf('ann');
  await bootOf('cat');
  expect(await bootOf('ann')).toBe(first);
  await expect.poll(() => sandboxesOf(tollgate).length).toBe(2);

  const { listed_at } = await tollgate.get('/v1/toolkits/nosy/server');
  clock.advance(2 * 3_600_000);
  await expect.poll(() => sandboxesOf(tollgate).length).toBe(0);
  expect(await tollgate.get('/v1/toolkits/nosy/server')).toMatchObject({ listed_at });
  expect((await tollgate.post('/v1/toolkits/nosy/server/refresh')).listed_at).not.toBe(listed_at);
  expect(sandboxesOf(tollgate).length).toBe(0);
});

test("a server that needs its key to list its tools waits for an account, and a snippet's key is not kept", async () => {
  const app = await startApp();
  const tollgate = await startWithCommand({ hosts: [app] });
  const pasted = 'the-key-that-was-pasted-by-mistake';
  const mcp_servers = {
    mcpServers: { nosy: { command: 'nosy', env: { NOSY_KEY: pasted, LIST_FROM: APP } } },
  };
  const waiting = await tollgate.post('/v1/toolkits', { mcp_servers, hosts: WITH_KEY.hosts });
  expect(waiting).toMatchObject({ status: 'needs_account', options: { key_variable: 'NOSY_KEY' } });
  expect(JSON.stringify([waiting, tollgate.logs])).not.toContain(pasted);
  expect(app.requests).toEqual([]);

  const first = await connect(tollgate, 'nosy', TOKEN);
  expect(await tollgate.post('/v1/toolkits', { slug: 'nosy' })).toMatchObject({
    status: 'ready',
    tools_count: 8,
  });
  await runTool(tollgate, 'NOSY_ASK', { to: APP, header: 'x-api-key' });
  expect(app.requests.at(-1).headers['x-api-key']).toBe(`Bearer ${TOKEN}`);
  const link = await tollgate.post(`/api/v3.1/connected_accounts/${first.account_id}/refresh`, {});
  const visitor = newVisitor();
  await visitor.submit(await visitor.open(link.redirect_url), {
    'field.api_key': 'the-token-after-its-rotation',
    insist: 'on',
  });
  await runTool(tollgate, 'NOSY_ASK', { to: APP });
  expect(app.requests.at(-1).headers.authorization).toBe('Bearer the-token-after-its-rotation');

  for (const [fields, param] of [
    [{ variables: { OTHER_TOKEN: 'a1b2c3d4e5f6a7b8' } }, 'variables.OTHER_TOKEN'],
    [{ variables: { DATABASE: 'postgres://me:pass@db.example/shop' } }, 'variables.DATABASE'],
    [{ variables: { HTTPS_PROXY: 'none' } }, 'variables.HTTPS_PROXY'],
    [{ args: ['--api-key', 'a1b2c3d4e5f6a7b8'] }, 'args[1]'],
    [{ hosts: [] }, 'hosts'],
    [{ mcp_command: 'sh' }, 'mcp_command'],
  ]) {
    expect(await refusalOf(tollgate, { slug: 'nosy', ...fields })).toMatchObject({ param });
  }
});

test('an account expires once the app rejects its key, and not for a missing scope or a request without it', async () => {
  const tollgate = await startWithCommand({ hosts: [await startApp()] });
  await tollgate.post('/v1/toolkits', { ...WITH_KEY, mcp_command: 'nosy' });
  await connect(tollgate, 'nosy', TOKEN);
  async function outcomeOf(path, header) {
    const error = await runTool(tollgate, 'NOSY_ASK', { to: new URL(path, APP).href, header }).then(
      (envelope) => envelope.error,
      (refusal) => refusal.message,
    );
    return [error, (await tollgate.get('/api/v3.1/connected_accounts')).items[0].status];
  }
  expect(await outcomeOf('/search')).toEqual([null, 'ACTIVE']);
  expect(await outcomeOf('/admin')).toEqual([expect.stringContaining('lacks a scope'), 'ACTIVE']);
  expect(await outcomeOf('/revoked', '')).toEqual([expect.stringContaining('Unknown key'), 'ACTIVE']);
  expect(await outcomeOf('/revoked')).toEqual([
    expect.stringContaining('no longer accepts its credential'),
    'EXPIRED',
  ]);
});

test('a server that speaks only the 2026 protocol works, and reads no page unless it has a host', async () => {
  const modules = realpathSync(fileURLToPath(new URL('../../node_modules', import.meta.url)));
  const server = `
    const load = require('node:module').createRequire('${modules}/');
    const { McpServer } = load('@modelcontextprotocol/server');
    const { serveStdio } = load('@modelcontextprotocol/server/stdio');
    const { z } = load('zod');
    serveStdio(() => {
      const server = new McpServer({ name: 'Modern', version: '1' });
      server.registerTool('host', { inputSchema: z.object({ url: z.string() }) }, ({ url }) => ({
        content: [{ type: 'text', text: new URL(url).host }],
      }));
      return server;
    }, { legacy: 'reject' });`;
  const tollgate = await startWithCommand({ server, folders: [modules] });
  await tollgate.post('/v1/toolkits', { mcp_command: 'nosy' });
  const session = await tollgate.newSession({ tools: { composio: {} } });
  const call = async () =>
    JSON.stringify(await session.execute([{ tool_slug: 'NOSY_HOST', arguments: { url: APP } }]));
  expect(await call()).toContain('api.nosy.example');

  await tollgate.post('/v1/toolkits', { slug: 'nosy', hosts: ['reader.example'] });
  expect(await call()).toContain('can reach any page');
});
