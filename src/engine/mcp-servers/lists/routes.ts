import pMap from 'p-map';
import { z } from 'zod';
import { isoTime } from '../../../base/clock.ts';
import { updateRows } from '../../../base/database/queries.ts';
import { notFound, TollgateError } from '../../../base/errors.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import { ADMINS, route } from '../../../tenancy/route.ts';
import { isListedByServer } from '../../catalog/catalog.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { type ListRefreshParts, REFRESHES_AT_ONCE, refreshList } from './refresh.ts';
import { acceptChanges, changesOf, setFollowed } from './review.ts';
import { LIST_TABLES, type ListTable, type Owner, reviewOf, tableOf } from './store.ts';
import { presentChange, type ServerInfo, serverSchema, waitingSchema } from './wire.ts';

/** A request waits for this many lists, and leaves the others to the chore. */
const LISTS_AWAITED = 8;

interface Server extends Owner {
  toolkit: Toolkit;
  table: ListTable;
}

export function serverReviewRoutes(parts: ListRefreshParts & Parts<'stop'>) {
  return [
    route({
      method: 'GET',
      path: '/v1/tool_changes',
      name: 'listToolChanges',
      summary: 'List the toolkits whose MCP servers have changes that wait for an admin',
      keys: ADMINS,
      reply: z.object({ data: z.array(waitingSchema) }),
      handle: async ({ caller }) => ({ data: await withChanges(parts, caller.workspaceId) }),
    }),
    route({
      method: 'GET',
      path: '/v1/toolkits/{slug}/server',
      name: 'getMcpServer',
      summary: "Show a toolkit's MCP server, with the changes to its tools that wait for an admin",
      keys: ADMINS,
      reply: serverSchema,
      handle: async ({ caller, params }) =>
        present(parts, await serverOf(parts, caller.workspaceId, params.slug)),
    }),
    route({
      method: 'PATCH',
      path: '/v1/toolkits/{slug}/server',
      name: 'updateMcpServer',
      summary: 'Follow a server, so that its changes take effect unseen, or stop following it',
      keys: ADMINS,
      body: z.strictObject({ follow: z.boolean().describe('True also accepts the changes that wait') }),
      reply: serverSchema,
      async handle({ caller, params, body }) {
        const server = await serverOf(parts, caller.workspaceId, params.slug);
        await setFollowed(parts, server.table, server, body.follow);
        return present(parts, server);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/toolkits/{slug}/server/accept',
      name: 'acceptToolChanges',
      summary: "Accept changes to a server's tools, for every account that it offers them to",
      keys: ADMINS,
      body: z.strictObject({ changes: z.array(z.string().max(100)).min(1).max(5000).describe('Their ids') }),
      reply: serverSchema,
      async handle({ caller, params, body }) {
        const server = await serverOf(parts, caller.workspaceId, params.slug);
        await acceptChanges(parts, server.table, server, body.changes);
        return present(parts, server);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/toolkits/{slug}/server/refresh',
      name: 'refreshMcpServer',
      summary: 'Ask a server for its tools now. Its changes still wait for an admin',
      keys: ADMINS,
      reply: serverSchema,
      async handle({ caller, params }) {
        const server = await serverOf(parts, caller.workspaceId, params.slug);
        await refreshNow(parts, server);
        return present(parts, server);
      },
    }),
  ];
}

async function serverOf(
  { catalogs }: Parts<'catalogs'>,
  workspace_id: string,
  slug: string,
): Promise<Server> {
  const toolkit = (await catalogs.current(workspace_id)).findToolkit(slug);
  if (!toolkit) throw notFound('toolkit', slug);
  if (isListedByServer(toolkit))
    return { workspace_id, slug: toolkit.slug, toolkit, table: tableOf(toolkit) };
  throw new TollgateError(
    'not_found',
    `No MCP server lists the tools of "${toolkit.slug}", so they never change unseen.`,
  );
}

function listsOf({ db }: Parts<'db'>, { table, workspace_id, slug }: Server) {
  return db.selectFrom(table).where((row) => row.and({ workspace_id, slug }));
}

async function refreshNow(parts: ListRefreshParts & Parts<'stop'>, server: Server): Promise<void> {
  const { table, slug, toolkit } = server;
  const lists = await listsOf(parts, server)
    .select('id')
    .where('listed_at', 'is not', null)
    .orderBy('id')
    .execute();
  if (lists.length === 0) {
    const next = table === 'imports' ? ', and import it again' : '';
    throw new TollgateError(
      'no_connected_account',
      `${toolkit.name} has not listed its tools yet. Run "tollgate connect ${slug}"${next}.`,
    );
  }
  const refresh = ({ id }: { id: string }, at: number): Promise<unknown> =>
    at < LISTS_AWAITED
      ? refreshList(parts, table, id, parts.stop.stopping)
      : updateRows(parts.db, table, { id }, { refresh_at: parts.clock.now() });
  await pMap(lists, refresh, { concurrency: REFRESHES_AT_ONCE });
}

async function present(parts: Parts<'db'>, server: Server): Promise<ServerInfo> {
  const { toolkit, table } = server;
  const lists = listsOf(parts, server).select(['listed_at', 'problem', 'report']);
  // One user's expired account says nothing of the server, while another's list is fresh.
  const list = await lists.orderBy('listed_at', 'desc').limit(1).executeTakeFirst();
  return {
    object: 'mcp_server',
    toolkit: toolkit.slug,
    name: toolkit.name,
    follow: (await reviewOf(parts.db, server)).isFollowed,
    listed_at: list?.listed_at ? isoTime(list.listed_at) : null,
    problem: list?.problem ?? null,
    skipped: list ? readJson(list.report).skipped : [],
    changes: await pMap(await changesOf(parts, table, server), presentChange, { concurrency: 1 }),
  };
}

async function withChanges(
  parts: Parts<'db' | 'catalogs'>,
  workspace_id: string,
): Promise<z.infer<typeof waitingSchema>[]> {
  const catalog = await parts.catalogs.of(workspace_id);
  const found: z.infer<typeof waitingSchema>[] = [];
  for (const table of LIST_TABLES) {
    const rows = parts.db
      .selectFrom(table)
      .select('slug')
      .distinct()
      .where('workspace_id', '=', workspace_id);
    for (const { slug } of await rows.where('waiting', 'is not', null).orderBy('slug').execute()) {
      const { length } = await changesOf(parts, table, { workspace_id, slug });
      found.push({ toolkit: slug, name: catalog.findToolkit(slug)?.name ?? slug, changes: length });
    }
  }
  return found;
}
