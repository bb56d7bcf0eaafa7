import { DAY } from '../../src/base/clock.ts';
import { idAt } from '../../src/base/ids.ts';
import { insertCalls } from '../../src/engine/calls/statements.ts';
import { ENGINE } from '../support/api.ts';
import { randomFor } from '../support/random.ts';

const { fraction: random } = randomFor('calls');

export const DAYS = 30;
const CALLS_PER_SESSION = 50;
/** However many calls there are, this many have each rare value, so that both servers give pages of one size. */
export const RARE_CALLS = 20;

/** A number below `count`. Small ones come far more often, as a few tools and people make most calls. */
const skewed = (count) => Math.floor((count + 1) ** random()) - 1;

/** What the record has for a target's name is a keyed hash, so a real call must show it. */
async function digestOf(api, db, repo) {
  const body = { arguments: { owner: 'acme', repo, title: 'Hello' }, user_id: 'nobody' };
  const known = (await db.selectFrom('tool_call_targets').selectAll().execute()).map(({ digest }) => digest);
  await api.post(`${ENGINE}/tools/execute/GITHUB_CREATE_AN_ISSUE`, body).catch(() => {});
  const all = await db.selectFrom('tool_call_targets').selectAll().execute();
  return all.find(({ digest }) => !known.includes(digest)).digest;
}

/** Makes what calls name. The third person has a key. */
export async function prepare(api, db) {
  const people = [];
  for (let at = 0; at < 50; at++)
    people.push((await api.post('/v1/people', { email: `${at}@example.com`, role: 'member' })).id);
  const { key } = await api.post('/v1/api_keys', { name: 'member', kind: 'member', person_id: people[2] });
  const targets = { common: await digestOf(api, db, 'shop'), rare: await digestOf(api, db, 'rare') };
  const model = await db.selectFrom('tool_calls').selectAll().executeTakeFirstOrThrow();
  return { people, memberKey: key, targets, model };
}

/**
 * Stores `size` calls over 30 days, of 300 tools in 20 apps, by 50 people and 1,000 users.
 * Some common values never meet: the first two people never use the second app, the second tool is never
 * refused, and the third app is only read. They have no arguments, whose decryption would add the same to both sides.
 */
export async function seed(db, { people, targets, model }, size, now) {
  function callAt(n) {
    const isRare = n % Math.floor(size / RARE_CALLS) === 0;
    const isOfApi = random() < 0.3;
    const person = isRare ? 49 : skewed(49);
    const app = skewed(20);
    const toolkit = isRare ? 'rare' : `app${app === 1 && person < 2 ? 0 : app}`;
    const number = isRare ? 0 : skewed(15);
    const isWrite = isRare || (number % 3 === 0 && toolkit !== 'app2');
    const luck = random();
    const trouble = luck < 0.001 ? 'unknown' : luck < 0.02 && number !== 1 ? 'refused' : 'failed';
    const user = isRare ? 'rare' : isOfApi ? `user${skewed(1000)}` : 'workspace';
    const created_at = Math.floor(now - (1 - n / size) * DAYS * DAY);
    const row = {
      ...model,
      id: idAt('log', created_at, String(n).padStart(14, '0')),
      created_at,
      tool: `${toolkit}_tool${number}`,
      toolkit,
      is_write: Number(isWrite),
      account_id: `ca_${toolkit}_${user}`,
      person_id: isOfApi && !isRare ? null : people[person],
      user_id: user,
      session_id: isOfApi ? null : `ses_${Math.floor(n / CALLS_PER_SESSION)}`,
      session_owner_id: !isOfApi && random() < 0.02 ? people[skewed(49)] : null,
      sealed_arguments: null,
      sealed_targets: null,
      outcome: luck < 0.05 ? trouble : 'succeeded',
      duration_ms: 100,
    };
    const place = skewed(500);
    const digest = isRare
      ? targets.rare
      : toolkit === 'app0' && place < 3
        ? targets.common
        : `${toolkit}/${place}`;
    return { row, digests: isWrite ? [digest] : [] };
  }

  for (let from = 0; from < size; from += 5000) {
    const calls = Array.from({ length: Math.min(5000, size - from) }, (_, at) => callAt(from + at));
    await db.transaction().execute((trx) => insertCalls(trx, calls));
  }
}
