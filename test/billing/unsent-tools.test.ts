// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { databaseOf } from '../support/database.ts';
import { REPO } from '../support/hosts.ts';
import { startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const WRITE = { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'Hello' } };
const READ = { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO };

test('a tool that finds no connection is not charged, and one whose reply is lost is', async () => {
  const { tollgate, github } = await startWithGitHub({
    beforeRelay: ({ method }, response) =>
      method === 'POST' ? response.destroy() : response.setHeader('connection', 'close'),
  });
  const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 3 });
  expect((await session.execute([WRITE])).data.results[0].error).toContain('may or may not');

  github.server.close().closeAllConnections();
  const { data } = await session.execute([WRITE, READ]);
  const refused = { error: expect.stringMatching(/ECONNREFUSED.*can reach it\.$/) };
  expect(data.results).toMatchObject([refused, refused]);
  expect(await session.get()).toMatchObject({ status: 'idle', tool_calls: 1 });
  const usd = (await tollgate.get(`${session.path}/usage`)).tool_calls_usd;
  expect((await tollgate.get('/v1/usage/daily')).data).toMatchObject([
    { tool_calls: 1, tool_calls_usd: usd },
  ]);
});

test('an endless loop of unsent tools reaches the cap', async () => {
  const { tollgate, github } = await startWithGitHub();
  const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 3 });
  await using db = await databaseOf(tollgate);
  await db.updateTable('sessions').set({ tool_calls_taken_back: 9999 }).execute();
  github.server.close().closeAllConnections();

  await session.execute([READ, READ]);
  expect(await session.get()).toMatchObject({ status: 'idle', tool_calls: 1 });
  await session.execute([READ, READ]);
  await expect.poll(session.get).toMatchObject({ failure_code: 'tool_call_cap', tool_calls: 3 });
});
