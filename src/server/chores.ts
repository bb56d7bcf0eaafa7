import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../base/clock.ts';
import { reserveSpace } from '../base/disk.ts';
import type { AllParts, Parts } from '../base/parts.ts';
import type { Chore } from '../base/work/chores.ts';
import { type HeldWork, recoverDeadInstances } from '../base/work/held-work.ts';
import { HEARTBEAT_MS } from '../base/work/instance.ts';
import { accountChores } from '../engine/accounts/chores.ts';
import { approvalChores } from '../engine/approvals/approvals.ts';
import { callChores } from '../engine/calls/chores.ts';
import { filingChores } from '../engine/calls/finding/filing.ts';
import { executionChores } from '../engine/execution/chores.ts';
import { browserChores } from '../engine/mcp-servers/browser/replicas.ts';
import { toolListChores } from '../engine/mcp-servers/lists/refresh.ts';
import { packageChores } from '../engine/mcp-servers/packaged/chores.ts';
import { resultChores } from '../engine/results/results.ts';
import { triggerInstanceChores } from '../engine/triggers/chores.ts';
import { heldWorkbenches, workbenchChores } from '../engine/workbench/chores.ts';
import { followUpChores } from '../platform/approvals/follow-up.ts';
import { auditChores } from '../platform/audit/chores.ts';
import { endpointChores } from '../platform/billing/endpoint-charges.ts';
import { computeChores, heldVolumes, heldWorkloads } from '../platform/compute/chores.ts';
import { imageChores } from '../platform/images/images.ts';
import { hostedSessionChores } from '../platform/integrations/hosted/sessions.ts';
import { mcpClientChores } from '../platform/mcp-clients/connected/clients.ts';
import { peopleChores } from '../platform/people/stop-work.ts';
import { secretChores } from '../platform/secrets/retired.ts';
import { heldLeases, sessionChores } from '../platform/sessions/chores.ts';
import { setupChores } from '../platform/sessions/preparation/setup/chores.ts';
import { triggerChores } from '../platform/triggers/chores.ts';
import { historyChores } from '../tenancy/history/history.ts';
import { providerChores } from '../tenancy/provider/chores.ts';
import { webhookChores } from '../webhooks/chores.ts';

export const HELD_WORK: HeldWork<AllParts>[] = [heldWorkbenches, heldWorkloads, heldVolumes, heldLeases];

/** Chores that run at the start or at exit, and chores with the same name, run in this order. */
export const CHORES: Chore<AllParts>[] = [
  {
    name: 'heartbeat',
    until: 'stopping',
    alsoAt: 'start',
    everyMs: HEARTBEAT_MS,
    run: ({ instance }) => instance.heartbeat(),
  },
  {
    name: 'recovery',
    until: 'stopping',
    alsoAt: 'start',
    run: (parts) => recoverDeadInstances(parts, HELD_WORK),
  },
  ...peopleChores,
  ...providerChores,
  ...sessionChores,
  ...setupChores,
  ...hostedSessionChores,
  ...imageChores,
  ...computeChores,
  ...accountChores,
  ...toolListChores,
  ...packageChores,
  ...browserChores,
  ...approvalChores,
  ...followUpChores,
  ...endpointChores,
  ...resultChores,
  ...executionChores,
  ...callChores,
  ...filingChores,
  ...workbenchChores,
  ...auditChores,
  ...historyChores,
  ...mcpClientChores,
  ...secretChores,
  ...webhookChores,
  ...triggerChores,
  ...triggerInstanceChores,
];

/** Keeps space reserved on the data folder's disk, and reserves it again once it has been used. */
export async function keepSpaceReserved(
  { dataDir, log }: Parts<'dataDir' | 'log'>,
  stopping: AbortSignal,
): Promise<void> {
  if (process.platform !== 'linux') return;
  let hasWarned = false;
  while (!stopping.aborted) {
    const hasFailed = await reserveSpace(dataDir).then(
      () => false,
      (err) => {
        if (!hasWarned) log.warn({ err }, 'could not set room aside for when the disk is full');
        hasWarned = true;
        return true;
      },
    );
    await sleep(hasFailed ? MINUTE : SECOND, undefined, { signal: stopping }).catch(() => {});
  }
}
