import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { type Database, durably } from '../../base/database/database.ts';
import { deleteRows } from '../../base/database/queries.ts';
import type { Json } from '../../base/database/row.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import { tooLarge } from '../../base/limits.ts';
import { withoutQuery } from '../../base/outbound/fetch-bounded.ts';
import { type List, newestFirst, type PageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { REVOCATIONS_AT_ONCE, type RevokeParts, revokeAtProvider } from '../accounts/revoke.ts';
import { STALE_MS } from '../catalog/catalogs.ts';
import type { ImportRow } from '../catalog/rows.ts';
import { freshColumns } from '../mcp-servers/lists/refresh.ts';
import { lockLists } from '../mcp-servers/lists/store.ts';
import type { About, Report, ToolFacts } from '../openapi/compiled.ts';
import { packageOf } from '../toolkit/mcp-server.ts';
import { keepFile } from './kept-files.ts';
import { optionLostBy, optionsOf, sealOptions } from './remembered.ts';
import { refuseTakenSlug, refuseTakenTools, slugTaken } from './slugs.ts';
import type { ParsedImportRequest } from './wire.ts';

type LookupParts = Parts<'db' | 'catalogs'>;
export type SaveParts = LookupParts & Parts<'cipher' | 'clock' | 'limits' | 'mcpSettings'>;

const LISTED = [
  'id',
  'workspace_id',
  'slug',
  'kind',
  'status',
  'url',
  'registered_uri',
  'sealed_options',
  'listed_by',
  'listed_at',
  'tool_count',
  'about',
  'created_at',
  'updated_at',
] as const;

export type ImportSummary = Pick<ImportRow, (typeof LISTED)[number] | 'report'>;

/** What an importer makes, ready to be stored. */
export interface Draft {
  /** Set if a description turned out not to be OpenAPI. */
  kind?: 'graphql';
  about: About;
  report: Report;
  tools: ToolFacts[];
  /** Already text, which is far quicker than objects to bring from another thread. */
  details: Json;
  /** Of an MCP server, as its row has it. */
  gone?: Json | null;
  /** The uploaded file that it was made from, as `packFile` gives it. */
  file?: string | undefined;
}

/** Who imports, and what they asked for. */
export interface Importer {
  workspaceId: string;
  request: ParsedImportRequest;
  /** The request named no source, so that of the earlier import is used. */
  isSourceRemembered?: boolean;
}

type Origin = Pick<ImportRow, 'kind' | 'status' | 'url' | 'registered_uri'> & { listed_by?: string | null };

export function listImports(
  { db }: Parts<'db'>,
  workspaceId: string,
  page: PageQuery,
): Promise<List<Omit<ImportSummary, 'report'>>> {
  return newestFirst(db.selectFrom('imports').select(LISTED).where('workspace_id', '=', workspaceId), page);
}

function findImport(db: Database, workspace_id: string, slug: string): Promise<ImportSummary | undefined> {
  return db
    .selectFrom('imports')
    .select([...LISTED, 'report'])
    .where((row) => row.and({ workspace_id, slug: slug.toLowerCase() }))
    .executeTakeFirst();
}

export async function getImport(
  parts: LookupParts,
  workspaceId: string,
  slug: string,
): Promise<ImportSummary> {
  const row = await findImport(parts.db, workspaceId, slug);
  if (row) return row;
  if (!parts.catalogs.builtIn.findToolkit(slug)) throw notFound('imported toolkit', slug);
  throw new TollgateError('not_found', `"${slug}" is built in, and was not imported.`);
}

/** The import that has this slug, which keeps it even if a later release has built it in. Throws if a new one may not take it. */
export async function importToReplace(
  { db, catalogs }: LookupParts,
  workspaceId: string,
  slug: string,
): Promise<ImportSummary | undefined> {
  const row = await findImport(db, workspaceId, slug);
  if (!row) refuseTakenSlug(catalogs.builtIn, slug);
  return row;
}

/** Throws unless the toolkit may take its slug. Returns the import that it would replace. */
export async function claimSlug(
  parts: LookupParts & Parts<'cipher'>,
  { workspaceId, request }: Importer,
  about: About,
): Promise<ImportSummary | undefined> {
  const row = await importToReplace(parts, workspaceId, about.slug);
  const before: About | undefined = row && readJson(row.about);
  if (before && !request.slug && before.baseUrl !== about.baseUrl) {
    throw slugTaken(
      `"${about.slug}" is already the toolkit of ${withoutQuery(before.baseUrl)}.`,
      'Give another slug, or give that one to replace it.',
    );
  }
  const option = row && !request.slug && optionLostBy(request, optionsOf(parts, row));
  if (option) {
    throw slugTaken(
      `"${about.slug}" was imported with the option ${option}, which this import would lose.`,
      'Give that slug to keep its options, or another slug.',
    );
  }
  await refuseMovingCredentials(parts.db, workspaceId, before, about);
  if (before) await refuseAddingOrigins(parts.db, workspaceId, before, about);
  return row;
}

/** Adds the toolkit, or replaces the one that has its slug. */
export async function saveImport(
  parts: SaveParts,
  importer: Importer,
  { about, report, tools, details, gone = null, file }: Draft,
  origin: Origin,
): Promise<ImportSummary> {
  const { db, cipher, clock, catalogs, limits } = parts;
  const { workspaceId: workspace_id } = importer;
  const { slug } = about;
  const toolsJson = JSON.stringify(tools);
  const isListed = about.server !== undefined && tools.length > 0;
  const columns = {
    listed_by: null,
    ...origin,
    ...freshColumns(parts, { report }, origin),
    ...(!isListed && { listed_at: null, refresh_at: null }),
    waiting: null,
    gone,
    sealed_options: sealOptions(parts, { workspace_id, slug }, importer.request),
    revision: newId('rev'),
    tool_count: tools.length,
    size: toolsJson.length + details.length,
    about: JSON.stringify(about),
    tools: toolsJson,
    details,
    updated_at: clock.now(),
  };
  const catalog = await catalogs.current(workspace_id);
  const { saved, hasMoved } = await db.transaction().execute(async (trx) => {
    await lockLists(trx, workspace_id);
    const before = await claimSlug({ db: trx, catalogs, cipher }, importer, about);
    refuseTakenTools(catalog, slug, tools);
    // A workspace's toolkits are held in memory together.
    if (columns.size + (await sizeOfOthers(trx, workspace_id, slug)) > limits.description_bytes)
      throw tooLarge('With this toolkit, what the workspace has imported', limits, 'description_bytes');

    const earlier: About | undefined = before ? readJson(before.about) : catalogs.builtIn.findToolkit(slug);
    const hasMoved =
      earlier !== undefined &&
      (addressOf(earlier) !== addressOf(about) || originsAdded(earlier, about).length > 0);
    // These accounts have no credential, but each may have an open link that someone is about to paste one into.
    if (hasMoved) await deleteRows(trx, 'accounts', { workspace_id, toolkit: slug });
    // An admin chose to follow one server, and not whichever has its slug later.
    if (hasMoved || !before) await deleteRows(trx, 'server_reviews', { workspace_id, slug });
    const saved = await trx
      .insertInto('imports')
      .values({ id: newId('tk'), workspace_id, slug, created_at: clock.now(), ...columns })
      .onConflict((conflict) => conflict.columns(['workspace_id', 'slug']).doUpdateSet(columns))
      .returning([...LISTED, 'report'])
      .executeTakeFirstOrThrow();
    await keepFile(trx, limits, saved, file);
    return { saved, hasMoved };
  });
  await catalogs.current(workspace_id);
  if (hasMoved) await untilNoServerIsStale();
  return saved;
}

/** Also deletes every user's accounts for the toolkit, and its auth configs. */
export async function deleteImport(
  parts: RevokeParts & Parts<'mcpServers'>,
  workspace_id: string,
  { id, slug, kind, about }: ImportSummary,
): Promise<{ accounts_deleted: number; accounts_revoked: number }> {
  const { db, catalogs } = parts;
  const owner = { workspace_id, toolkit: slug };
  const accounts = await db
    .selectFrom('accounts')
    .selectAll()
    .where((row) => row.and(owner))
    .where('sealed_credential', 'is not', null)
    .execute();
  // Revoke before deleting, since revoking needs the toolkit's addresses and the auth config's client.
  const revocations = await pMap(accounts, (account) => revokeAtProvider(parts, account), {
    concurrency: REVOCATIONS_AT_ONCE,
  });
  await durably(db, async (trx) => {
    await lockLists(trx, workspace_id);
    await deleteRows(trx, 'auth_configs', owner);
    await deleteRows(trx, 'server_reviews', { workspace_id, slug });
    await trx.deleteFrom('imports').where('id', '=', id).execute();
  });
  await catalogs.current(workspace_id);
  await untilNoServerIsStale();
  if (kind === 'mcp_package') await parts.mcpServers.removeUnusedPackages(packageOf(readJson(about)));
  return {
    accounts_deleted: accounts.length,
    accounts_revoked: revocations.filter(({ tokens }) => tokens.length > 0).length,
  };
}

async function sizeOfOthers(db: Database, workspaceId: string, slug: string): Promise<number> {
  const { total } = await db
    .selectFrom('imports')
    .select(({ fn }) => fn.sum('size').as('total'))
    .where('workspace_id', '=', workspaceId)
    .where('slug', '!=', slug)
    .executeTakeFirstOrThrow();
  return Number(total);
}

/** The caller may connect an account next, which a replica with the old toolkit would send to the old address. */
function untilNoServerIsStale(): Promise<void> {
  return sleep(STALE_MS);
}

/** A package's key goes to its hosts, in its headers. */
function addressOf({ baseUrl, server }: About): string {
  return server?.transport === 'stdio'
    ? JSON.stringify([baseUrl, server.network, server.key?.headers])
    : baseUrl;
}

/** Everywhere that a credential of this scheme is sent, and the form in which it is held. */
function destinationOf(about: About, scheme: string): string {
  const method = about.auth.find((each) => each.scheme === scheme);
  return JSON.stringify([
    addressOf(about),
    method?.scheme,
    method && 'keys' in method && method.keys.map(({ field }) => field),
    method && 'tokenUrl' in method && method.tokenUrl,
    method && 'revocation' in method && method.revocation?.url,
  ]);
}

/** These are destinations too, but one may be taken away freely, and an OAuth app's secret never goes to them. */
function originsAdded(before: About, after: About): string[] {
  return (after.otherOrigins ?? []).filter((origin) => !before.otherOrigins?.includes(origin));
}

async function refuseAddingOrigins(
  db: Database,
  workspace_id: string,
  before: About,
  after: About,
): Promise<void> {
  const added = originsAdded(before, after);
  if (added.length === 0) return;
  const account = await db
    .selectFrom('accounts')
    .select('id')
    .where((row) => row.and({ workspace_id, toolkit: after.slug }))
    .where('sealed_credential', 'is not', null)
    .executeTakeFirst();
  if (!account) return;
  throw new TollgateError(
    'in_use',
    `"${after.slug}" has accounts, and this import would also send their credentials to ${added.join(', ')}. Disconnect them, import again, and then connect them again. Or give another slug.`,
  );
}

/** People gave their credentials to one app. An import must never be the way to send them to another. */
async function refuseMovingCredentials(
  db: Database,
  workspaceId: string,
  before: About | undefined,
  after: About,
): Promise<void> {
  const { slug } = after;
  const owner = { workspace_id: workspaceId, toolkit: slug };
  const held = await db
    .selectFrom('accounts')
    .select('auth_scheme')
    .where((row) => row.and(owner))
    .where('sealed_credential', 'is not', null)
    .union(
      db
        .selectFrom('auth_configs')
        .select('auth_scheme')
        .where((row) => row.and(owner))
        .where('sealed_client', 'is not', null),
    )
    .execute();
  const moved = held.find(
    ({ auth_scheme }) => !before || destinationOf(before, auth_scheme) !== destinationOf(after, auth_scheme),
  );
  if (!moved) return;
  if (!before) {
    throw new TollgateError(
      'in_use',
      `Credentials of another toolkit "${slug}" remain, and would be sent to this one. Give another slug, or delete its auth configs.`,
    );
  }
  if (after.server?.transport === 'stdio') {
    throw new TollgateError(
      'in_use',
      `"${slug}" has accounts, and this import would change its package, its hosts or its key's header. Keep those as they were, or give another slug, or first disconnect its accounts.`,
    );
  }
  const change =
    before.baseUrl === after.baseUrl
      ? `how or where its ${moved.auth_scheme} credentials are sent`
      : `its address from ${withoutQuery(before.baseUrl)} to ${withoutQuery(after.baseUrl)}`;
  throw new TollgateError(
    'in_use',
    `"${slug}" has accounts or an OAuth app, and this import would change ${change}. Give the same address and auth as before, or another slug, or first run: tollgate toolkits delete ${slug}`,
  );
}
