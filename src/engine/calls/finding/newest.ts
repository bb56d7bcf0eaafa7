// Every index orders calls by kind, and then by time. There are few kinds, so a search picks those that match and
// merges their newest calls. Its work depends on the size of the page and the number of kinds, not of calls.
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../../base/database/database.ts';
import { byIndexAlone } from './by-index.ts';
import { KIND_ID_LENGTH } from './filing.ts';
import { allOf, anyOf, hasTerms, matches, type Search, type Term } from './search.ts';

/** Each round reads this many times further into the kinds that may have more for the page. */
const DEEPER = 4;

/** The ids of the newest `count` calls that match, newest first. */
export async function newestCallIds(db: Database, search: Search, count: number): Promise<string[]> {
  // These come first, so that a call that is filed meanwhile is found twice and never missed.
  const unfiled = await db
    .selectFrom('tool_calls')
    .select('id')
    .where('batch', 'is', null)
    .where(matches(search))
    .orderBy('id', 'desc')
    .limit(count)
    .execute();
  let found = unfiled.map(({ id }) => id);
  /** Once the page is full, nothing older than its last call is of use. */
  const oldestOfUse = (): string => found[count - 1] ?? search.from;

  const { walks, terms } = planOf(search.terms);
  await byIndexAlone(db, async (reader) => {
    for (const walk of walks) {
      let kinds: RawBuilder<unknown> = possibleKinds({ ...search, terms });
      for (let depth = 1; ; depth = Math.min(depth * DEEPER, count)) {
        const calls = sql`${callsOfKind(walk, { ...search, terms, from: oldestOfUse() })} limit ${depth}`;
        const read = await readKinds(reader, kinds, calls, count);
        found = [...new Set([...found, ...read.flatMap(({ ids }) => ids)])].sort().reverse().slice(0, count);
        const open = read.filter(({ ids }) => ids.length === depth && ids.every((id) => id > oldestOfUse()));
        if (open.length === 0 || depth === count) break;
        kinds = sql`id in (${sql.join(open.map(({ id }) => id))})`;
      }
    }
  });
  return found;
}

/** Each walk is the terms that one index has. The other terms are checked call by call. */
function planOf([first, ...rest]: Term[][]): { walks: Term[][]; terms: Term[][] } {
  if (!first) return { walks: [[]], terms: [] };
  const [people = [], ...others] = rest;
  return first[0]?.column === 'digest' && people[0]?.column === 'person_id'
    ? { walks: people.map((person) => [...first, person]), terms: others }
    : { walks: first.map((term) => [term]), terms: rest };
}

/** A kind that some filter has no call of is skipped at once, however many calls the other filters find in it. */
function possibleKinds(search: Search): RawBuilder<unknown> {
  const hasAny = (term: Term): RawBuilder<unknown> =>
    sql`(${callsOfKind([term], { ...search, terms: [] })} limit 1) is not null`;
  return allOf([search.kind, ...search.terms.map((choices) => anyOf(choices.map(hasAny)))]);
}

/** What `calls` finds in each of `kinds`. Only the `count` kinds with the newest calls can have any on the page. */
async function readKinds(
  db: Database,
  kinds: RawBuilder<unknown>,
  calls: RawBuilder<unknown>,
  count: number,
): Promise<{ id: string; ids: string[] }[]> {
  const { rows } = await sql<{ id: string; ids: string }>`
    with found as materialized (
      select id, (select string_agg(id, ' ') from (${calls}) as newest) as ids
      from tool_call_kinds as kind where ${kinds}
    )
    select id, ids from found where ids is not null order by ids desc limit ${count}
  `.execute(db);
  return rows.map(({ id, ids }) => ({ id, ids: ids.split(' ') }));
}

/** A subquery for the ids of the calls of `kind`, newest first. It walks the index of `walk`. */
function callsOfKind(walk: Term[], { terms, from, before }: Search): RawBuilder<unknown> {
  const isOfTarget = walk[0]?.column === 'digest';
  const hasOthers =
    isOfTarget && terms.length > 0
      ? sql`(select 1 from tool_calls where id = call_id and ${hasTerms(terms)}) is not null`
      : hasTerms(terms);
  return sql`
    select substr(filed_as, ${sql.lit(KIND_ID_LENGTH + 1)}) as id
    from ${sql.table(isOfTarget ? 'tool_call_targets' : 'tool_calls')}
    where ${allOf(walk.map(({ column, value }) => sql`${sql.ref(column)} = ${value}`))}
      and filed_as >= kind.id || ${from} and filed_as < kind.id || ${before} and ${hasOthers}
    order by filed_as desc`;
}
