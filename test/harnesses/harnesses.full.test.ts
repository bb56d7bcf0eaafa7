import { describe, expect, test } from 'vitest';
import { say, use } from '../support/anthropic-model.ts';
import { harnessSession, MODEL_APIS, startWithHarness } from '../support/harness-session.ts';
import { GITHUB_TOKEN, REPO, startGitHub, startHost } from '../support/hosts.ts';
import { png, WAV } from '../support/pictures.ts';
import { startStreaming } from '../support/remote-mcp.ts';

const DOCS_KEY = 'the-real-key-of-the-docs-server';
const WITH_DOCS = { mcp_servers: [{ name: 'docs', url: 'https://docs.example/mcp', secret: 'DOCS_KEY' }] };

/** How each API other than Anthropic's carries a picture. */
const PICTURE_STARTS = {
  codex: '"image_url":"data:image/png;base64,',
  gemini: '"mimeType":"image/png","data":"',
};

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

// Every harness that talks to a model passes this suite, with its real program. Some take seconds to start, so each
// run shows several things. What they may do without Bash is in agent-setup and acp-setup.
describe.each([
  ['claude-code', { variable: 'ANTHROPIC_BASE_URL', path: '', header: 'x-api-key' }],
  ['codex', { variable: 'OPENAI_BASE_URL', path: '/v1', header: 'authorization' }],
  ['gemini', { variable: 'GOOGLE_GEMINI_BASE_URL', path: '', header: 'x-goog-api-key' }],
  ['opencode', { variable: 'ANTHROPIC_BASE_URL', path: '', header: 'x-api-key', provider: 'anthropic/' }],
])('%s', (harness, endpoint) => {
  const { keyName, start } = MODEL_APIS[harness];

  test('gives the transcript its messages, tool calls and tokens, and the model the tools that are not denied', async () => {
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
    const [github, docs] = await Promise.all([startGitHub(), startDocsServer()]);
    const { tollgate, model, newSession } = await startWithHarness(harness, { hosts: [github, docs, live] });
    await tollgate.post('/v1/toolkits', { slug: 'live', mcp_url: `${live.origin}/mcp` });
    await tollgate.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN });
    await tollgate.post('/v1/secrets', { name: 'DOCS_KEY', value: DOCS_KEY });
    const session = await newSession({
      ...WITH_DOCS,
      tools: { composio: { toolkits: ['github', 'live'] } },
      permissions: { deny: ['mcp__docs__delete_page'] },
    });
    const command = `echo "héllo $HOME" 'and \\ "all"'`;
    const execute = (tool) => () => [use('mcp__composio__COMPOSIO_MULTI_EXECUTE_TOOL', { tools: [tool] })];
    model.willDo(
      () => [say('Looking.'), use('Bash', { command })],
      bash('exit 3'),
      () => [use('mcp__docs__read_page', { page: 7 })],
      execute({ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'Filed' } }),
      () => [use('mcp__docs__delete_page', { page: 7 })],
      execute({ tool_slug: 'LIVE_CHART' }),
      done,
    );
    expect(await session.run('--help is only a prompt')).toMatchObject({
      status: 'completed',
      output: 'Done.',
    });
    expect(JSON.stringify(model.turns[0])).toContain('--help is only a prompt');
    const transcript = await transcriptOf(session);
    expect([...transcript.slice(0, 7), ...transcript.slice(-2)]).toMatchObject([
      { role: 'assistant', text: 'Looking.' },
      { id: expect.any(String), name: 'Bash', input: { command } },
      { tool_use_id: transcript[1].id, content: 'héllo /home/agent and \\ "all"', is_error: false },
      { name: 'Bash', input: { command: 'exit 3' } },
      { tool_use_id: transcript[3].id, is_error: true },
      { name: 'mcp__docs__read_page', input: { page: 7 } },
      { content: 'Page 7', is_error: false },
      { role: 'assistant', text: 'Done.' },
      { scope: 'model', count: 980, input_tokens: 700, cache_read_tokens: 210, output_tokens: 70 },
    ]);
    expect(transcript.filter(({ host }) => host)).toEqual([]);
    expect(await github.issues()).toMatchObject([{ title: 'Filed' }]);
    expect((await session.get()).tool_calls).toBe(2);
    expect(docs.calls).toEqual(['read_page']);

    // The model sees a tool's picture and text, and the transcript is spared the bytes.
    const seen = JSON.stringify(model.turns.at(-1));
    expect(seen).not.toContain(DOCS_KEY);
    expect(seen).toContain(`${PICTURE_STARTS[harness] ?? '"media_type":"image/png","data":"'}${picture}"`);
    expect(seen).toMatch(/Sales rose.*rows/);
    expect(JSON.stringify(transcript)).toContain('Sales rose');
    expect(JSON.stringify(transcript).length).toBeLessThan(10_000);
  });

  test('continues its conversation at another endpoint, and counts each token once, however each run ends', async () => {
    const { model, session } = await harnessSession(
      harness,
      {
        model: `${endpoint.provider ?? ''}in-house`,
        max_turns: 2,
        env: { [endpoint.variable]: `https://models.example/team${endpoint.path}` },
      },
      {
        model: await start('models.example', '/team'),
        secret: { bindings: [{ host: 'models.example', header: endpoint.header }] },
      },
    );
    async function expectTokensOf(turns) {
      const usage = { input_tokens: 100 * turns, cache_read_tokens: 30 * turns, output_tokens: 10 * turns };
      expect((await session.get()).usage).toMatchObject(usage);
    }
    await session.start('Never mind');
    await session.act('interrupt');

    model.willDo(bash('touch made'), () => new Promise(() => {}));
    await session.start('One');
    await expect.poll(() => model.turns).toHaveLength(2);
    await session.act('interrupt');
    await expectTokensOf(1);

    model.willDo(bash('true'), () => [say('The first answer.')]);
    expect(await session.run('Two')).toMatchObject({ status: 'completed', output: 'The first answer.' });
    await expectTokensOf(3);

    model.willDo(bash('true'), bash('true'));
    expect(await session.run('Three')).toMatchObject({ status: 'failed', error: { code: 'max_turns' } });
    expect(model.turns).toHaveLength(6);

    await session.act('pause');
    model.willDo(bash('true'));
    expect((await session.run('Four')).error).toEqual({
      code: 'harness_failed',
      message: expect.stringContaining('invalid_request_error'),
    });
    await expectTokensOf(6);
    expect(JSON.stringify(model.turns.at(-1))).toMatch(/touch made.*The first answer\./);
    expect(new Set(model.turns.map((turn) => turn.model))).toEqual(new Set(['in-house']));
    const answers = (await transcriptOf(session)).filter(({ text }) => text === 'The first answer.');
    expect(answers).toHaveLength(1);
    expect((await session.sh('ls')).stdout).toBe('made\n');
  });

  test('fails the run, with the cause, when an MCP server does not connect', async () => {
    const { tollgate, newSession } = await startWithHarness(harness, { hosts: [await startDocsServer()] });
    await tollgate.post('/v1/secrets', { name: 'DOCS_KEY', value: 'a-mistyped-key' });
    expect((await (await newSession(WITH_DOCS)).run('Go')).error).toEqual({
      code: 'mcp_server_failed',
      message: expect.stringMatching(/the MCP server "docs".* 401: Unknown key/),
    });
  });

  test('stops at the time limit', async () => {
    const { model, session } = await harnessSession(harness, { run_timeout_minutes: 0.01 });
    model.willDo(() => new Promise(() => {}));
    expect(await session.run('Go')).toMatchObject({ status: 'failed', error: { code: 'run_timeout' } });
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
