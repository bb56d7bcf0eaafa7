import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { figure, target } from '../../bench/support/report.ts';
import { claim, sum } from '../support/report.ts';
import { callAs } from './load.ts';

/** A process that lives this long after a provider's answer has no excuse for not storing it. */
const WINDOW_MS = 1000;

export async function checkWrites(api, writes) {
  const lists = { secrets: await api.all('/v1/secrets'), ledger: await api.all('/v1/billing/transactions') };
  const lost = await pMap(writes, async ({ name, holds }) => ((await holds(api, lists)) ? [] : name), {
    concurrency: 8,
  });
  target('writes acknowledged', writes.length, { atLeast: 1 });
  claim('no acknowledged write was lost', lost.flat());
}

/**
 * A provider rotates a token before its answer can be stored, and no client can make the two one step. So one loss is
 * excused: the grant has no grace period, and the very process that asked was killed just afterwards, before it had
 * used the new token.
 * `killedAt` has the time of each kill, by the name of the process.
 */
export async function checkGrants(api, grants, killedAt) {
  // Each is now due, so this call proves the stored refresh token.
  await sleep(1000);
  const problems = await pMap(grants, async (grant) => {
    const before = grant.generation;
    const { error } = await callAs(api, grant).catch((error) => ({ error: error.message }));
    return 'spentTwice' in grant || (!error && grant.generation > before)
      ? []
      : `${grant.userId}: ${error ?? 'not refreshed'}`;
  });

  const msToKill = ({ rotation }) => killedAt.get(rotation.by) - rotation.at;
  const { excused = [], lost = [] } = Object.groupBy(
    grants.filter((grant) => 'spentTwice' in grant),
    (grant) => {
      const wasNeverUsed = grant.spentTwice === grant.generation - 1 && grant.newestUsed < grant.generation;
      return !grant.hasGrace && wasNeverUsed && msToKill(grant) < WINDOW_MS ? 'excused' : 'lost';
    },
  );
  target('tokens refreshed', sum(grants.map(({ generation }) => generation)), { atLeast: 1 });
  figure('lost answers that were had again within a grace period', sum(grants.map(({ replays }) => replays)));
  figure(
    "grants with no grace period, lost to a kill between the provider's rotation and the commit",
    excused.length,
  );
  if (excused.length > 0)
    figure('the longest from such a rotation to its kill', Math.max(...excused.map(msToKill)), 'ms');
  claim('no other refreshed token was lost, and none was spent twice', [
    ...lost.map(
      (grant) =>
        `${grant.userId}: sent refresh token ${grant.spentTwice} after ${grant.generation} was issued and ${grant.newestUsed} used. Grace period: ${grant.hasGrace}. Time to the kill: ${msToKill(grant)} ms.`,
    ),
    ...problems.flat(),
  ]);
}
