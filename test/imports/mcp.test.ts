import { describe, expect, test } from 'vitest';
import { connect, runTool, toolsOf } from '../support/imports.ts';
import { startNotes, startScripted } from '../support/remote-mcp.ts';
import { startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const TOKEN = 'the-token-of-the-notes';
const tool = (name, rest) => ({ name, inputSchema: { type: 'object' }, ...rest });
const said = (text) => ({ content: [{ type: 'text', text }] });
const ONE_TOOL = { 'tools/list': () => ({ tools: [tool('ping')] }), 'tools/call': () => said('pong') };

async function importFrom(server, options, hosts = []) {
  const tollgate = await startTollgate({ hosts: [server, ...hosts] });
  const again = (more) => tollgate.call('POST', '/v1/toolkits', { mcp_url: server.url, ...options, ...more });
  return { tollgate, again, imported: (await again()).body };
}

test("a server's tools get slugs, tags and schemas, and their arguments are checked", async () => {
  const notes = await startNotes();
  const { tollgate, imported } = await importFrom(notes);
  expect(imported).toMatchObject({
    slug: 'notes',
    name: 'Notes',
    status: 'ready',
    auth_schemes: ['NO_AUTH'],
  });
  expect(await toolsOf(tollgate, 'notes')).toMatchObject({
    NOTES_GET_NOTE: {
      tags: ['readOnlyHint', 'idempotentHint'],
      input_parameters: { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] },
      output_parameters: { properties: { data: { properties: { title: { type: 'string' } } } } },
    },
    NOTES_ADD_NOTE: { tags: ['createHint', 'updateHint', 'openWorldHint'] },
    NOTES_TIDY: { tags: ['createHint', 'updateHint', 'destructiveHint', 'openWorldHint'] },
  });

  notes.requests.length = 0;
  expect((await runTool(tollgate, 'NOTES_GET_NOTE', { id: 'one' })).error).toBe('id must be a whole number.');
  expect((await runTool(tollgate, 'NOTES_TIDY', { all: true })).error).toContain('all is not a known key');
  expect(notes.requests).toEqual([]);
  expect((await runTool(tollgate, 'NOTES_GET_NOTE', { id: 7, region: 'eu' })).data).toEqual({
    title: 'Note 7',
  });
  expect(notes.requests.at(-1).headers['mcp-param-region']).toBe('eu');
  expect((await runTool(tollgate, 'NOTES_TIDY')).data).toEqual({ text: 'Done' });
  expect(await runTool(tollgate, 'NOTES_GET_NOTE', { id: 404 })).toMatchObject({
    successful: false,
    error: 'Notes reported a failure: No such note',
  });
  expect(notes.requests.map(({ headers }) => headers['mcp-method'])).toEqual([
    'server/discover',
    ...Array(3).fill('tools/call'),
  ]);
});

test('each server is spoken to in the version that it negotiated', async () => {
  const [notes, old] = [await startNotes(), await startScripted(ONE_TOOL)];
  const { tollgate } = await importFrom(notes, {}, [old]);
  await tollgate.post('/v1/toolkits', { mcp_url: old.url });
  await Promise.all([runTool(tollgate, 'NOTES_TIDY'), runTool(tollgate, 'OLD_PING')]);
  const versionOf = ({ requests }) =>
    requests.find(({ body }) => body.includes('tools/call')).headers['mcp-protocol-version'];
  expect([versionOf(notes), versionOf(old)]).toEqual(['2026-07-28', '2025-03-26']);
});

describe('the list of tools', () => {
  test('is read to its last page, and a cursor that repeats ends it with a note', async () => {
    const next = { start: 'b', b: 'c' };
    const old = await startScripted({
      'tools/list': ({ cursor = 'start' }) => ({ tools: [tool(cursor)], nextCursor: next[cursor] }),
    });
    const { tollgate, imported, again } = await importFrom(old);
    expect(imported.notes).toEqual([]);
    expect(Object.keys(await toolsOf(tollgate, 'old'))).toEqual(['OLD_START', 'OLD_B', 'OLD_C']);
    next.c = 'c';
    expect((await again()).body).toMatchObject({
      tools_count: 3,
      notes: [expect.stringContaining('cursor')],
    });
    expect(old.sessions.size).toBe(0);
  });

  test('survives awkward tools, and reports those that it skips', async () => {
    const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' } } };
    const union = {
      oneOf: [
        { properties: { 'filter[id]': { type: 'string' } }, required: ['filter[id]'] },
        { properties: { tree: { $ref: '#/$defs/node' } }, required: ['tree'] },
      ],
      $defs: { node },
    };
    const tools = [
      tool('find', { inputSchema: union, outputSchema: {} }),
      ...['get_user', 'getUser', 'very '.repeat(40), '検索'].map((name) => tool(name)),
      tool('text', { inputSchema: { type: 'string' } }),
      tool('slow', { execution: { taskSupport: 'required' } }),
      null,
    ];
    const old = await startScripted({
      'tools/list': () => ({ tools }),
      'tools/call': (params) => said(JSON.stringify(params.arguments)),
    });
    const { tollgate, imported } = await importFrom(old);
    expect(imported.skipped.map(({ operation }) => operation)).toEqual(['text', 'slow', 'Tool 8']);
    const listed = await toolsOf(tollgate, 'old');
    expect(Object.keys(listed)).toEqual(Array(5).fill(expect.stringMatching(/^OLD_[A-Z\d_]{1,45}$/)));
    expect(Object.keys(listed.OLD_FIND.input_parameters.properties)).toEqual(['filter_id', 'tree']);
    expect(JSON.stringify(listed)).not.toMatch(/\$ref|oneOf/);
    expect((await runTool(tollgate, 'OLD_FIND', { filter_id: 'a' })).data.text).toBe('{"filter[id]":"a"}');
    expect((await runTool(tollgate, 'OLD_FIND', { filter_id: 'a', tree: {} })).error).toContain('exclude');
  });

  test('of something that is no MCP server is an error that says so', async () => {
    const page = await startNotes('www.test', (_request, response) => response.end('<html>'));
    expect((await importFrom(page, { slug: 'page' })).imported.error.message).toContain('streamable HTTP');
  });
});

test('a server that cannot be reached is not said to have changed anything', async () => {
  const down = await startNotes(undefined, (_request, response) => response.writeHead(200).destroy());
  expect((await importFrom(down)).imported.error).toMatchObject({
    code: 'upstream_unreachable',
    message: expect.not.stringContaining('change'),
  });
});

describe('sessions', () => {
  test("an account's is kept, and opened again once when the server forgets it", async () => {
    const answers = { ...ONE_TOOL };
    const old = await startScripted(answers);
    const { tollgate } = await importFrom(old, { auth: 'bearer' });
    await connect(tollgate, 'old', TOKEN);
    await runTool(tollgate, 'OLD_PING');
    old.methods();
    await runTool(tollgate, 'OLD_PING');
    expect(old.methods()).toEqual(['tools/call']);

    const recovery = ['tools/call', 'initialize', 'notifications/initialized', 'tools/call'];
    old.sessions.clear();
    expect((await runTool(tollgate, 'OLD_PING')).data).toEqual({ text: 'pong' });
    expect(old.methods()).toEqual(recovery);
    answers['tools/call'] = () => 404;
    expect((await runTool(tollgate, 'OLD_PING')).error).toContain('answered 404');
    expect(old.methods()).toEqual(recovery);
  });

  test('are never shared between accounts, or between calls that have none', async () => {
    const old = await startScripted({
      ...ONE_TOOL,
      'tools/call': (_params, headers) => said(`${headers['mcp-session-id']} ${headers.authorization}`),
    });
    const { tollgate, again } = await importFrom(old);
    const twice = async (accounts) => {
      const run = (connected_account_id) =>
        tollgate.post('/api/v3.1/tools/execute/OLD_PING', { connected_account_id });
      return (await Promise.all(accounts.map(run))).map(({ data }) => data.text);
    };
    expect(new Set([...(await twice([undefined])), ...(await twice([undefined, undefined]))]).size).toBe(3);
    expect(old.sessions.size).toBe(0);

    await again({ auth: 'bearer' });
    const ids = [];
    for (const token of [TOKEN, 'another-token'])
      ids.push((await connect(tollgate, 'old', token)).account_id);
    const first = await twice(ids);
    expect(first).toEqual(Array(2).fill(expect.stringMatching(/^s\d+ Bearer REDACTED$/)));
    expect(first[0]).not.toBe(first[1]);
    expect(await twice(ids)).toEqual(first);

    // A server may remember whose session it is, and the new token may be someone else's.
    const { redirect_url } = await tollgate.post(`/api/v3.1/connected_accounts/${ids[0]}/refresh`, {});
    const visitor = newVisitor();
    await visitor.submit(await visitor.open(redirect_url), { 'field.token': 'a-third-token', insist: 'on' });
    const [renewed, other] = await twice(ids);
    expect([renewed === first[0], other]).toEqual([false, first[1]]);
  });
});

test('a server that wants a key is imported in two steps, and the key goes to no other', async () => {
  const gate = ({ headers, url }, response) =>
    url === '/mcp' && headers['x-key'] !== TOKEN && response.writeHead(401).end();
  const [notes, other] = [await startNotes(undefined, gate), await startNotes('other.test', gate)];
  const { tollgate, imported, again } = await importFrom(notes, { slug: 'notes' }, [other]);
  expect(imported).toMatchObject({ status: 'needs_account', tools_count: 0, auth_schemes: ['BEARER_TOKEN'] });

  const header = { auth: 'header', key_name: 'X-Key' };
  await again(header);
  await connect(tollgate, 'notes', 'mistyped');
  expect((await again(header)).body.error.code).toBe('token_rejected');
  await connect(tollgate, 'notes', TOKEN);
  expect((await again(header)).body).toMatchObject({ status: 'ready', tools_count: 3 });
  expect((await runTool(tollgate, 'NOTES_TIDY')).successful).toBe(true);

  expect((await again({ ...header, mcp_url: other.url })).body.error.code).toBe('in_use');
  expect(JSON.stringify(other.requests)).not.toContain(TOKEN);
});

describe("a server's OAuth metadata", () => {
  const ORIGIN = 'https://mcp.notes.test';
  function serve(resource, provider) {
    const documents = {
      '/.well-known/oauth-protected-resource/mcp': {
        resource: `${ORIGIN}/mcp`,
        authorization_servers: [ORIGIN],
        ...resource,
      },
      '/.well-known/oauth-authorization-server': {
        issuer: ORIGIN,
        authorization_endpoint: `${ORIGIN}/authorize`,
        token_endpoint: `${ORIGIN}/token`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        ...provider,
      },
    };
    return startNotes(undefined, ({ url }, response) =>
      response.writeHead(documents[url] ? 200 : 401).end(JSON.stringify(documents[url])),
    );
  }

  test.each([
    [{ resource: 'https://bank.test/' }, {}, 'meant for another address'],
    [{}, { issuer: 'https://bank.test' }, 'another issuer'],
    [{}, { code_challenge_methods_supported: ['plain'] }, 'PKCE'],
    [{}, { token_endpoint: 'http://mcp.notes.test/token' }, 'not HTTPS'],
  ])('is refused with %j %j', async (resource, provider, problem) => {
    expect((await importFrom(await serve(resource, provider))).imported.error.message).toContain(problem);
  });

  test("with no registration asks for an app of the admin's own, and takes it", async () => {
    const { tollgate, imported, again } = await importFrom(await serve());
    expect(imported.notes).toEqual([expect.stringContaining(`${tollgate.url}/connect/notes/callback`)]);
    for (const _ of [1, 2]) expect((await again({ client_id: 'mine' })).body.notes).toEqual([]);
    expect((await tollgate.get('/api/v3.1/auth_configs')).items).toMatchObject([{ auth_scheme: 'OAUTH2' }]);
  });
});
