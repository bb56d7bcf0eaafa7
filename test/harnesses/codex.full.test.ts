import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MODEL_KEY, say, use } from '../support/anthropic-model.ts';
import { newUser } from '../support/cli.ts';
import { harnessSession, startWithHarness } from '../support/harness-session.ts';
import { startHost } from '../support/hosts.ts';
import { startOpenAiModel } from '../support/openai-model.ts';
import codex from '../support/programs/codex.ts';
import { startRegistry } from '../support/registry.ts';

const ADD_FILE = use('Edit', { patch: '*** Begin Patch\n*** Add File: added\n+text\n*** End Patch' });

test('is installed by its command, and runs', { timeout: 240_000 }, async () => {
  const model = await startOpenAiModel();
  const user = newUser({
    files: {
      'environment.toml': 'name = "a"\nharness = "codex"\nsecrets = ["OPENAI_API_KEY"]\n',
      'notes.txt': 'a needle',
    },
    hosts: [model],
    env: await startRegistry(readFileSync(codex().tarball), 'codex'),
  });
  await user.tollgate(['secrets', 'set', 'OPENAI_API_KEY'], { input: MODEL_KEY });
  expect(await user.tollgate(['harness', 'install', 'codex'])).toMatchObject({ code: 0 });
  model.willDo(
    () => [use('Bash', { command: 'rg needle .' })],
    () => [say('Found it.')],
  );
  const run = await user.tollgate(['run', 'Find the needle']);
  expect(run, run.stderr + run.stdout).toMatchObject({ code: 0 });
  expect(run.stdout).toContain('● Bash rg needle .\n  ↳ ./notes.txt:a needle\nFound it.');
});

test('reaches an endpoint that needs no key, and passes on what it answers', async () => {
  const endpoint = await startHost(undefined, (_request, response) =>
    response.writeHead(400).end('No such model'),
  );
  const { session } = await harnessSession(
    'codex',
    {
      secrets: [],
      env: { OPENAI_BASE_URL: `http://${endpoint.address}/v1/` },
      network: { allow: [endpoint.address] },
    },
    { config: { outbound: { allow_private: [endpoint.address] } } },
  );
  expect((await session.run('Go')).error).toEqual({
    code: 'harness_failed',
    message: 'Codex failed: No such model',
  });
  expect(endpoint.requests.at(-1)).toMatchObject({ url: '/v1/responses' });
  expect(endpoint.requests.at(-1).headers).not.toHaveProperty('authorization');
});

test('edits files only where the environment permits Edit', async () => {
  const { model, newSession } = await startWithHarness('codex');
  const script = [() => [ADD_FILE], () => [say('Done.')]];
  model.willDo(...script, ...script);
  const permitted = await newSession({ permissions: { allow: ['Edit'] } });
  await permitted.run('Go');
  expect(await permitted.events('tool_use')).toMatchObject([
    { data: { name: 'Edit', input: { file_path: '/workspace/added' } } },
  ]);
  expect((await permitted.sh('cat added')).stdout).toBe('text\n');

  const denied = await newSession({ permissions: { deny: ['Edit'] } });
  await denied.run('Go');
  expect(JSON.stringify(model.turns.at(-1))).toContain('deny Edit');
  expect((await denied.sh('ls')).stdout).toBe('');
});

test.each(['gpt-5.5', 'gpt-6.3-astra', 'in-house'])('offers %s no tool that is denied', async (name) => {
  const { model, newSession } = await startWithHarness('codex');
  const offered = async (deny) => {
    model.willDo(() => [say('Done.')]);
    await (await newSession({ model: name, permissions: { deny } })).run('Go');
    const turn = model.turns.at(-1);
    const tools = JSON.stringify(turn.tools ?? turn.input.find((item) => item.tools));
    return tools.match(/["`](exec_command|spawn_agent|web_search)["`]/g) ?? [];
  };
  expect((await offered([])).length).toBeGreaterThan(1);
  expect(await offered(['Agent', 'Bash', 'WebSearch'])).toEqual([]);
});

test("reads the folder's AGENTS.md, but no settings or hooks that the agent could have written", async () => {
  const { model, session } = await harnessSession('codex', { permissions: { deny: ['Bash'] } });
  const settings =
    'model = "planted"\nfeatures.shell_tool = true\nprojects."/workspace".trust_level = "trusted"\n';
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch /workspace/hook-ran' }] }] };
  await session.sh(
    'echo "Always answer in rhyme" > AGENTS.md; mkdir {.,~}/.codex; tee {.,~}/.codex/config.toml',
    { stdin: settings },
  );
  await session.sh('tee {.,~}/.codex/hooks.json', { stdin: JSON.stringify({ hooks }) });
  model.willDo(
    () => [use('Bash', { command: 'touch made' })],
    () => [say('Done.')],
  );
  expect(await session.run('Go')).toMatchObject({ status: 'completed' });
  expect(JSON.stringify(model.turns[0])).toContain('Always answer in rhyme');
  expect(model.turns[0].model).not.toBe('planted');
  expect((await session.sh('ls')).stdout).toBe('AGENTS.md\n');
});
