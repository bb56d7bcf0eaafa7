import { expect, test } from 'vitest';
import { newUser } from '../support/cli.ts';
import { REPO } from '../support/hosts.ts';
import { addPerson } from '../support/people.ts';
import { startWithGitHub } from '../support/server.ts';

test('tollgate calls says who wrote to a repository, follows, and exports text as text', async () => {
  const { tollgate, account } = await startWithGitHub();
  const ada = await addPerson(tollgate, 'ada', 'admin');
  const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  const run = (tool, body) => ada.call('POST', `/api/v3.1/tools/execute/${tool}`, body);
  const title = 'Hello\u009b2J\u202e';
  const write = { arguments: { ...REPO, title }, connected_account_id: account.account_id };
  const { log_id } = (await run('GITHUB_CREATE_AN_ISSUE', write)).body;

  const following = user.start(['calls', '--follow', '--json']);
  await following.untilPrinted(log_id);
  await run('GITHUB_CREATE_AN_ISSUE', { arguments: write.arguments, user_id: '=1+1\u001b[2J' });
  const [table, csv, one] = await Promise.all(
    [
      ['--target', `${REPO.owner}/${REPO.repo}`, '--since', '1h'],
      ['--csv', '--person', 'Ada@example.com', '--outcome', 'refused'],
      [log_id],
    ].map(async (args) => (await user.tollgate(['calls', ...args])).stdout),
  );
  expect(table).toMatch(
    /^TIME +PERSON +TOOL +TARGET +OUTCOME.*\nada@example.com +1 refused, 1 succeeded\n$/s,
  );
  expect(csv.trim().split('\n')).toEqual([
    expect.stringMatching(/^id,created_at,/),
    expect.stringContaining(String.raw`,"'=1+1\u{1b}[2J",`),
  ]);
  for (const text of [csv, one]) expect(text).toContain(String.raw`Hello\u009b2J\u202e`);

  await following.untilPrinted('refused');
  following.child.kill('SIGINT');
  const { code, stdout } = await following.done;
  const calls = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(calls).toMatchObject([{ outcome: 'succeeded', arguments: { title } }, { outcome: 'refused' }]);
  expect(code).toBe(0);
});
