import type { Parts } from '../../base/parts.ts';
import { changeInstance } from '../../engine/triggers/instances.ts';
import { triggerType } from '../../engine/triggers/types.ts';

/**
 * Sets each trigger going whose account is back: reconnected, or disconnected and then connected by the same user of
 * the app. It keeps its place, so what happened meanwhile is reported. Another user's account is never taken up.
 */
export async function resumeReconnected({
  db,
  catalogs,
  clock,
}: Parts<'db' | 'catalogs' | 'clock'>): Promise<void> {
  const found = await db
    .selectFrom('triggers')
    .innerJoin('trigger_instances as instance', 'instance.id', 'triggers.instance_id')
    .leftJoin('accounts as own', 'own.id', 'instance.account_id')
    .where((row) => row.or([row('own.id', 'is', null), row('instance.problem', 'is not', null)]))
    .innerJoin('accounts as back', (join) =>
      join
        .onRef('back.workspace_id', '=', 'instance.workspace_id')
        .onRef('back.user_id', '=', 'instance.user_id'),
    )
    .where('back.status', '=', 'ACTIVE')
    .where(({ eb, and, or, ref }) =>
      or([
        and([eb('back.id', '=', ref('own.id')), eb('back.connected_at', '>', ref('instance.updated_at'))]),
        and([eb('own.id', 'is', null), eb('back.user_info', '=', ref('triggers.account_holder'))]),
      ]),
    )
    .select(['instance.id', 'instance.workspace_id', 'instance.slug', 'instance.disabled_at'])
    .select(['back.id as account_id', 'back.auth_config_id', 'back.toolkit'])
    .orderBy('back.id')
    .execute();
  for (const { id, workspace_id, slug, disabled_at, account_id, auth_config_id, toolkit } of found) {
    if (triggerType(await catalogs.of(workspace_id), slug).toolkit.slug !== toolkit) continue;
    const now = clock.now();
    const mended = { account_id, auth_config_id, failures: 0, problem: null };
    await changeInstance(db, id, { ...mended, next_poll_at: disabled_at === null ? now : null }, now);
  }
}
