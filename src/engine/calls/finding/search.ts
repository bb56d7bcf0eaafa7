import { type RawBuilder, sql } from 'kysely';
import { idAt } from '../../../base/ids.ts';
import type { Parts } from '../../../base/parts.ts';
import { type Caller, memberIdOf } from '../../../tenancy/keys.ts';
import { idsOfPerson } from '../../../tenancy/people/people.ts';
import type { CallFilters } from '../wire.ts';

type Condition = RawBuilder<boolean>;

/** A value of an indexed column. `digest` is in `tool_call_targets`, and the others are in `tool_calls`. */
export interface Term {
  column: 'session_id' | 'digest' | 'person_id' | 'session_owner_id' | 'account_id' | 'user_id';
  value: string;
}

/** Which calls are wanted. */
export interface Search {
  /** On the columns that a call shares with its kind, so it serves for both tables. */
  kind: Condition;
  /** A call must match one term of each list. The list that usually finds the fewest comes first. */
  terms: Term[][];
  /** Ids are at least `from`, and less than `before`. */
  from: string;
  before: string;
}

/** Sorts after every id. */
export const AFTER_ALL = '~';

export async function searchFor(
  { db, callRecord }: Parts<'db' | 'callRecord'>,
  caller: Caller,
  { toolkit, tool, outcome, is_write, has_unknown_target, since, until, ...filters }: CallFilters,
): Promise<Search> {
  const { workspaceId } = caller;
  const { target, person_email } = filters;
  const one = (column: Term['column'], value: string | undefined): Term[] =>
    value === undefined ? [] : [{ column, value }];
  const memberId = memberIdOf(caller);
  const terms = [
    one('session_id', filters.session_id),
    one('digest', target && (await callRecord.targetDigests.of(workspaceId, target))),
    one('person_id', filters.person_id),
    person_email
      ? (await idsOfPerson(db, workspaceId, person_email)).flatMap((id) => one('person_id', id))
      : [],
    [...one('person_id', memberId), ...one('session_owner_id', memberId)],
    one('account_id', filters.account_id),
    one('user_id', filters.user_id),
  ];
  const kind = [
    sql`workspace_id = ${workspaceId}`,
    toolkit && sql`lower(toolkit) = lower(${toolkit})`,
    tool && sql`lower(tool) = lower(${tool})`,
    outcome && sql`outcome = ${outcome}`,
    is_write !== undefined && sql`is_write = ${Number(is_write)}`,
    has_unknown_target !== undefined && sql`has_unknown_target = ${Number(has_unknown_target)}`,
  ];
  return {
    kind: allOf(kind.filter((condition) => !!condition)),
    terms: terms.filter(({ length }) => length > 0),
    from: since ? firstIdAt(since) : '',
    before: until ? firstIdAt(until) : AFTER_ALL,
  };
}

/** A call's id begins with its time. Ids keep their length, and so their order, until the year 6000. */
function firstIdAt(time: string): string {
  return idAt('log', Math.min(Math.max(Date.parse(time), 0), Date.UTC(6000)), '');
}

/** The whole search as a condition on `tool_calls`, for a query that has few rows to look at. */
export function matches({ kind, terms, from, before }: Search): Condition {
  return allOf([
    kind,
    hasTerms(terms),
    sql`${unindexed('id')} >= ${from} and ${unindexed('id')} < ${before}`,
  ]);
}

/** A condition on `tool_calls`. */
export function hasTerms(terms: Term[][]): Condition {
  const has = ({ column, value }: Term): Condition =>
    column === 'digest'
      ? sql`(select 1 from tool_call_targets where digest = ${value} and call_id = tool_calls.id) is not null`
      : sql`${unindexed(column)} = ${value}`;
  return allOf(terms.map((choices) => anyOf(choices.map(has))));
}

/** Keeps the database from choosing this column's index over the one that the query is written for. */
function unindexed(column: string): RawBuilder<string> {
  return sql`coalesce(${sql.ref(`tool_calls.${column}`)}, '')`;
}

export function allOf(conditions: RawBuilder<unknown>[]): Condition {
  return sql`(${sql.join([sql`true`, ...conditions], sql` and `)})`;
}

export function anyOf(conditions: RawBuilder<unknown>[]): Condition {
  return sql`(${sql.join(conditions, sql` or `)})`;
}
