// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { REPO } from '../support/hosts.ts';
import { startWithGitHub } from '../support/server.ts';

test("a private repository's temporary tokens reach no program, by any kind of tool, in a reply of any size", async () => {
  let body = null;
  const { tollgate, account } = await startWithGitHub({
    beforeRelay: ({ url }, response) =>
      url.startsWith('/repos/') && response.setHeader('content-type', 'application/json').end(body),
  });
  const execute = async (route, request) =>
    (
      await tollgate.post(`/api/v3/tools/execute/${route}`, {
        connected_account_id: account.account_id,
        ...request,
      })
    ).data;
  const signed = { temp_clone_token: 'TEMPORARY', download_url: 'https://raw.test/a?token=TEMPORARY' };
  const clean = { download_url: 'https://raw.test/a' };

  for (const count of [1, 2000]) {
    const replyOf = (file) => ({ ...file, head: { repo: file }, files: Array(count).fill(file) });
    body = JSON.stringify(replyOf(signed));
    const results = await Promise.all([
      execute('GITHUB_GET_A_PULL_REQUEST', { arguments: { ...REPO, pull_number: 1 } }),
      execute('GITHUB_GET_DEPLOYMENT', { arguments: { ...REPO, deployment_id: 1 } }),
      execute('proxy', { method: 'GET', endpoint: '/repos/mona/shop' }),
    ]);
    expect(results).toEqual(Array(3).fill(replyOf(clean)));
  }
});
