// A browser's tabs and cookies live in one process, so all of its calls go to the replica that got the first.

import { DAY, MINUTE } from '../../../base/clock.ts';
import { sweep } from '../../../base/database/batches.ts';
import { digest } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Errand } from '../../../base/peers.ts';
import { holdingReplies } from '../../../base/reply-memory.ts';
import { type Chore, PRUNING } from '../../../base/work/chores.ts';
import { type CredentialSourceParts, credentialSourceOf } from '../../accounts/credential-source.ts';
import type { ServerCall } from '../../toolkit/mcp-server.ts';
import type { ToolData } from '../../toolkit/tool.ts';
import type { ServerUse } from '../mcp-server.ts';

export type BrowserCallParts = Parts<'clock' | 'db' | 'instance' | 'mcpServers' | 'peers'>;

interface PassedCall extends Pick<ServerUse, 'workspaceId' | 'userId' | 'toolSession'> {
  slug: string;
  call: ServerCall;
}

const CALL: Errand<PassedCall> = { name: 'browser_call', what: 'the browser' };

/** Calls the browser of the tool session or, outside any, that of the user. */
export async function callBrowser(
  parts: BrowserCallParts,
  use: ServerUse,
  call: ServerCall,
): Promise<ToolData> {
  const { workspaceId, userId, toolSession, toolkit, requestLog, signal } = use;
  const holder = await findOrClaimReplica(parts, digest(toolSession?.id ?? `${workspaceId} ${userId}`));
  if (holder === parts.instance.id) return parts.mcpServers.callTool(use, call);
  if (requestLog) requestLog.sent++;
  const passed = { workspaceId, userId, toolSession, slug: toolkit.slug, call };
  return readJson(await (await parts.peers.ask(holder, CALL, passed, signal)).text());
}

/** Makes the calls that other replicas pass to this one. */
export function serveBrowserCalls(parts: BrowserCallParts & CredentialSourceParts): void {
  parts.peers.register(CALL, ({ slug, call, ...owners }, signal) => {
    const toolkit = parts.catalogs.builtIn.toolkit(slug);
    const source = credentialSourceOf(parts, toolkit, undefined);
    const use = { ...owners, toolkit, source, app: parts.apps.connect(toolkit, source), signal };
    return holdingReplies(parts.limits, owners.toolSession?.id ?? owners.workspaceId, async () =>
      Response.json(await parts.mcpServers.callTool(use, call)),
    );
  });
}

async function findOrClaimReplica({ db, clock, instance }: BrowserCallParts, id: string): Promise<string> {
  for (;;) {
    const used_at = clock.now();
    const { instance_id: holder } = await db
      .insertInto('browsers')
      .values({ id, instance_id: instance.id, used_at })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ used_at }))
      .returning('instance_id')
      .executeTakeFirstOrThrow();
    if (holder === instance.id || (await instance.findLive(holder))) return holder;
    await db.deleteFrom('browsers').where('id', '=', id).where('instance_id', '=', holder).execute();
  }
}

/** Deletes a row a day after its browser was stopped for being idle. */
export const browserChores: Chore<Parts<'clock' | 'db' | 'mcpSettings'>>[] = [
  {
    ...PRUNING,
    run({ db, clock, mcpSettings }, until) {
      const before = clock.now() - mcpSettings.packages.idle_minutes * MINUTE - DAY;
      return sweep(db, 'browsers', (rows) => rows.where('used_at', '<', Math.floor(before)), { until });
    },
  },
];
