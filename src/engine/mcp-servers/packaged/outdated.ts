import type { Parts } from '../../../base/parts.ts';
import type { ServerSpec } from '../../toolkit/mcp-server.ts';
import type { ServerUse } from '../mcp-server.ts';

interface Used {
  use: ServerUse;
  usedAt: number;
  idleSince: number | undefined;
}

/** The sandboxes that must stop, each with the reason. The change may have been made on any replica. */
export async function outdatedAmong<Slot extends Used>(
  { db, catalogs }: Parts<'catalogs' | 'db'>,
  slots: Slot[],
): Promise<[Slot, string][]> {
  if (slots.length === 0) return [];
  const accounts = await db
    .selectFrom('accounts')
    .innerJoin('auth_configs', 'auth_configs.id', 'auth_config_id')
    .select(['accounts.id', 'connected_at'])
    .where(
      'accounts.id',
      'in',
      slots.map(({ use }) => use.source.accountId ?? ''),
    )
    .where('status', '=', 'ACTIVE')
    .where('is_enabled', '=', 1)
    .execute();
  const sessions = await db
    .selectFrom('tool_sessions')
    .select('id')
    .where(
      'id',
      'in',
      slots.map(({ use }) => use.toolSession?.id ?? ''),
    )
    .execute();

  async function whyOutdated({ use, usedAt, idleSince }: Slot): Promise<string | undefined> {
    const { workspaceId, toolkit, source, toolSession } = use;
    const current = (await catalogs.of(workspaceId)).findToolkit(toolkit.slug);
    if (!current) return 'its toolkit was deleted';
    if (revisionOf(current.server) !== revisionOf(toolkit.server)) return 'its toolkit was imported again';
    if (!source.accountId)
      return toolSession && !sessions.some(({ id }) => id === toolSession.id)
        ? 'its session has ended'
        : undefined;
    const account = accounts.find(({ id }) => id === source.accountId);
    if (!account) return 'its account was disconnected';
    // Between calls it would go on sending the earlier key.
    const hasOldKey = idleSince !== undefined && Number(account.connected_at) > usedAt;
    return hasOldKey ? 'its account was connected anew' : undefined;
  }
  const reasons = await Promise.all(slots.map(whyOutdated));
  return slots.flatMap((slot, at) => (reasons[at] ? [[slot, reasons[at]] as [Slot, string]] : []));
}

function revisionOf(server: ServerSpec | undefined): string | undefined {
  return server?.transport === 'stdio' ? server.revision : undefined;
}
