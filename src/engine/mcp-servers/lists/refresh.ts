import { once } from 'node:events';
import pMap from 'p-map';
import { MINUTE, SECOND } from '../../../base/clock.ts';
import type { Database } from '../../../base/database/database.ts';
import { findRow, updateRows } from '../../../base/database/queries.ts';
import { TollgateError } from '../../../base/errors.ts';
import { tooLarge } from '../../../base/limits.ts';
import { explain } from '../../../base/log.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Chore } from '../../../base/work/chores.ts';
import type { CredentialSource } from '../../../credentials/credential.ts';
import { workspaceUser } from '../../accounts/accounts.ts';
import { type CredentialSourceParts, credentialSourceOf } from '../../accounts/credential-source.ts';
import type { AccountRow } from '../../accounts/rows.ts';
import type { ImportRow, ToolsRow } from '../../catalog/rows.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { type CompiledListing, compileListing } from '../listing.ts';
import { listingUseOf } from '../mcp-server.ts';
import { acceptsBy, LIST_TABLES, type ListTable, lockLists, reviewOf, saveList, tableOf } from './store.ts';
import { afterOffer, columnsOf, listIn } from './tool-list.ts';

export type AskParts = Parts<
  'apps' | 'catalogs' | 'clock' | 'knownValues' | 'limits' | 'mcpServers' | 'mcpSettings'
>;
export type ListRefreshParts = AskParts & CredentialSourceParts;

export const toolListChores: Chore<ListRefreshParts>[] = [
  { name: 'tool_lists', until: 'draining', everyMs: 2 * SECOND, run: refreshDueLists },
];

export const REFRESHES_AT_ONCE = 4;
const LISTS_PER_ROUND = 40;
/** A package's bytes are pinned, and asking starts it. So it is asked this many times less often. */
const PACKAGE_INTERVALS = 24;

async function refreshDueLists(parts: ListRefreshParts, until: AbortSignal): Promise<void> {
  const { db, clock } = parts;
  for (const table of LIST_TABLES) {
    const due = await db
      .selectFrom(table)
      .select(['id', 'refresh_at'])
      .where('refresh_at', '<=', clock.now())
      .orderBy('refresh_at')
      .limit(LISTS_PER_ROUND)
      .execute();
    const claimAndRefresh = async (row: (typeof due)[number]): Promise<void> => {
      // Moving the time is the claim, so each list is asked for by one server.
      const isOurs = !until.aborted && (await updateRows(db, table, row, { refresh_at: nextRefresh(parts) }));
      if (isOurs) await refreshList(parts, table, row.id, until);
    };
    await pMap(due, claimAndRefresh, { concurrency: REFRESHES_AT_ONCE });
  }
}

/** Asks the server again. A failure is kept with the list, whose tools stay as they are. */
export async function refreshList(
  parts: ListRefreshParts,
  table: ListTable,
  id: string,
  until: AbortSignal,
): Promise<void> {
  const { db, catalogs } = parts;
  const asked = await findRow(db, table, { id });
  const toolkit = asked && (await catalogs.current(asked.workspace_id)).findToolkit(asked.slug);
  if (!asked || !toolkit?.server || tableOf(toolkit) !== table) return;
  const { workspace_id, revision } = asked;
  try {
    const source = credentialSourceOf(parts, toolkit, await listerOf(parts, asked));
    const offer = await unlessAborted(askForTools(parts, toolkit, workspace_id, source), until);
    if (!offer) return;
    await db.transaction().execute(async (trx) => {
      await lockLists(trx, workspace_id);
      // If it was imported again meanwhile, the offer may be another server's.
      const row = await findRow(trx, table, { id, revision });
      if (row) await takeOffer(parts, trx, table, row, offer);
    });
    await catalogs.current(workspace_id);
  } catch (error) {
    await updateRows(
      db,
      table,
      { id, revision },
      { problem: explain(error, parts.log).message, refresh_at: nextRefresh(parts, asked) },
    );
  }
}

/** The server's tools as they are now, without those whose slugs another toolkit has. */
export async function askForTools(
  parts: AskParts,
  toolkit: Toolkit,
  workspaceId: string,
  source: CredentialSource,
): Promise<CompiledListing> {
  const listing = await parts.mcpServers.listTools(listingUseOf(parts, toolkit, workspaceId, source));
  const { tools, report } = await compileListing(toolkit.slug, listing, parts.limits);
  const catalog = await parts.catalogs.of(workspaceId);
  const usable = tools.filter(({ slug, details }) => {
    const rival = catalog.findTool(slug)?.toolkit;
    if (!rival || rival.slug === toolkit.slug) return true;
    report.skipped.push({
      operation: details.name,
      reason: `The toolkit "${rival.slug}" has a tool called ${slug}.`,
    });
    return false;
  });
  return { tools: usable, report };
}

/** Call it under `lockLists`. */
export async function takeOffer(
  parts: AskParts,
  trx: Database,
  table: ListTable,
  row: ToolsRow,
  offer: CompiledListing,
): Promise<void> {
  const list = afterOffer(listIn(row), offer.tools, acceptsBy(await reviewOf(trx, row)));
  if (columnsOf(list).size > parts.limits.description_bytes)
    throw tooLarge('The list of tools', parts.limits, 'description_bytes');
  await saveList(trx, table, row, list, freshColumns(parts, offer, row));
}

/** The columns of a list that the server has just given. */
export function freshColumns(
  parts: Parts<'clock' | 'mcpSettings'>,
  { report }: Pick<CompiledListing, 'report'>,
  row: object = {},
): Pick<ToolsRow, 'report' | 'listed_at' | 'refresh_at' | 'problem'> {
  const times = { listed_at: parts.clock.now(), refresh_at: nextRefresh(parts, row) };
  return { ...times, report: JSON.stringify(report), problem: null };
}

function nextRefresh({ clock, mcpSettings }: Parts<'clock' | 'mcpSettings'>, row: object = {}): number {
  const intervals = 'kind' in row && row.kind === 'mcp_package' ? PACKAGE_INTERVALS : 1;
  return clock.now() + Math.ceil(intervals * mcpSettings.refresh_minutes * MINUTE);
}

/** A list's own account. For an import: the one that listed it, or else the workspace's own. */
async function listerOf(
  { db, accounts }: Parts<'db' | 'accounts'>,
  row: ToolsRow | ImportRow,
): Promise<AccountRow | undefined> {
  const isImport = 'listed_by' in row;
  const own = await findRow(db, 'accounts', { id: (isImport ? row.listed_by : row.id) ?? '' });
  const config = own && (await findRow(db, 'auth_configs', { id: own.auth_config_id }));
  if (own?.status === 'ACTIVE' && config?.is_enabled) return own;
  if (!isImport) throw new TollgateError('no_connected_account', 'Its account is not active.');
  const shared = await accounts.active(workspaceUser(row.workspace_id));
  const lister = shared.find(({ toolkit, is_default }) => toolkit === row.slug && is_default);
  // A server may list less to a client with no account, and the rest would be taken from everyone.
  if (lister || !row.listed_by) return lister;
  throw new TollgateError(
    'no_connected_account',
    `The account that listed its tools is not active. Run "tollgate connect ${row.slug}".`,
  );
}

/** A server that hangs must not hold up a stop. */
async function unlessAborted<Result>(
  work: Promise<Result>,
  signal: AbortSignal,
): Promise<Result | undefined> {
  const done = new AbortController();
  const aborted = signal.aborted
    ? undefined
    : once(signal, 'abort', { signal: done.signal }).then(() => undefined);
  return Promise.race([work, aborted]).finally(() => done.abort());
}
