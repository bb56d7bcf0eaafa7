// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/clock.ts';
import { parseConfig } from '../../src/server/config.ts';
import { newUser } from '../support/cli.ts';
import { databaseOf } from '../support/database.ts';
import { REPO } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { manualClock, startTollgate, startWithGitHub, WITH_GITHUB } from '../support/server.ts';
import { startReceiver } from '../support/triggers.ts';

const WHO_AM_I = { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER' };

/** More events than one batch deletes. */
async function lengthen(tollgate, session) {
  await using db = await databaseOf(tollgate);
  const { last_event_seq } = await session.get();
  const events = Array.from({ length: 1100 }, (_, at) => ({
    session_id: session.id,
    seq: last_event_seq + 1 + at,
    type: 'message',
    data: '{"role":"assistant","text":"confidential"}',
    created_at: 0,
  }));
  await db.insertInto('events').values(events).execute();
  await db
    .updateTable('sessions')
    .set({ last_seq: events.at(-1).seq })
    .where('id', '=', session.id)
    .execute();
}

test('an old transcript is pruned once and says so, and live sessions, usage and the ledger stay', async () => {
  const settings = { clock: manualClock(), config: { retention: { transcript_days: 7 } } };
  const { tollgate } = await startWithGitHub(settings);
  const [old, recent, live] = await Promise.all(
    ['old', 'recent', 'live'].map((name) => tollgate.newSession({ ...WITH_GITHUB, name })),
  );
  await old.execute([WHO_AM_I, WHO_AM_I]);
  const run = await old.run('echo confidential; echo confidential >&2; exit 1');
  for (const session of [recent, live]) await session.run('echo kept');
  await lengthen(tollgate, old);
  await old.act('end');
  settings.clock.advance(DAY / 2);
  await recent.act('end');
  const books = (api) =>
    Promise.all(['/v1/usage/daily?days=30', '/v1/billing/transactions'].map((path) => api.get(path)));
  const [usage, ledger] = await books(tollgate);
  const before = await old.get();
  expect([usage.data.length, ledger.data.length]).not.toContain(0);

  // It prunes too, and has added up no usage yet.
  const replica = await startTollgate({ ...settings, dataDir: tollgate.dataDir });
  settings.clock.advance(6.5 * DAY);
  const runPath = `${old.path}/runs/${run.id}`;
  await expect.poll(() => replica.get(runPath)).toMatchObject({ prompt: '', output: null, status: 'failed' });

  const left = await old.events();
  expect(JSON.stringify([left, await replica.get(runPath)])).not.toContain('confidential');
  expect(left.filter(({ type }) => !['usage', 'session.status'].includes(type))).toMatchObject([
    { type: 'transcript.pruned', seq: before.last_event_seq + 1, data: { retention_days: 7 } },
  ]);
  expect(String(await replica.get(`${old.path}/events/stream?after=20`))).toContain('transcript.pruned');
  expect(await old.get()).toEqual({ ...before, last_event_seq: before.last_event_seq + 1 });
  expect(await books(replica)).toMatchObject([{ data: usage.data }, ledger]);
  for (const session of [recent, live]) await session.untilSaid('kept');

  const env = { TOLLGATE_URL: replica.url, TOLLGATE_API_KEY: replica.key };
  const { stdout } = await newUser({ env }).tollgate(['sessions', 'events', old.id]);
  expect(stdout).toContain('keeps transcripts for 7 days');
});

test('by default a transcript outlasts the records that are pruned', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock });
  const session = await tollgate.newSession();
  await session.run('curl -s https://closed.example; echo kept');
  await session.act('end');
  const audit = async () => (await tollgate.get(`${session.path}/egress`)).data;
  expect(await audit()).toHaveLength(1);
  clock.advance(3650 * DAY);
  await expect.poll(audit).toEqual([]);
  await tollgate.close();
  await (await startTollgate({ dataDir: tollgate.dataDir })).session(session.id).untilSaid('kept');
});

test('a closed approval goes when its time is up, and an open one stays', async () => {
  const clock = manualClock();
  const config = {
    retention: { approval_days: 1 },
    limits: { approval_wait_seconds: 0, approval_hours: 24 },
  };
  const { tollgate } = await startWithGitHub({ clock, config });
  const { execute } = await connectMcp(tollgate, { require_approval: { tags: ['createHint'] } });
  const ask = (title) => execute([{ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title } }]);
  const titles = async () => (await tollgate.get('/v1/approvals')).data.map((each) => each.arguments.title);
  await ask('old');
  clock.advance(1.5 * DAY);
  await ask('open');
  expect(await titles()).toEqual(['open', 'old']);
  clock.advance(0.5 * DAY);
  await expect.poll(titles).toEqual(['open']);
});

test('a delivery that is still being tried outlasts its retention', async () => {
  const clock = manualClock();
  const [working, down] = [await startReceiver(), await startReceiver('down.example')];
  down.status = 500;
  const config = { retention: { delivery_days: 0.5 } };
  const tollgate = await startTollgate({ clock, config, hosts: [working, down] });
  const webhooks = await Promise.all(
    [working, down].map(({ url }) => tollgate.post('/v1/webhooks', { url, events: ['run.started'] })),
  );
  const statuses = async () => {
    const lists = await Promise.all(webhooks.map(({ id }) => tollgate.get(`/v1/webhooks/${id}/deliveries`)));
    return lists.flatMap(({ data }) => data.map(({ status }) => status));
  };
  await (await tollgate.newSession()).run('true');
  await expect.poll(statuses).toEqual(['delivered', 'pending']);
  clock.advance(DAY);
  await expect.poll(statuses).toEqual(['pending']);
});

test.each([{ transcript_days: 0 }, { audit_days: -1 }, { trigger_days: 7 }])('%j is refused', (retention) => {
  expect(() => parseConfig({ retention })).toThrow(`retention.${Object.keys(retention)[0]} must be`);
});
