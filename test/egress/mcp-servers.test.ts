import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

const REAL = 'the-real-key-of-the-docs-server';
const DOCS = { name: 'docs', url: 'https://mcp.example/mcp', secret: 'DOCS_KEY' };
const rpc = (method, params, id = 1) => ({ jsonrpc: '2.0', id, method, params });
const call = (name) => rpc('tools/call', { name, arguments: {} });

async function setUp(environment, respond) {
  const host = await startHost('mcp.example', respond);
  const tollgate = await startTollgate({ hosts: [host] });
  await tollgate.post('/v1/secrets', { name: 'DOCS_KEY', value: REAL });
  const session = await tollgate.newSession({ mcp_servers: [DOCS], ...environment });
  const servers = JSON.parse((await session.sh('cat ~/.mcp.json')).stdout).mcpServers;
  /** curl's arguments for a server's key. */
  const keyOf = (name) =>
    Object.entries(servers[name].headers)
      .map((header) => `-H '${header.join(': ')}'`)
      .join(' ');
  const post = (name, message, url = servers[name].url) =>
    session.curl(`${keyOf(name)} --path-as-is --json '${JSON.stringify(message)}' '${url}'`);
  return { tollgate, session, host, servers, keyOf, post };
}

test('sends a secret as a Bearer token or in its header, to that URL alone, and needs none', async () => {
  const { session, host, servers, post } = await setUp({
    mcp_servers: [
      DOCS,
      { name: 'raw', url: 'https://mcp.example/raw?team=1', secret: 'DOCS_KEY', header: 'X-Key' },
      { name: 'open', url: 'https://mcp.example/open' },
    ],
  });
  expect(servers).toEqual({
    docs: { type: 'http', url: DOCS.url, headers: { Authorization: expect.stringMatching(/^Bearer tgph_/) } },
    raw: { type: 'http', url: 'https://mcp.example/raw?team=1', headers: { 'X-Key': expect.any(String) } },
    open: { type: 'http', url: 'https://mcp.example/open', headers: {} },
  });
  for (const name of Object.keys(servers)) expect((await post(name, call('read'))).status).toBe(200);

  const misdirected = await post('docs', call('read'), 'https://mcp.example/open');
  expect(misdirected).toMatchObject({
    refusal: 'placeholder_out_of_scope',
    body: expect.stringContaining('under mcp_servers'),
  });
  for (const path of ['/admin', '/open/../admin']) {
    expect((await post('open', call('read'), `https://mcp.example${path}`)).refusal).toBe('host_not_allowed');
  }
  expect(host.requests.map(({ url, headers }) => [url, headers.authorization, headers['x-key']])).toEqual([
    ['/mcp', `Bearer ${REAL}`, undefined],
    ['/raw?team=1', undefined, REAL],
    ['/open', undefined, undefined],
  ]);
  expect((await session.sh('env')).stdout).not.toContain('DOCS_KEY');
});

describe('a denied tool', () => {
  const permissions = { deny: ['mcp__docs__delete_page'] };

  test('is refused however the call is framed, encoded or addressed', async () => {
    const open = { name: 'docs', url: DOCS.url };
    const { session, host } = await setUp({ mcp_servers: [open], permissions, network: { allow: ['*'] } });
    const denied = JSON.stringify(call('delete_page'));
    const allowed = JSON.stringify(call('read_page'));
    const json = (body, path = '/mcp') => `--path-as-is --json '${body}' 'https://mcp.example${path}'`;
    const form = (path) => `--path-as-is -d '${denied}' 'https://mcp.example${path}'`;
    const gzipped = (file) => `-H 'content-encoding: gzip' --json @${file} ${DOCS.url}`;
    const attempts = {
      mcp_tool_denied: [
        json(denied),
        json(`[${allowed},${denied}]`),
        json(denied.replace('delete', '\\u0064elete')),
        json(denied.replace('delete_page', 'Delete.Page ')),
        json(denied.replace('method', 'Method')),
        json(denied.replace('"id":1,', '')),
        json(denied, '/messages'),
        ...['/mcp/', '/MCP', '//mcp', '/%6dcp;a', '/a/../mcp', '/mcp?a=1'].map(form),
        `-X GET -H 'transfer-encoding: chunked' ${json(denied)}`,
        gzipped('denied.gz'),
      ],
      mcp_request_unreadable: [
        json(allowed.replace('"name"', '"name":"delete_page","name"')),
        json(allowed.replace('"arguments"', '"NAME":"delete_page","arguments"')),
        json(allowed.replace('"params"', '"paramſ":{"name":"delete_page"},"params"')),
        json(`[[${denied}]]`),
        json(`${allowed}\n${denied}`),
        json(denied.replace('"delete_page"', '["delete_page"]')),
        json(denied.replace('"tools/call"', '["tools/call"]')),
        gzipped('denied'),
        gzipped('cut.gz'),
      ],
    };
    await session.sh(`echo '${denied}' > denied; gzip -k denied; echo '${allowed}' | gzip > allowed.gz`);
    await session.sh('head -c 30 allowed.gz > cut.gz');
    for (const [code, list] of Object.entries(attempts)) {
      const each = list.map((args) => `-so /dev/null -w '%header{x-tollgate-refusal} ' ${args}`);
      const { stdout } = await session.sh(`curl ${each.join(' --next ')}`);
      expect(stdout.split(' ').slice(0, -1)).toEqual(list.map(() => code));
    }
    expect(host.requests).toEqual([]);

    await session.curl(`-H 'content-type: application/json; charset=utf-7' ${gzipped('allowed.gz')}`);
    await session.curl(`-d 'not JSON' https://mcp.example/upload`);
    expect(host.requests).toMatchObject([
      { body: `${allowed}\n`, headers: { 'content-type': 'application/json' } },
      { body: 'not JSON' },
    ]);
  });

  test('is missing from tools/list in JSON, a batch, an event stream and a resumed one, compressed or not', async () => {
    const list = (...names) =>
      JSON.stringify({ id: 1, result: { tools: names.map((name) => ({ name })), nextCursor: 'c' } });
    const [full, short] = [list('read_page', 'delete_page'), list('read_page')];
    const stream = `: hi\r\n\r\nid: 1\r\ndata: \r\n\r\nid: 2\r\ndata: ${full.replace(',', ',\r\ndata: ')}\r\n\r\n`;
    const cleanStream = `: hi\n\nid: 1\ndata: \n\nid: 2\ndata: ${short}\n\n`;
    const replies = {
      json: ['application/json', full, short],
      batch: ['application/json; charset=utf-8', `[{"id":2},${full}]`, `[{"id":2},${short}]`],
      stream: ['text/event-stream', stream, cleanStream],
    };
    const { session, keyOf } = await setUp({ permissions }, ({ url }, response) => {
      const [, , kind, encoding] = url.split('/');
      const [type, body] = replies[kind];
      response.writeHead(200, { 'content-type': type, 'content-encoding': encoding });
      for (const byte of encoding === 'gzip' ? gzipSync(body) : Buffer.from(body))
        response.write(Buffer.of(byte));
      response.end();
    });
    const expected = Object.values(replies).map(([, , clean]) => clean + clean);
    const urls = `'${DOCS.url}/{json,batch,stream}/{identity,gzip}'`;
    for (const how of [`--json '${JSON.stringify(rpc('tools/list'))}'`, "-H 'last-event-id: 0'"]) {
      expect((await session.sh(`curl -sS ${keyOf('docs')} ${how} ${urls}`)).stdout).toBe(expected.join(''));
    }
  });

  test("is denied on its own server alone, and another server's key does not get it through", async () => {
    const { post } = await setUp({
      mcp_servers: [DOCS, { ...DOCS, name: 'root', url: 'https://mcp.example/' }],
      permissions,
    });
    expect((await post('root', call('delete_page'))).status).toBe(200);
    expect((await post('root', call('delete_page'), DOCS.url)).refusal).toBe('mcp_tool_denied');
  });
});

test("an allow list shuts out the tools that it leaves out, and lifts none of the workbench's deny rules", async () => {
  const { post } = await setUp({
    tools: { composio: {} },
    permissions: {
      allow: ['mcp__docs__read_page', 'mcp__composio__COMPOSIO_REMOTE_BASH_TOOL', 'mcp__composio'],
    },
  });
  const calls = [
    ['docs', 'read_page'],
    ['docs', 'write_page'],
    ['composio', 'COMPOSIO_REMOTE_BASH_TOOL'],
    ['composio', 'COMPOSIO_REMOTE_WORKBENCH'],
  ];
  const replies = await Promise.all(calls.map(([server, tool]) => post(server, call(tool))));
  expect(replies.map(({ refusal }) => refusal)).toEqual([undefined, ...Array(3).fill('mcp_tool_denied')]);
});

test('a sandbox cannot park more large requests in the server than its allowance', async () => {
  const waiting = [];
  const host = await startHost('mcp.example', (_request, response) => waiting.push(response));
  const limits = { request_bytes: 12 * 2 ** 20, app_reply_bytes: 2 ** 20 };
  const tollgate = await startTollgate({ hosts: [host], config: { limits } });
  const session = await tollgate.newSession({ mcp_servers: [{ name: 'docs', url: DOCS.url }] });
  const post = `curl -s -o /dev/null -w '%{http_code}\\n' --json @large ${DOCS.url}`;
  const run = await session.start(`
    printf '{"method":"ping"%12000000s}' > large
    for n in 1 2 3; do ${post} & done; wait`);
  await session.untilSaid('429');
  await expect.poll(() => waiting).toHaveLength(2);
  for (const response of waiting) response.end();
  expect((await session.finished(run)).output).toBe('429\n200\n200');
});

test('keeps a silent stream alive through a long call, and passes versions and session ids untouched', async () => {
  const done = Promise.withResolvers();
  const { session, host, keyOf } = await setUp({}, async (_request, response) => {
    response
      .writeHead(200, { 'content-type': 'text/event-stream', 'mcp-session-id': 's1' })
      .write(': open\n\n');
    await done.promise;
    response.end(`data: {"id": 1, "result": "${REAL}"}\n\n`);
  });
  const body =
    '{ "id": 12345678901234567890, "method": "initialize", "params": {"protocolVersion": "2099-01-01"} }';
  const interval = vi.spyOn(globalThis, 'setInterval');
  onTestFinished(() => interval.mockRestore());
  const run = await session.start(
    `curl -sNi ${keyOf('docs')} -H 'mcp-protocol-version: 2099-01-01' --json '${body}' ${DOCS.url}`,
  );
  await session.untilSaid(': open');
  const [tick] = interval.mock.calls.find(([, ms]) => ms === 10_000);
  tick();
  await session.untilSaid(': keep-alive');
  done.resolve();
  expect((await session.finished(run)).output).toMatch(
    /mcp-session-id: s1.*: open\n\n: keep-alive\n\ndata: \{"id": 1, "result": "tgph_\w+"\}$/s,
  );
  expect(host.requests).toMatchObject([{ body, headers: { 'mcp-protocol-version': '2099-01-01' } }]);
});
