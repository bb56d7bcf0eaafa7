import { describe, expect, test } from 'vitest';
import { say, use } from '../support/anthropic-model.ts';
import { harnessSession, MODEL_APIS, startWithHarness } from '../support/harness-session.ts';
import { GITHUB_TOKEN, REPO, startGitHub, startHost } from '../support/hosts.ts';
import { png, WAV } from '../support/pictures.ts';
import { startStreaming } from '../support/remote-mcp.ts';
import { WITH_GITHUB } from '../support/server.ts';

const DOCS_KEY = 'the-real-key-of-the-docs-server';
const WITH_DOCS = { mcp_servers: [{ name: 'docs', url: 'https://docs.example/mcp', secret: 'DOCS_KEY' }] };

const done = () => [say('Done.')];
const bash = (command) => () => [use('Bash', { command })];

/** An MCP server with the tools `read_page` and `delete_page`. */
async function startDocsServer() {
  const calls = [];
  const host = await startHost('docs.example', ({ method, headers, body }, response) => {
    if (headers.authorization !== `Bearer ${DOCS_KEY}`) return response.writeHead(401).end('Unknown key');
    if (method !== 'POST') return response.writeHead(405).end();
    const { id, method: action, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    if (action === 'tools/call') calls.push(params.name);
    const result = {
      initialize: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'docs', version: '1' },
      },
      'tools/list': {
        tools: ['read_page', 'delete_page'].map((name) => ({ name, inputSchema: { type: 'object' } })),
      },
      'tools/call': { content: [{ type: 'text', text: `Page ${params?.arguments?.page}` }] },
    }[action];
    const outcome = result ? { result } : { error: { code: -32601, message: 'No such method' } };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
  });
  return { ...host, calls };
}

async function transcriptOf(session) {
  const kinds = ['message', 'tool_use', 'tool_result', 'usage', 'egress.refused'];
  const events = (await session.events()).filter(({ type, data }) => kinds.includes(type) && !data.expected);
  return events.map(({ data }) => data);
}

// Every harness that talks to a model passes this suite, with its real program.
describe.each([
  ['claude-code', { variable: 'ANTHROPIC_BASE_URL', path: '', header: 'x-api-key' }],
  ['codex', { variable: 'OPENAI_BASE_URL', path: '/v1', header: 'authorization' }],
  ['gemini', { variable: 'GOOGLE_GEMINI_BASE_URL', path: '', header: 'x-goog-api-key' }],
  ['opencode', { variable: 'ANTHROPIC_BASE_URL', path: '', header: 'x-api-key', provider: 'anthropic/' }],
])('%s', (harness, endpoint) => {
  const { keyName, start } = MODEL_APIS[harness];

  test('gives the transcript its messages, tool calls and tokens', async () => {
    const { model, session } = await harnessSession(harness);
    const command = `echo "héllo $HOME" 'and \\ "all"'`;
    model.willDo(() => [say('Looking.'), use('Bash', { command })], bash('exit 3'), done);
    expect(await session.run('--help is only a prompt')).toMatchObject({
      status: 'completed',
      output: 'Done.',
    });
    expect(JSON.stringify(model.turns[0])).toContain('--help is only a prompt');
    const transcript = await transcriptOf(session);
    expect(transcript).toMatchObject([
      { role: 'assistant', text: 'Looking.' },
      { id: expect.any(String), name: 'Bash', input: { command } },
      { tool_use_id: transcript[1].id, content: 'héllo /home/agent and \\ "all"', is_error: false },
      { name: 'Bash', input: { command: 'exit 3' } },
      { tool_use_id: transcript[3].id, is_error: true },
      { role: 'assistant', text: 'Done.' },
      { scope: 'model', count: 420, input_tokens: 300, cache_read_tokens: 90, output_tokens: 30 },
    ]);
  });

  test("shows the model a tool's picture and text, and keeps the bytes out of the transcript", async () => {
    const picture = png(300, 200);
    const content = [
      { type: 'text', text: 'Sales rose' },
      { type: 'image', data: picture, mimeType: 'image/png' },
      { type: 'image', data: png(1000, 1000), mimeType: 'image/png' },
      { type: 'audio', data: WAV, mimeType: 'audio/wav' },
      { type: 'resource_link', uri: 'https://live.test/report', name: 'Report' },
      {
        type: 'resource',
        resource: { uri: 'live://pdf', mimeType: 'application/pdf', blob: btoa('%PDF-1.4') },
      },
    ];
    const live = await startStreaming({ chart: () => ({ content, structuredContent: { rows: 3 } }) });
    const { tollgate, model, newSession } = await startWithHarness(harness, { hosts: [live] });
    await tollgate.post('/v1/toolkits', { slug: 'live', mcp_url: `${live.origin}/mcp` });
    const session = await newSession({ tools: { composio: { toolkits: ['live'] } } });
    const tools = [{ tool_slug: 'LIVE_CHART' }];
    model.willDo(() => [use('mcp__composio__COMPOSIO_MULTI_EXECUTE_TOOL', { tools })], done);
    expect(await session.run('Look')).toMatchObject({ status: 'completed' });
    const seen = JSON.stringify(model.turns[1]);
    expect(seen).toContain(
      harness === 'codex'
        ? `"image_url":"data:image/png;base64,${picture}"`
        : `"media_type":"image/png","data":"${picture}"`,
    );
    expect(seen).toMatch(/Sales rose.*rows/);
    const transcript = JSON.stringify(await transcriptOf(session));
    expect(transcript).toContain('Sales rose');
    expect(transcript.length).toBeLessThan(5000);
  });

  test('continues its conversation and counts each token once, whatever became of the runs before', async () => {
    const { model, session } = await harnessSession(harness);
    await session.start('Never mind');
    await session.act('interrupt');
    model.willDo(() => [say('The first answer.')], bash('true'));
    expect(await session.run('One')).toMatchObject({ status: 'completed' });
    expect(await session.run('Two')).toMatchObject({
      status: 'failed',
      error: { code: 'harness_failed', message: expect.stringContaining('invalid_request_error') },
    });
    await session.act('pause');
    model.willDo(done);
    expect(await session.run('Three')).toMatchObject({ status: 'completed', output: 'Done.' });
    expect(JSON.stringify(model.turns.at(-1))).toContain('The first answer.');
    expect((await session.get()).usage).toMatchObject({
      input_tokens: 300,
      cache_read_tokens: 90,
      output_tokens: 30,
    });
  });

  test("calls the built-in MCP server and the user's own, but no tool that is denied", async () => {
    const [github, docs] = await Promise.all([startGitHub(), startDocsServer()]);
    const { tollgate, model, newSession } = await startWithHarness(harness, { hosts: [github, docs] });
    await tollgate.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN });
    await tollgate.post('/v1/secrets', { name: 'DOCS_KEY', value: DOCS_KEY });
    const session = await newSession({
      ...WITH_GITHUB,
      ...WITH_DOCS,
      permissions: { deny: ['mcp__docs__delete_page'] },
    });
    const tools = [{ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'Filed' } }];
    model.willDo(
      () => [use('mcp__docs__read_page', { page: 7 })],
      () => [use('mcp__composio__COMPOSIO_MULTI_EXECUTE_TOOL', { tools })],
      () => [use('mcp__docs__delete_page', { page: 7 })],
      done,
    );
    expect(await session.run('Go')).toMatchObject({ status: 'completed' });
    expect((await transcriptOf(session)).slice(0, 2)).toMatchObject([
      { name: 'mcp__docs__read_page', input: { page: 7 } },
      { content: 'Page 7', is_error: false },
    ]);
    expect(await github.issues()).toMatchObject([{ title: 'Filed' }]);
    expect((await session.get()).tool_calls).toBe(1);
    expect(docs.calls).toEqual(['read_page']);
    expect(JSON.stringify(model.turns)).not.toContain(DOCS_KEY);
  });

  test('fails the run, with the cause, when an MCP server does not connect', async () => {
    const { tollgate, newSession } = await startWithHarness(harness, { hosts: [await startDocsServer()] });
    await tollgate.post('/v1/secrets', { name: 'DOCS_KEY', value: 'a-mistyped-key' });
    expect((await (await newSession(WITH_DOCS)).run('Go')).error).toEqual({
      code: 'mcp_server_failed',
      message: expect.stringMatching(/the MCP server "docs".* 401: Unknown key/),
    });
  });

  test.each([
    ['denies', { deny: ['Bash'] }],
    ['does not allow', { allow: ['Edit'] }],
  ])('runs no command where the environment %s Bash', async (_name, permissions) => {
    const { model, session } = await harnessSession(harness, { permissions });
    model.willDo(bash('touch made'), done);
    expect(await session.run('Go')).toMatchObject({ status: 'completed' });
    expect((await session.sh('ls')).stdout).toBe('');
  });

  test('uses another endpoint and model', async () => {
    const { model, session } = await harnessSession(
      harness,
      {
        model: `${endpoint.provider ?? ''}in-house`,
        env: { [endpoint.variable]: `https://models.example/team${endpoint.path}` },
      },
      {
        model: await start('models.example', '/team'),
        secret: { bindings: [{ host: 'models.example', header: endpoint.header }] },
      },
    );
    model.willDo(bash('touch made'), done);
    expect(await session.run('Go')).toMatchObject({ status: 'completed', output: 'Done.' });
    expect(model.turns.map((turn) => turn.model)).toEqual(['in-house', 'in-house']);
    expect((await session.sh('ls')).stdout).toBe('made\n');
  });

  test('fails a run that needs more than max_turns, and gives the next its own', async () => {
    const { model, session } = await harnessSession(harness, { max_turns: 2 });
    model.willDo(bash('true'), bash('true'), bash('true'), done);
    expect(await session.run('Go')).toMatchObject({ status: 'failed', error: { code: 'max_turns' } });
    expect(model.turns).toHaveLength(2);
    expect(await session.run('Go on')).toMatchObject({ status: 'completed' });
    expect((await session.get()).usage).toMatchObject({ input_tokens: 400, output_tokens: 40 });
  });

  test('stops at the time limit', async () => {
    const { model, session } = await harnessSession(harness, { run_timeout_minutes: 0.025 });
    model.willDo(() => new Promise(() => {}));
    expect(await session.run('Go')).toMatchObject({ status: 'failed', error: { code: 'run_timeout' } });
  });

  test('counts the tokens of a run that is interrupted, once', async () => {
    const { model, session } = await harnessSession(harness);
    model.willDo(bash('true'), () => new Promise(() => {}));
    await session.start('Go');
    await expect.poll(() => model.turns).toHaveLength(2);
    await session.act('interrupt');
    expect((await session.get()).usage).toMatchObject({
      input_tokens: 100,
      cache_read_tokens: 30,
      output_tokens: 10,
    });
    model.willDo(done);
    await session.run('Go on');
    expect((await session.get()).usage).toMatchObject({ input_tokens: 200, output_tokens: 20 });
  });

  test('says how to fix a key that the model rejects, or that the environment lacks', async () => {
    const error = {
      code: 'model_key_rejected',
      message: expect.stringContaining(`tollgate secrets set ${keyName}`),
    };
    const { session, newSession } = await harnessSession(
      harness,
      {},
      { secret: { value: 'sk-ant-api03-mistyped' } },
    );
    expect(await session.run('Go')).toMatchObject({ status: 'failed', error });
    expect(await (await newSession({ secrets: [] })).run('Go')).toMatchObject({ status: 'failed', error });
  });
});
