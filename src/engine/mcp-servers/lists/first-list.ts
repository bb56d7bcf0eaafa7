import type { Database } from '../../../base/database/database.ts';
import { findRow } from '../../../base/database/queries.ts';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import type { CredentialSource } from '../../../credentials/credential.ts';
import type { SaveTools } from '../../accounts/accounts.ts';
import type { AccountRow } from '../../accounts/rows.ts';
import { AppRefusal, wantsCredential } from '../../toolkit/app.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import type { CompiledListing } from '../listing.ts';
import {
  type AskParts,
  askForTools,
  freshColumns,
  type ListRefreshParts,
  refreshList,
  takeOffer,
} from './refresh.ts';
import { lockLists, type Owner, revisionOf, waitingLists } from './store.ts';
import { afterOffer, columnsOf, EMPTY_LIST, fingerprintOf, listIn, offerIn } from './tool-list.ts';

/** Asks a vendor's server for its tools with a credential that is not stored yet. That is also the credential's check. */
export async function firstToolsOf(
  parts: ListRefreshParts & Parts<'stop'>,
  toolkit: Toolkit,
  workspaceId: string,
  source: CredentialSource,
): Promise<SaveTools> {
  const offer = await askForTools(parts, toolkit, workspaceId, source).catch((error) => {
    if (!(error instanceof TollgateError)) throw error;
    const isRefused = error instanceof AppRefusal && wantsCredential(error.reply);
    const said = error.message.replace(/ Connect the account again .*/, '');
    throw new TollgateError(
      isRefused ? 'token_rejected' : error.code,
      `Nothing was connected, since ${toolkit.name} did not list its tools. ${said}`,
    );
  });
  await noticeChanges(parts, { workspace_id: workspaceId, slug: toolkit.slug }, offer);
  return (trx, account) => save(parts, trx, account, offer);
}

/**
 * Where the offer differs from another account's tools, the server may have changed since that one last asked. So it
 * asks again now, which tells a change for everyone from what is only this user's.
 */
async function noticeChanges(
  parts: ListRefreshParts & Parts<'stop'>,
  { workspace_id, slug }: Owner,
  offer: CompiledListing,
): Promise<void> {
  const other = await parts.db
    .selectFrom('tool_lists')
    .innerJoin('accounts', 'accounts.id', 'tool_lists.id')
    .selectAll('tool_lists')
    .where('tool_lists.workspace_id', '=', workspace_id)
    .where('slug', '=', slug)
    .where('status', '=', 'ACTIVE')
    .orderBy('listed_at', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!other) return;
  const known = new Set(offerIn(listIn(other)).map(fingerprintOf));
  if (offer.tools.some((tool) => !known.has(fingerprintOf(tool))))
    await refreshList(parts, 'tool_lists', other.id, parts.stop.stopping);
}

async function save(
  parts: AskParts,
  trx: Database,
  account: AccountRow,
  offer: CompiledListing,
): Promise<void> {
  const { id, workspace_id, user_id, toolkit: slug } = account;
  await lockLists(trx, workspace_id);
  const earlier = await findRow(trx, 'tool_lists', { id });
  if (earlier) return takeOffer(parts, trx, 'tool_lists', earlier, offer);

  // An account's first tools are what its user connected for. But connecting anew must not get around a review.
  const held = new Set<string>();
  for await (const { row } of waitingLists(trx, 'tool_lists', { workspace_id, slug }))
    for (const tool of listIn(row).waiting) held.add(fingerprintOf(tool));
  const columns = columnsOf(afterOffer(EMPTY_LIST, offer.tools, (fingerprint) => !held.has(fingerprint)));
  await trx
    .insertInto('tool_lists')
    .values({
      ...{ id, workspace_id, user_id, slug, created_at: parts.clock.now() },
      ...columns,
      ...freshColumns(parts, offer),
      revision: revisionOf('tool_lists', columns),
    })
    .execute();
}
