import { expect, test } from 'vitest';
import { say, use } from '../support/anthropic-model.ts';
import { newUser } from '../support/cli.ts';
import { harnessSession } from '../support/harness-session.ts';
import { atTerminal } from '../support/pty.ts';
import { WITH_GITHUB } from '../support/server.ts';

async function startWithUser(harness) {
  const { tollgate, model, session } = await harnessSession(harness, WITH_GITHUB);
  const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  return { model, session, user };
}

test.each([
  ['claude-code', ['claude', '--allowedTools=mcp__composio', '-p']],
  ['codex', ['codex', 'exec', '--skip-git-repo-check']],
])(
  '%s, typed with no settings, reaches its model and its tools through the gate',
  async (harness, command) => {
    const { model, session, user } = await startWithUser(harness);
    model.willDo(
      () => [use('mcp__composio__COMPOSIO_SEARCH_TOOLS', { queries: [{ use_case: 'open an issue' }] })],
      (result) => [say(`Found ${/GITHUB_CREATE_AN_ISSUE/.exec(result)}`)],
    );
    expect(await user.tollgate(['exec', '-s', session.id, '--', ...command, 'Find a tool'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Found GITHUB_CREATE_AN_ISSUE'),
    });
  },
);

test.each([
  ['claude-code', 'claude'],
  ['codex', 'codex'],
])('the interface of %s opens in a shell, with no sign-in', async (harness, program) => {
  const { model, session, user } = await startWithUser(harness);
  // It also asks the model for a title.
  model.willDo(...Array(3).fill(() => [say('Answered-by-hand')]));
  const terminal = await atTerminal(user, `shell -s ${session.id} -- ${program} Hello`);
  if (harness === 'codex') {
    await terminal.until(/Open\s*restricted/);
    // Codex draws its question and then drops whatever was typed meanwhile, so one press can be lost.
    const pressing = setInterval(() => terminal.type('\r'), 250);
    await terminal.until(/Working|Answered-by-hand/).finally(() => clearInterval(pressing));
  }
  await terminal.until('Answered-by-hand');
});
