// Every index orders calls by kind, and then by time. There are few kinds, so a search picks those that match and
// merges their newest calls. Its work depends on the size of the page and the number of kinds, not of calls.
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../../base/database/database.ts';
import { byIndexAlone } from './by-index.ts';
import { KIND_ID_LENGTH } from './filing.ts';
import { allOf, anyOf, hasTerms, matches, type Search, type Term } from './search.ts';

/** The ids of the newest `count` calls that match. */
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
  const found = new Set(unfiled.map(({ id }) => id));

  const [leading = [undefined], ...others] = search.terms;
  await byIndexAlone(db, async (reader) => {
    for (const term of leading)
      for (const id of await newestFiled(reader, term, { ...search, terms: others }, count)) found.add(id);
  });
  return [...found].sort().reverse().slice(0, count);
}

/** At least the newest `count` filed calls that have `term` and match `search`, in no order. */
async function newestFiled(
  db: Database,
  term: Term | undefined,
  search: Search,
  count: number,
): Promise<string[]> {
  // A kind that some filter has no call of is skipped at once, however many calls the other filters find in it.
  const hasAny = (each: Term): RawBuilder<unknown> =>
    sql`(${callsOfKind(each, { ...search, terms: [] })} limit 1) is not null`;
  const isPossible = allOf(search.terms.map((choices) => anyOf(choices.map(hasAny))));

  const calls = callsOfKind(term, search);
  const { rows: kinds } = await sql<{ id: string; newest: string; oldest_needed: string | null }>`
    with heads as materialized (
      select id, (${calls} limit 1) as newest from tool_call_kinds as kind where ${search.kind} and ${isPossible}
    )
    select id, newest, (${calls} limit 1 offset ${count - 1}) as oldest_needed
    from (select * from heads where newest is not null order by newest desc limit ${count}) as kind
  `.execute(db);
  if (kinds.length === 0) return [];

  // Each of these has `count` calls at or above it, so nothing older is on the page.
  const floors = [
    kinds.length === count && kinds.map(({ newest }) => newest).sort()[0],
    ...kinds.map((kind) => kind.oldest_needed),
  ];
  const from = floors.reduce<string>((highest, id) => (id && id > highest ? id : highest), search.from);
  const { rows } = await sql<{ ids: string }>`
    select (
      select string_agg(id, ' ') from (${callsOfKind(term, { ...search, from })} limit ${count}) as newest
    ) as ids
    from tool_call_kinds as kind where id in (${sql.join(kinds.filter(({ newest }) => newest >= from).map(({ id }) => id))})
  `.execute(db);
  return rows.flatMap(({ ids }) => ids?.split(' ') ?? []);
}

/** A subquery for the ids of the calls of `kind`, newest first. It walks the index of `term`. */
function callsOfKind(term: Term | undefined, { terms, from, before }: Search): RawBuilder<unknown> {
  const isOfTarget = term?.column === 'digest';
  const hasOthers =
    isOfTarget && terms.length > 0
      ? sql`(select 1 from tool_calls where id = call_id and ${hasTerms(terms)}) is not null`
      : hasTerms(terms);
  return sql`
    select substr(filed_as, ${sql.lit(KIND_ID_LENGTH + 1)}) as id
    from ${sql.table(isOfTarget ? 'tool_call_targets' : 'tool_calls')}
    where ${term ? sql`${sql.ref(term.column)} = ${term.value}` : sql`true`}
      and filed_as >= kind.id || ${from} and filed_as < kind.id || ${before} and ${hasOthers}
    order by filed_as desc`;
}
