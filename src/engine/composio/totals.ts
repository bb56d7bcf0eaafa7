import type { SelectQueryBuilder } from 'kysely';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../../base/clock.ts';

const LARGE = 1000;

/** By the query, whose values name the workspace. */
const largeTotals = new LRUCache<string, number>({ max: 1000, ttl: 10 * SECOND });

/** How many rows `query` finds. Counting reads them all, so a large total is reused for a few seconds. */
export async function totalOf<Tables, Table extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Table, Row>,
): Promise<number> {
  const counting = query
    .clearSelect()
    .clearOrderBy()
    .select(({ fn }) => fn.countAll().as('total'));
  const { sql, parameters } = counting.compile();
  const key = JSON.stringify([sql, parameters]);
  const known = largeTotals.get(key);
  if (known !== undefined) return known;
  const { total } = (await counting.executeTakeFirstOrThrow()) as { total: number };
  if (total >= LARGE) largeTotals.set(key, total);
  return total;
}
