import { DAY, isoTime, startOfDay } from '../../../base/clock.ts';
import { updateRows } from '../../../base/database/queries.ts';
import { TollgateError } from '../../../base/errors.ts';
import { digest, idAt } from '../../../base/ids.ts';
import { toMicros } from '../../../base/money.ts';
import type { Parts } from '../../../base/parts.ts';
import { type DailyQuota, MAX_TAKEN_BACK } from '../../../engine/execution/meter.ts';
import type { Endpoint } from '../../../engine/tool-sessions/endpoint.ts';
import { creditRefusal } from '../../ledger/ledger.ts';

/** Counts one batch on its holder's day. The day's row is locked first, which makes the cap exact across replicas. */
export function dailyQuota(
  { db, clock, log, pricing }: Parts<'db' | 'clock' | 'log' | 'pricing'>,
  workspaceId: string,
  endpoint: Endpoint,
): DailyQuota {
  const { environmentId, environmentName, holderId, dailyCap } = endpoint;
  const now = clock.now();
  const day = startOfDay(now);
  const id = idAt('day', day, digest(`${environmentId} ${holderId}`));

  return {
    name: id,

    async take(trx, wanted) {
      const noCredit = await creditRefusal({ db: trx, pricing }, workspaceId);
      if (noCredit) return { admitted: 0, refusal: noCredit };
      const { calls } = await trx
        .insertInto('endpoint_days')
        .values({
          ...{ id, workspace_id: workspaceId, created_at: now, day },
          ...{ environment_name: environmentName, holder_id: holderId, calls: 0, charged_calls: 0 },
          taken_back: 0,
          micros_per_1k: toMicros(pricing.tool_call_usd_per_1k),
        })
        .onConflict((conflict) => conflict.column('id').doUpdateSet({ day }))
        .returning('calls')
        .executeTakeFirstOrThrow();
      const admitted = Math.min(wanted, Math.max(0, dailyCap - calls));
      if (admitted > 0) await updateRows(trx, 'endpoint_days', { id }, { calls: calls + admitted });
      return { admitted, refusal: admitted < wanted ? capRefusal(endpoint, day + DAY) : undefined };
    },

    async takeBack(count) {
      // It is not retried: a write whose reply was lost may have succeeded, and a second would lift the cap.
      await db
        .updateTable('endpoint_days')
        .set((row) => ({ calls: row('calls', '-', count), taken_back: row('taken_back', '+', count) }))
        .where('id', '=', id)
        .where('taken_back', '<', MAX_TAKEN_BACK)
        .execute()
        .catch((err) => log.error({ err }, 'could not take unsent calls off a daily count'));
    },
  };
}

function capRefusal({ dailyCap, environmentName }: Endpoint, resetsAt: number): TollgateError {
  return new TollgateError(
    'daily_tool_call_cap',
    `The user has reached their daily cap of ${dailyCap} tool calls in the environment "${environmentName}", so this one was not sent. ` +
      `The count starts again at ${isoTime(resetsAt)}. An admin can raise mcp_clients.daily_tool_call_cap there.`,
  );
}
