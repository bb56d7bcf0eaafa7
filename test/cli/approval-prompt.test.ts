import { expect, test } from 'vitest';
import { callScript } from '../support/api.ts';
import { newUser } from '../support/cli.ts';
import { REPO } from '../support/hosts.ts';
import { atTerminal } from '../support/pty.ts';
import { startWithGitHub } from '../support/server.ts';

const DOWN = '\u001b[B';
const APPROVE = `${DOWN}\r`;

test('keys typed ahead, or twice, decide no call that was not yet shown', async () => {
  const { tollgate, github } = await startWithGitHub({
    // The keys come again while the first call is being sent.
    beforeRelay: ({ method }) => method === 'POST' && terminal.type(APPROVE),
  });
  const filing = (title) =>
    callScript('COMPOSIO_MULTI_EXECUTE_TOOL', {
      tools: [{ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: `${title}\u3164` } }],
    });
  const files = {
    'one.js': filing('one'),
    'two.js': filing('two'),
    'environment.toml': `name = "asks"\nharness = "command"\ncommand = ["sh", "-c", "node one.js; node two.js"]
      [tools.composio]\ntoolkits = ["github"]\nrequire_approval.tags = ["createHint"]`,
  };
  const user = newUser({ files, env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  const terminal = await atTerminal(user, 'run Go');

  terminal.type(APPROVE);
  await terminal.until(/"title": "\w+\\u3164".*Let it run\?/s);
  terminal.type(APPROVE);
  await terminal.until(/"title": .*"title": .*Let it run\?/s);
  terminal.type(`${DOWN}${DOWN}\r`);
  expect(await terminal.done).toBe(0);
  const { data } = await tollgate.get('/v1/approvals');
  expect(data.map(({ status }) => status).sort()).toEqual(['approved', 'denied']);
  expect(await github.issues()).toHaveLength(1);
});
