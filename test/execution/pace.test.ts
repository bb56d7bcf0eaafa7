import { expect, test } from 'vitest';
import { callScript } from '../support/api.ts';
import { REPO } from '../support/hosts.ts';
import { startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const opening = (title) => ({ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title } });
const READ = { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO };

test("a batch's writes go in order beside its reads, and stop uncharged at the app's limit", async () => {
  const bothReads = Promise.withResolvers();
  const sent = [];
  let reads = 0;
  const { tollgate } = await startWithGitHub({
    async beforeRelay({ method, url, body }, response) {
      if (url === '/user') return;
      if (method === 'GET' && ++reads === 2) bothReads.resolve();
      if (method === 'POST') sent.push(JSON.parse(body).title);
      // Nothing is answered until both reads have come, so neither can have waited for another call.
      await bothReads.promise;
      if (method === 'POST' && sent.length === 3) response.writeHead(403, { 'retry-after': 120 }).end('{}');
    },
  });
  const session = await tollgate.newSession(WITH_GITHUB);
  const { data } = await session.execute([...['a', 'b', 'c', 'd', 'e'].map(opening), READ, READ]);

  expect(sent).toEqual(['a', 'b', 'c']);
  const codes = [undefined, undefined, 'app_error', 'rate_limited', 'rate_limited', undefined, undefined];
  expect(data.results.map(({ error_code }) => error_code)).toEqual(codes);
  expect(data.results[2].error).toContain('Try again in 120 seconds.');
  expect(data.results[3].error).toMatch(/was not sent.*Try again in 1\d\d seconds/);
  expect((await session.get()).tool_calls).toBe(5);
});

/** GitHub answers no write until `released` resolves. */
async function startHoldingWrites() {
  const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const started = await startWithGitHub({
    async beforeRelay({ method }) {
      if (method !== 'POST') return;
      arrived.resolve();
      await released.promise;
    },
  });
  return { ...started, arrived, released };
}

test('a write that waits for its turn is not sent once its account is gone', async () => {
  const { tollgate, github, account, arrived, released } = await startHoldingWrites();
  const session = await tollgate.newSession(WITH_GITHUB);
  const batch = session.execute([opening('a'), opening('b')]);
  await arrived.promise;
  await tollgate.delete(`/api/v3/connected_accounts/${account.account_id}`);
  released.resolve();
  expect((await batch).data.error_count).toBe(1);
  expect(await github.issues()).toMatchObject([{ title: 'a' }]);
});

test('the rest of a batch is not sent once its run is stopped', async () => {
  const { tollgate, github, arrived, released } = await startHoldingWrites();
  const script = callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: ['a', 'b', 'c'].map(opening) });
  const session = await tollgate.newSession({ ...WITH_GITHUB, command: ['node', '-e', script] });
  const run = await session.start('Go');
  await arrived.promise;
  await session.act('interrupt');
  await session.finished(run);
  released.resolve();
  // It takes its turn behind the others.
  await (await tollgate.newSession({ ...WITH_GITHUB, name: 'other' })).execute([opening('z')]);
  expect((await github.issues()).map(({ title }) => title).sort()).toEqual(['a', 'z']);
  expect((await session.get()).tool_calls).toBe(1);
});
