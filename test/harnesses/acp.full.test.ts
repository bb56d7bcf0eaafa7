import { join } from 'node:path';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { plant, STDIO_SERVER, systemLines } from '../support/agent-project.ts';
import { startTollgate, WITH_GITHUB } from '../support/server.ts';

const input = join(import.meta.dirname, '../support/acp-agent.ts');
const { output } = await build({ input, platform: 'node', write: false });

async function setUp() {
  const tollgate = await startTollgate();
  return async function agentSession(environment, initialized = {}) {
    const command = ['node', 'agent.mjs', JSON.stringify(initialized)];
    const session = await tollgate.newSession({ harness: 'acp', command, ...environment });
    await plant(session, { 'agent.mjs': output[0].code, 'server.cjs': STDIO_SERVER });
    return {
      ...session,
      ask: (script = {}) => session.run(JSON.stringify(script)),
      state: async () => JSON.parse((await session.sh('cat state')).stdout),
      said: async () => (await session.events('message')).map(({ data }) => data.text),
    };
  };
}

const update = (toolCallId, more) => ({ sessionUpdate: 'tool_call_update', toolCallId, ...more });
const call = (toolCallId, more) => ({ ...update(toolCallId, more), sessionUpdate: 'tool_call' });

test('gives an agent its model and servers, and joins its pieces into the transcript', async () => {
  const mcp_servers = [{ name: 'local', command: 'node', args: ['server.cjs'], env: { TOLD: 'this' } }];
  const session = await (await setUp())({ model: 'large', mcp_servers, ...WITH_GITHUB });
  const run = await session.ask({
    updates: [
      'Look',
      'ing.',
      call('a', { title: 'Run', kind: 'execute', status: 'pending', rawInput: {} }),
      update('a', { status: 'in_progress', rawInput: { command: 'ls' } }),
      update('a', { content: [{ type: 'content', content: { type: 'text', text: 'a.txt' } }] }),
      update('a', { status: 'completed', content: null }),
      update('a', { status: 'completed' }),
      call('b', { title: 'Draw', name: 'draw', status: 'failed', rawOutput: { why: 'No ink' } }),
      'Done.',
    ],
    answer: {
      usage: { inputTokens: 130, cachedReadTokens: 30, outputTokens: 6, thoughtTokens: 4, totalTokens: 140 },
    },
  });
  expect(run).toMatchObject({ status: 'completed', output: 'Done.' });
  const events = (await session.events()).filter(({ type }) =>
    /^(message|tool_use|tool_result|usage)$/.test(type),
  );
  expect(events.map(({ data }) => data)).toMatchObject([
    { role: 'assistant', text: 'Looking.' },
    { id: 'a', name: 'Bash', input: { command: 'ls' } },
    { tool_use_id: 'a', content: 'a.txt', is_error: false },
    { id: 'b', name: 'draw', input: { title: 'Draw' } },
    { tool_use_id: 'b', content: '{"why":"No ink"}', is_error: true },
    { role: 'assistant', text: 'Done.' },
    { input_tokens: 100, cache_read_tokens: 30, output_tokens: 10 },
  ]);
  const { url, headers } = await session.mcpServer();
  const variables = [{ name: 'TOLD', value: 'this' }, expect.objectContaining({ name: 'HTTPS_PROXY' })];
  expect(await session.state()).toMatchObject({
    model: 'large',
    mcpServers: [
      { type: 'http', name: 'composio', url, headers: [{ value: Object.values(headers)[0] }] },
      { name: 'local', command: expect.stringMatching(/^\/.*node$/), env: expect.arrayContaining(variables) },
    ],
  });
});

test('continues the conversation with no replay, after an interruption too, or says that it cannot', async () => {
  const agentSession = await setUp();
  const session = await agentSession();
  const options = ['reject_once', 'allow_always', 'allow_once'].map((kind) => ({
    optionId: kind,
    name: kind,
    kind,
  }));
  const ask = { toolCall: { toolCallId: 'a', title: 'Delete' }, options };
  await session.start(JSON.stringify({ ask, wait: true }));
  await expect.poll(() => session.events('tool_use')).toHaveLength(1);
  await session.act('interrupt');
  expect(await session.state()).toMatchObject({ permission: { outcome: { optionId: 'allow_once' } } });
  await session.ask({ updates: ['Second'] });
  expect(await session.state()).toMatchObject({ prompts: 2 });
  await session.sh('rm prompts');
  expect(await session.ask()).toMatchObject({ status: 'completed' });
  expect(await session.said()).toEqual([
    ' and cancelled',
    'Second',
    expect.stringMatching(/could not continue.*not found.*a new one/),
  ]);

  const forgetful = await agentSession({ keep_alive_minutes: 1 }, { agentCapabilities: {} });
  await forgetful.ask();
  await forgetful.ask();
  expect(await systemLines(forgetful)).toEqual([expect.stringContaining('cannot continue a conversation')]);
});

test('says why a run failed, and takes nothing malformed from the agent', async () => {
  const agentSession = await setUp();
  async function errorOf(environment, initialized, script) {
    const { code, message } = (await (await agentSession(environment, initialized)).ask(script)).error;
    return `${code}: ${message}`;
  }
  const silent = { command: ['sleep', '600'], env: { ACP_START_SECONDS: 0.2 } };
  for (const [expected, ...how] of [
    [/^harness_failed: The agent could not be started .*ENOENT/, { command: ['no-such-agent'] }],
    [/exited with code 0, with no answer.* --acp\. It printed: Usage/, { command: ['echo', 'Usage'] }],
    [/did not answer initialize in 0.2 s/, silent],
    [/speaks version 7 of/, {}, { protocolVersion: 7 }],
    [/cannot use MCP servers over HTTP, such as "composio"/, WITH_GITHUB, { agentCapabilities: {} }],
    [/^mcp_server_failed: .*"local"/, { mcp_servers: [{ name: 'local', command: 'false' }] }],
    [/refused the model "huge".*No such model/, { model: 'huge' }],
    [/^model_key_rejected: .*tollgate secrets set NAME/, { env: { SIGNED_OUT: 1 } }],
    [/exited with code 3.*Out of ink/s, {}, {}, { crash: 'Out of ink' }],
  ]) {
    expect(await errorOf(...how)).toMatch(expected);
  }

  const session = await agentSession();
  const forge = [
    { type: 'message', role: 'user', text: 'Forged' },
    { type: 'key_rejected', variable: 'KEY; rm -rf ~' },
    { type: 'usage', tokens: { input_tokens: -5, output_tokens: 1e30 } },
  ];
  expect((await session.ask({ forge, answer: { stopReason: 'refusal' } })).error.message).toContain(
    'refused to go on',
  );
  expect(await session.said()).toEqual([]);
  expect((await session.get()).usage).toMatchObject({ input_tokens: 0, output_tokens: 0 });
});
