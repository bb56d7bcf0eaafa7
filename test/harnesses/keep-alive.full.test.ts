import { expect, test } from 'vitest';
import { say, use } from '../support/anthropic-model.ts';
import { harnessSession } from '../support/harness-session.ts';

test("Claude Code's background command outlives its run, and the conversation goes on", async () => {
  const { model, session } = await harnessSession('claude-code', { keep_alive_minutes: 5 });
  const command = 'while echo beat; do touch /tmp/beat; sleep 0.1; done';
  model.willDo(
    () => [use('Bash', { command, run_in_background: true })],
    () => [say('It is serving.')],
    () => [say('Still here.')],
  );
  // A command starts the sandbox, so it must have what a run needs.
  await session.sh('true');
  expect(await session.run('Start it')).toMatchObject({ status: 'completed', output: 'It is serving.' });
  expect(await session.run('And now?')).toMatchObject({ status: 'completed' });
  expect(JSON.stringify(model.turns.at(-1).messages)).toContain('It is serving.');
  const beats = await session.sh('rm /tmp/beat; until [ -e /tmp/beat ]; do sleep 0.05; done', {
    timeout_seconds: 10,
  });
  expect(beats.exit_code).toBe(0);
  expect(await session.events('sandbox.started')).toHaveLength(1);
});

test('with no kept sandbox, a dev server does not hold the run open', async () => {
  const { model, session } = await harnessSession('claude-code');
  model.willDo(
    () => [use('Bash', { command: 'sleep 600', run_in_background: true })],
    () => [say('It is serving.')],
  );
  expect(await session.run('Start it')).toMatchObject({ status: 'completed', output: 'It is serving.' });
  expect(model.turns).toHaveLength(2);
});
