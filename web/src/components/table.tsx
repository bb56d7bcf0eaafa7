import type { ReactNode } from 'react';
import { idOf } from '../../../src/client/transport.ts';
import type { LoadingList } from '../queries.ts';
import { Loaded } from './states.tsx';

interface TableProps<Item> {
  label: string;
  /** From a column's heading to its cell. A Person column is left out if it would be empty. */
  columns: Record<string, (item: Item) => ReactNode>;
  /** The headings of the columns that hold amounts. */
  amounts?: string[];
  actions?(item: Item): ReactNode;
}

export function Table<Item extends object>({
  label,
  items,
  columns: all,
  amounts,
  actions,
}: TableProps<Item> & { items: Item[] }): ReactNode {
  const { Person: personOf, ...others } = all;
  const columns = personOf && items.some(personOf) ? all : others;
  const classOf = (heading: string): string | undefined =>
    amounts?.includes(heading) ? 'amount' : undefined;
  return (
    <table className="card" aria-label={label}>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} className={classOf(heading)}>
              {heading}
            </th>
          ))}
          {actions && (
            <th>
              <span className="unseen">Actions</span>
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {items.map((item) => (
          <tr key={idOf(item)}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading} data-heading={heading} className={classOf(heading)}>
                {cell(item)}
              </td>
            ))}
            {actions && (
              <td className="actions">
                <div className="row">{actions(item)}</div>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface PagedProps<Item> {
  list: LoadingList<Item>;
  empty: ReactNode;
}

/** A list with its loading, error and empty states, and a way to its next page. */
export function Paged<Item>({
  list,
  empty,
  children,
}: PagedProps<Item> & { children(items: Item[]): ReactNode }): ReactNode {
  return (
    <>
      <Loaded query={list}>{(items) => (items.length === 0 ? empty : children(items))}</Loaded>
      {list.hasNextPage && (
        <button
          type="button"
          className="more"
          disabled={list.isFetchingNextPage}
          onClick={() => list.fetchNextPage()}
        >
          Show more
        </button>
      )}
    </>
  );
}

export function PagedTable<Item extends object>({
  list,
  empty,
  ...table
}: PagedProps<Item> & TableProps<Item>): ReactNode {
  return (
    <Paged list={list} empty={empty}>
      {(items) => <Table items={items} {...table} />}
    </Paged>
  );
}
