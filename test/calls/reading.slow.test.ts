// Runs on PostgreSQL too.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, isoTime, MINUTE } from '../../src/base/clock.ts';
import { idAt } from '../../src/base/ids.ts';
import { fileEndedCalls } from '../../src/engine/calls/finding/filing.ts';
import { insertCalls, updateOutcomes } from '../../src/engine/calls/statements.ts';
import { databaseOf } from '../support/database.ts';
import { REPO } from '../support/hosts.ts';
import { addPerson } from '../support/people.ts';
import { manualClock, startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const SHOP = `${REPO.owner}/${REPO.repo}`;
const idsOf = ({ data }) => data.map(({ id }) => id);

async function everyPage(api, query) {
  const ids = [];
  for (let page = { has_more: true }; page.has_more; ids.push(...idsOf(page)))
    page = await api.get(`/v1/tool_calls?${query}${ids.length > 0 ? `&after=${ids.at(-1)}` : ''}`);
  return ids;
}

test('lists, follows and counts calls, for an admin and for members, before and after they are filed', async () => {
  const clock = manualClock();
  const { tollgate, account } = await startWithGitHub({ clock });
  const [ada, bob] = [await addPerson(tollgate, 'ada'), await addPerson(tollgate, 'bob', 'admin')];
  const { id: environment_id } = await tollgate.post('/v1/environments', {
    ...{ name: 'shop', harness: 'command', command: ['sh'] },
    ...WITH_GITHUB,
  });
  const session = await ada.post('/v1/sessions', { environment_id });
  const args = { ...REPO, title: 'Hello' };
  await bob.session(session.id).execute([{ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: args }]);
  const direct = await bob.post('/api/v3.1/tools/execute/GITHUB_GET_A_REPOSITORY', {
    arguments: REPO,
    connected_account_id: account.account_id,
  });

  const {
    data: [write],
  } = await tollgate.get(`/v1/tool_calls?target=${SHOP.toUpperCase()}&toolkit=GitHub`);
  expect(write).toMatchObject({
    ...{ tool: 'GITHUB_CREATE_AN_ISSUE', outcome: 'succeeded', via: 'sandbox', arguments: args },
    ...{ person_email: bob.email, session_id: session.id, targets: [{ kind: 'repositories', name: SHOP }] },
  });
  expect(await ada.get(`/v1/tool_calls/${write.id}`)).toEqual(write);
  expect((await ada.call('GET', `/v1/tool_calls/${direct.log_id}`)).status).toBe(404);
  const nobody = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'ci', kind: 'member' })).key);
  expect((await nobody.call('GET', '/v1/tool_calls')).status).toBe(403);
  const other = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
  expect((await other.call('GET', `/v1/tool_calls/${write.id}`)).status).toBe(404);
  expect((await tollgate.call('GET', '/v1/tool_calls?person_email=eve@example.com')).status).toBe(404);
  expect(await tollgate.get('/v1/usage/daily')).toMatchObject({
    data: [
      { environment: '', toolkit: 'github', tool_calls: 1, tool_calls_usd: 0 },
      { environment: 'shop', toolkit: 'github', tool_calls: 1, tool_calls_usd: 0.0005 },
    ],
    people: [{ person_email: bob.email, tool_calls: 2 }],
  });

  // As from a replica whose commits come late: these are older than the calls above.
  await using db = await databaseOf(tollgate);
  const real = await db.selectFrom('tool_calls').selectAll().orderBy('id', 'desc').execute();
  const { digest } = await db.selectFrom('tool_call_targets').selectAll().executeTakeFirstOrThrow();
  const choices = {
    tool: fc.constantFrom('A', 'B', 'C'),
    outcome: fc.constantFrom('succeeded', 'refused', 'unknown'),
    person_id: fc.constantFrom(ada.id, bob.id),
    user_id: fc.constantFrom('u1', 'u2'),
    account_id: fc.constantFrom('ca_1', 'ca_2'),
    session_id: fc.constantFrom(session.id),
    target: fc.constantFrom(SHOP),
  };
  const facts = fc.record(choices, { requiredKeys: ['tool', 'outcome'] });
  const made = Array.from(await fc.sample(facts, { seed: 19, numRuns: 150 }), (chosen, at) => ({
    ...real[0],
    ...{ person_id: null, session_id: null, sealed_arguments: null, created_at: clock.now() - at - 1 },
    ...chosen,
    id: idAt('log', clock.now() - at - 1, 'late'),
    session_owner_id: chosen.session_id ? ada.id : null,
    duration_ms: chosen.outcome === 'succeeded' ? 1 : null,
  }));
  await db.transaction().execute((trx) =>
    insertCalls(
      trx,
      made.map((row) => ({ row, digests: row.target ? [digest] : [] })),
    ),
  );
  const all = [real[0], { ...real[1], target: SHOP }, ...made];
  const [since, until] = [clock.now() - 120, clock.now() - 10];

  async function checkSearches(seed) {
    const search = fc.record(
      { ...choices, isMember: fc.boolean(), isTimed: fc.boolean() },
      { requiredKeys: [] },
    );
    const halves = await fc.sample(fc.tuple(search, fc.subarray(Object.keys(choices))), {
      seed,
      numRuns: 20,
    });
    for (const [{ isMember, isTimed, ...chosen }, names] of halves) {
      const filters = Object.entries(chosen).filter(([name]) => names.includes(name));
      const expected = all
        .filter((call) => filters.every(([name, value]) => call[name] === value))
        .filter((call) => !isMember || [call.person_id, call.session_owner_id].includes(ada.id))
        .filter(({ created_at }) => !isTimed || (created_at >= since && created_at < until));
      const limit = Math.ceil((expected.length + 1) / 3);
      const times = isTimed ? { since: isoTime(since), until: isoTime(until) } : {};
      const query = new URLSearchParams({ ...Object.fromEntries(filters), ...times, limit });
      expect(await everyPage(isMember ? ada : tollgate, query), String(query)).toEqual(
        idsOf({ data: expected }),
      );
    }
  }
  await checkSearches(1);

  let position = '0';
  const fed = [];
  async function readFeed() {
    await fileEndedCalls({ db, clock });
    for (let page = { has_more: true }; page.has_more; position = page.position) {
      page = await tollgate.get(`/v1/tool_calls/feed?limit=40&position=${position}`);
      fed.push(...page.data);
    }
    return idsOf({ data: fed }).sort();
  }
  clock.advance(2 * MINUTE);
  expect(await readFeed()).toEqual(idsOf({ data: all }).sort());
  await checkSearches(2);
  expect([await everyPage(other, ''), idsOf(await other.get('/v1/tool_calls/feed?position=0'))]).toEqual([
    [],
    [],
  ]);

  // One that was given up on ends after all. It is fed again, and counted only once.
  const slow = made.find(({ outcome }) => outcome === 'unknown');
  await updateOutcomes(db, [{ id: slow.id, outcome: 'failed', code: 'app_error', duration_ms: 1 }]);
  expect(await readFeed()).toHaveLength(all.length + 1);
  expect(fed.at(-1)).toMatchObject({ id: slow.id, outcome: 'failed' });
  expect(await everyPage(tollgate, 'outcome=failed')).toEqual([slow.id]);

  // So it is if that empties the newest batch, and the clock has not moved on.
  await updateOutcomes(db, [{ id: slow.id, outcome: 'succeeded', code: null, duration_ms: 1 }]);
  expect(await readFeed()).toHaveLength(all.length + 2);

  // A feed that finds nothing stops after a while, and loses nothing by that.
  const many = Array.from({ length: 1600 }, (_, at) => ({
    row: {
      ...made[0],
      id: `log_z${1e4 + at}`,
      person_id: null,
      outcome: 'refused',
      tool: at < 1599 ? 'D' : 'E',
    },
    digests: [],
  }));
  await db.transaction().execute((trx) => insertCalls(trx, many));
  await fileEndedCalls({ db, clock });
  const part = await tollgate.get('/v1/tool_calls/feed?tool=E&position=0');
  expect(part).toMatchObject({ data: [], has_more: true });
  expect(await tollgate.get(`/v1/tool_calls/feed?tool=E&position=${part.position}`)).toMatchObject({
    data: [{ tool: 'E' }],
    has_more: false,
  });

  await db.deleteFrom('tool_calls').execute();
  clock.advance(DAY);
  const { people } = await tollgate.get('/v1/usage/daily');
  const sent = all.filter(({ person_id, outcome }) => person_id && outcome !== 'refused');
  expect(people.reduce((sum, { tool_calls }) => sum + tool_calls, 0)).toBe(sent.length);
});
