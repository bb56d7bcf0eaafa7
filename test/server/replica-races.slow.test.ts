// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { HOUR, SECOND } from '../../src/base/clock.ts';
import { storedBytes } from '../support/cli.ts';
import { GITHUB_TOKEN, REPO } from '../support/hosts.ts';
import { connectMcp, executeDirectly } from '../support/mcp.ts';
import { connectByOAuth, GET_PROFILE, startWithStrictProvider } from '../support/oauth.ts';
import { manualClock, startTollgate, startWithGitHub, WITH_GITHUB } from '../support/server.ts';
import { announceIssue, ISSUE_ADDED, newTrigger, openIssue } from '../support/triggers.ts';

const READ = { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO };

test('two servers on one database share one exact cap', async () => {
  const { tollgate, github } = await startWithGitHub();
  const second = await startTollgate({ dataDir: tollgate.dataDir, hosts: [github] });
  const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 7 });
  await Promise.all(
    Array.from({ length: 20 }, (_, call) =>
      executeDirectly(call % 2 ? tollgate : second, session, [READ, READ]),
    ),
  );
  expect(github.requests).toHaveLength(7);
  expect(await session.events('session.tool_call_cap_reached')).toHaveLength(1);
});

test('twenty calls on two servers refresh an expired token once', async () => {
  const clock = manualClock();
  const { tollgate, servers, grants } = await startWithStrictProvider({ clock, replicas: 2 });
  await connectByOAuth(tollgate);
  const { path } = await connectMcp(tollgate);
  for (const _expiry of [1, 2]) {
    clock.advance(HOUR);
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, at) => servers[at % 2].post(`${path}/execute`, GET_PROFILE)),
    );
    expect(replies.map(({ error }) => error)).toEqual(Array(20).fill(null));
  }
  expect(grants).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);
});

test("an app's event starts one run by webhook and by poll together, on two servers, with no credential in it", async () => {
  const clock = manualClock();
  const { tollgate, github, account } = await startWithGitHub({ clock });
  const inbound = await tollgate.post('/v1/inbound_webhooks', { account_id: account.account_id });
  await startTollgate({ dataDir: tollgate.dataDir, hosts: [github], clock });
  const trigger = await newTrigger(tollgate, {
    ...ISSUE_ADDED,
    trigger_config: { ...REPO, interval: 0.1 },
    prompt: 'Triage {{title}}',
  });
  const issue = await openIssue(github, { title: `Leaked ${GITHUB_TOKEN}` });
  const replies = await Promise.all([1, 2].map(() => announceIssue(tollgate, inbound, issue)));
  expect(replies.map(({ body }) => body.events).sort()).toEqual([0, 1]);

  await openIssue(github, { title: 'By poll alone' });
  github.requests.length = 0;
  clock.advance(6 * SECOND);
  const runs = await Promise.all((await trigger.until('completed', 'completed')).map(trigger.runOf));
  expect(runs.map(({ output }) => output.split('\n')[0])).toEqual([
    'Triage <event-data>"Leaked REDACTED"</event-data>',
    'Triage <event-data>"By poll alone"</event-data>',
  ]);
  expect(github.requests).toHaveLength(1);
  for (const secret of [GITHUB_TOKEN, inbound.secret])
    expect(storedBytes(tollgate.dataDir)).not.toContain(secret);
});
