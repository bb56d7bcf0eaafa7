import { ColumnNode, type RawBuilder, ReferenceNode, type SelectQueryBuilder, sql, TableNode } from 'kysely';
import { invalidField } from '../errors.ts';
import { LATEST_FORMAT } from './migrate.ts';
import { type Table, tablesOf } from './schema.ts';

/** The most text that a page loads. A row that is larger has a page to itself. */
export const PAGE_BYTES = 4 * 2 ** 20;

/** A row's values in the columns of an order. It marks a place in a list even after that row is deleted. */
export type Key = (string | number)[];

export interface Order {
  /** Together, the columns must be unique. */
  columns: string[];
  direction: 'asc' | 'desc';
  /** Sorts without an index, so that SQLite chooses its index by the query's filter. For a filter that finds few rows. */
  avoidsIndex?: boolean;
}

export interface Rows<Row> {
  rows: Row[];
  hasMore: boolean;
}

type Measured = Record<string, string | number>;

let tables: Promise<Table[]> | undefined;

/**
 * The rows that follow `after`, up to `limit` rows and `PAGE_BYTES`. Their sizes are asked for first, which both
 * databases answer without reading the text. `query` selects from one table, and has no order of its own.
 */
export async function readPage<Tables, Name extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Name, Row>,
  order: Order,
  { limit, after }: { limit: number; after?: Key | undefined },
): Promise<Rows<Row>> {
  const { table, texts } = await shapeOf(query);
  if (after && !isKeyIn(table, order, after)) throw invalidField('cursor', 'is from another list or order.');
  const terms = order.columns
    .map(sql.ref)
    .map((ref) => (order.avoidsIndex ? sql`coalesce(${ref}, ${ref})` : ref));
  const compare = (operator: string, key: Key): RawBuilder<boolean> =>
    sql`(${sql.join(terms)}) ${sql.raw(operator)} (${sql.join(key)})`;
  const [later, earlier] = order.direction === 'asc' ? ['>', '<'] : ['<', '>'];
  const ordered = terms.reduce((rows, term) => rows.orderBy(term, order.direction), query).limit(limit + 1);

  const sizes = texts.map((column) => sql`coalesce(octet_length(${sql.ref(column)}), 0)`);
  const ahead = (await (after ? ordered.where(compare(later, after)) : ordered)
    .clearSelect()
    .select(order.columns.map((column) => sql.ref(column).as(column)))
    .select(sql.join([sql`0`, ...sizes], sql` + `).as('row_bytes'))
    .execute()) as Measured[];
  const fitting = within(PAGE_BYTES, ahead.slice(0, limit), (row) => Number(row.row_bytes));
  const [first, last] = [fitting[0], fitting.at(-1)];
  if (!first || !last) return { rows: [], hasMore: false };

  const rows = (await ordered
    .where(compare(`${later}=`, keyOf(first, order)))
    .where(compare(`${earlier}=`, keyOf(last, order)))
    .execute()) as Row[];
  // The rows were all deleted between the two queries, and a client cannot go on from an empty page.
  if (rows.length === 0) return readPage(query, order, { limit, after });
  return { rows: rows.slice(0, limit), hasMore: ahead.length > fitting.length || rows.length > limit };
}

export function keyOf(row: unknown, { columns }: Order): Key {
  return columns.map((column) => Object(row)[column]);
}

/** The leading items that fit in `bytes`, and always the first. At most one more item is read from `items`. */
export function within<Item>(bytes: number, items: Iterable<Item>, sizeOf: (item: Item) => number): Item[] {
  const fitting: Item[] = [];
  let left = bytes;
  for (const item of items) {
    left -= sizeOf(item);
    if (left < 0 && fitting.length > 0) break;
    fitting.push(item);
  }
  return fitting;
}

/** The table that a query reads, and the text columns that it selects. */
async function shapeOf<Tables, Name extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Name, Row>,
): Promise<{ table: Table; texts: string[] }> {
  const { from, selections = [] } = query.toOperationNode();
  const source = from?.froms[0];
  const name = source && TableNode.is(source) && source.table.identifier.name;
  tables ??= tablesOf(LATEST_FORMAT);
  const table = (await tables).find((each) => each.name === name);
  if (!table) throw new Error('A page must be read from one table');
  const texts = selections.flatMap(({ selection }) => {
    const node = ReferenceNode.is(selection) ? selection.column : selection;
    if (node.kind === 'SelectAllNode') return table.texts;
    return ColumnNode.is(node) ? table.texts.filter((text) => text === node.column.name) : [];
  });
  return { table, texts };
}

function isKeyIn({ texts }: Table, { columns }: Order, key: Key): boolean {
  return (
    key.length === columns.length &&
    columns.every((column, at) => texts.includes(column) === (typeof key[at] === 'string'))
  );
}
