import { expect, test } from 'vitest';
import { newUser } from '../support/cli.ts';
import { atTerminal } from '../support/pty.ts';
import { WITH_GITHUB } from '../support/server.ts';
import { harnessSession } from './harness-session.ts';
import { say, use } from './model.ts';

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

test("Claude Code's own interface opens in a shell, with no sign-in", async () => {
  const { model, session, user } = await startWithUser('claude-code');
  // It also asks the model for a title.
  model.willDo(...Array(3).fill(() => [say('Answered-by-hand')]));
  // The one question that is left to the user.
  const trusted = { projects: { '/workspace': { hasTrustDialogAccepted: true } } };
  await session.sh('cat > ~/.claude.json', { stdin: JSON.stringify(trusted) });
  const terminal = await atTerminal(user, `shell -s ${session.id} -- claude Hello`);
  await terminal.until('Answered-by-hand');
});
