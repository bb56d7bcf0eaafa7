import type { AllParts } from '../base/parts.ts';
import type { Chore } from '../base/work/chores.ts';
import type { HeldWork } from '../base/work/held-work.ts';
import { recoverDeadInstances } from '../base/work/held-work.ts';
import { HEARTBEAT_MS } from '../base/work/instance.ts';
import { accountChores } from '../engine/accounts/chores.ts';
import { approvalChores } from '../engine/approvals/approvals.ts';
import { executionChores } from '../engine/execution/chores.ts';
import { resultChores } from '../engine/results/results.ts';
import { triggerInstanceChores } from '../engine/triggers/chores.ts';
import { heldWorkbenches, workbenchChores } from '../engine/workbench/chores.ts';
import { followUpChores } from '../platform/approvals/follow-up.ts';
import { auditChores } from '../platform/audit/chores.ts';
import { computeChores, heldVolumes, heldWorkloads } from '../platform/compute/chores.ts';
import { hostedSessionChores } from '../platform/integrations/hosted/sessions.ts';
import { secretChores } from '../platform/secrets/retired.ts';
import { heldLeases, sessionChores } from '../platform/sessions/chores.ts';
import { triggerChores } from '../platform/triggers/chores.ts';
import { webhookChores } from '../webhooks/chores.ts';

export const HELD_WORK: HeldWork<AllParts>[] = [heldWorkbenches, heldWorkloads, heldVolumes, heldLeases];

/** Those that run at the start or at exit, and those of one name, run in this order. */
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
  ...sessionChores,
  ...hostedSessionChores,
  ...computeChores,
  ...accountChores,
  ...approvalChores,
  ...followUpChores,
  ...resultChores,
  ...executionChores,
  ...workbenchChores,
  ...auditChores,
  ...secretChores,
  ...webhookChores,
  ...triggerChores,
  ...triggerInstanceChores,
];
