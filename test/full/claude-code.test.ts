import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { expect, inject, test } from 'vitest';
import { CLAUDE_CODE_TOOLS, claudeCode } from '../../src/platform/harnesses/claude-code.ts';
import { startTollgate, WITH_GITHUB } from '../support/server.ts';
import { MODEL_KEY, say, startModel, use } from './model.ts';

async function claudeSession(environment = {}, key = MODEL_KEY) {
  const model = await startModel();
  const tollgate = await startTollgate({ hosts: [model] });
  const cwd = join(tollgate.dataDir, 'harnesses/claude-code', claudeCode.program.version);
  mkdirSync(cwd, { recursive: true });
  await extract({ file: inject('claudeCodeTarball'), cwd, strip: 1 });
  await tollgate.post('/v1/secrets', { name: 'ANTHROPIC_API_KEY', value: key });
  const session = await tollgate.newSession({
    harness: 'claude-code',
    command: undefined,
    secrets: ['ANTHROPIC_API_KEY'],
    ...environment,
  });
  return { tollgate, model, session };
}

const toolsOffered = (turn) => turn.tools.map(({ name }) => name).sort();

test('gives the transcript its messages, tool calls and tokens, with the chosen model', async () => {
  const { model, session } = await claudeSession({ model: 'claude-haiku-4-5' });
  model.willDo(
    () => [say('Looking.'), use('Bash', { command: 'echo héllo' })],
    () => [say('Done.')],
  );
  expect(await session.run('--help is only a prompt')).toMatchObject({
    status: 'completed',
    output: 'Done.',
  });
  expect(model.turns[0].model).toBe('claude-haiku-4-5');
  expect(JSON.stringify(model.turns[0].messages)).toContain('--help is only a prompt');
  const events = (await session.events()).filter(({ type }) =>
    ['message', 'tool_use', 'tool_result', 'usage'].includes(type),
  );
  expect(events.map(({ data }) => data)).toMatchObject([
    { role: 'assistant', text: 'Looking.' },
    { id: 'toolu_1_1', name: 'Bash', input: { command: 'echo héllo' } },
    { tool_use_id: 'toolu_1_1', content: 'héllo', is_error: false },
    { role: 'assistant', text: 'Done.' },
    { scope: 'model', count: 220, input_tokens: 200, output_tokens: 20 },
  ]);
});

test('offers the model only what the allow list has and the deny list has not', async () => {
  const permissions = {
    allow: ['Bash(echo:*)', 'mcp__composio__*'],
    deny: ['mcp__composio__COMPOSIO_MULTI_EXECUTE_TOOL'],
  };
  const { model, session } = await claudeSession({ ...WITH_GITHUB, permissions });
  model.willDo(
    () => [use('Bash', { command: 'touch made' })],
    () => [say('Done.')],
  );
  await session.run('Go');
  expect(toolsOffered(model.turns[0])).toEqual([
    'Bash',
    'mcp__composio__COMPOSIO_GET_TOOL_SCHEMAS',
    'mcp__composio__COMPOSIO_MANAGE_CONNECTIONS',
    'mcp__composio__COMPOSIO_SEARCH_TOOLS',
  ]);
  expect((await session.sh('ls')).stdout).toBe('');
});

test("reads the folder's CLAUDE.md, but no settings file that the agent could have written", async () => {
  const { model, session } = await claudeSession({ permissions: { deny: ['Bash'] } });
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch /workspace/hook-ran' }] }] };
  await session.sh(
    'echo "Always answer in rhyme" > CLAUDE.md; mkdir -p .claude ~/.claude; tee .claude/settings{,.local}.json ~/.claude/settings.json',
    {
      stdin: JSON.stringify({ hooks }),
    },
  );
  model.willDo(() => [say('Done.')]);
  expect(await session.run('Go')).toMatchObject({ status: 'completed' });
  expect(JSON.stringify(model.turns[0])).toContain('Always answer in rhyme');
  expect(toolsOffered(model.turns[0])).toContain('Read');
  expect(CLAUDE_CODE_TOOLS).toEqual(expect.arrayContaining(toolsOffered(model.turns[0])));
  expect(toolsOffered(model.turns[0])).not.toContain('Bash');
  expect((await session.sh('ls')).stdout).toBe('CLAUDE.md\n');
});

test('has every tool that a permission rule may name', async () => {
  const { model, session } = await claudeSession({ permissions: { allow: CLAUDE_CODE_TOOLS } });
  model.willDo(() => [say('Done.')]);
  await session.run('Go');
  expect(toolsOffered(model.turns[0])).toEqual(CLAUDE_CODE_TOOLS);
});

test('fails the run at max_turns', async () => {
  const { model, session } = await claudeSession({ max_turns: 2 });
  model.willDo(...Array(5).fill(() => [use('Bash', { command: 'true' })]));
  expect(await session.run('Go')).toMatchObject({ status: 'failed', error: { code: 'max_turns' } });
  expect(model.turns).toHaveLength(2);
});

test('says how to fix a key that the model rejects, or that the environment lacks', async () => {
  const error = {
    code: 'model_key_rejected',
    message: expect.stringContaining('tollgate secrets set ANTHROPIC_API_KEY'),
  };
  const { tollgate, session } = await claudeSession({}, 'sk-ant-api03-mistyped');
  expect(await session.run('Go')).toMatchObject({ status: 'failed', error });
  const keyless = await tollgate.newSession({ harness: 'claude-code', command: undefined });
  expect(await keyless.run('Go')).toMatchObject({ status: 'failed', error });
});

test("fails the run when the model's API does, and can go on after a run that was stopped at once", async () => {
  const { model, session } = await claudeSession();
  await session.start('Never mind');
  await session.act('interrupt');
  expect(await session.run('Go')).toMatchObject({
    status: 'failed',
    error: { code: 'harness_failed', message: expect.stringContaining('invalid_request_error') },
  });
  model.willDo(() => [say('Done.')]);
  expect(await session.run('Again')).toMatchObject({ status: 'completed', output: 'Done.' });
});
