import { durably } from '../../../base/database/database.ts';
import { findRow } from '../../../base/database/queries.ts';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import type { ListedTool } from '../listing.ts';
import {
  acceptsBy,
  type ListTable,
  lockLists,
  type Owner,
  type Review,
  reviewOf,
  saveList,
  saveReview,
  waitingLists,
} from './store.ts';
import { afterOffer, fingerprintOf, knownTools, listIn, offerIn } from './tool-list.ts';

/** A tool that waits for an admin. */
export interface Change {
  /** The fingerprint of `after`, so that an admin accepts exactly what they saw. */
  id: string;
  /** Undefined for a new tool. */
  before: ListedTool | undefined;
  after: ListedTool;
  /** How many lists have it. */
  lists: number;
}

export async function changesOf({ db }: Parts<'db'>, table: ListTable, owner: Owner): Promise<Change[]> {
  const changes = new Map<string, Change>();
  for await (const { row, count } of waitingLists(db, table, owner)) {
    const list = listIn(row);
    const known = knownTools(list);
    for (const after of list.waiting) {
      const id = fingerprintOf(after);
      const same = changes.get(id);
      const before = same?.before ?? known.get(after.details.name);
      changes.set(id, { id, before, after, lists: (same?.lists ?? 0) + count });
    }
  }
  return [...changes.values()];
}

/** `ids` are of changes that wait, or that were accepted before. Any other accepts nothing. */
export async function acceptChanges(
  parts: Parts<'db' | 'catalogs'>,
  table: ListTable,
  owner: Owner,
  ids: string[],
): Promise<void> {
  const waiting = new Set((await changesOf(parts, table, owner)).map(({ id }) => id));
  await decide(parts, table, owner, (review) => {
    const isAccepted = acceptsBy(review);
    const unknown = ids.find((id) => !waiting.has(id) && !isAccepted(id));
    if (!unknown)
      return { ...review, accepted: [...review.accepted, ...ids.filter((id) => waiting.has(id))] };
    throw new TollgateError(
      'not_found',
      `No change "${unknown}" is waiting, so nothing was accepted. The server may have changed the tool again. Look at its changes once more.`,
      { param: 'changes' },
    );
  });
}

/** Following a server also accepts the changes that wait. */
export function setFollowed(
  parts: Parts<'db' | 'catalogs'>,
  table: ListTable,
  owner: Owner,
  isFollowed: boolean,
): Promise<void> {
  return decide(parts, table, owner, (review) => ({ ...review, isFollowed }));
}

async function decide(
  { db, catalogs }: Parts<'db' | 'catalogs'>,
  table: ListTable,
  { workspace_id, slug }: Owner,
  change: (review: Review) => Review,
): Promise<void> {
  const owner = { workspace_id, slug };
  await durably(db, async (trx) => {
    await lockLists(trx, workspace_id);
    const review = change(await reviewOf(trx, owner));
    await saveReview(trx, owner, review);
    const accepts = acceptsBy(review);
    const lists = trx
      .selectFrom(table)
      .select('id')
      .where((row) => row.and(owner));
    for (const { id } of await lists.where('waiting', 'is not', null).execute()) {
      const row = await findRow(trx, table, { id });
      const list = row && listIn(row);
      if (list) await saveList(trx, table, row, afterOffer(list, offerIn(list), accepts));
    }
  });
  await catalogs.current(workspace_id);
}
