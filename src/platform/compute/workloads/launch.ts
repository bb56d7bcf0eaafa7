import { type Database, durably, lock } from '../../../base/database/database.ts';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { requireNotRemoved } from '../../../tenancy/people/people.ts';
import { requireCredit } from '../../ledger/ledger.ts';
import { requireBudget } from '../../sessions/cost/budget.ts';
import { environmentOf } from '../../sessions/placeholders.ts';
import type { Hardware } from '../hardware/catalog.ts';
import type { WorkloadRow } from '../rows.ts';
import { dispatch, type QueueParts } from './queue.ts';
import { publishStatus } from './store.ts';

export type LaunchParts = QueueParts & Parts<'sessions'>;

type NewWorkload = Pick<WorkloadRow, 'id' | 'workspace_id' | 'kind' | 'name' | 'input_id' | 'person_id'> &
  Hardware & { spec: object };

/** The session on whose behalf a job or a deployment starts. */
interface Launcher {
  sessionId: string;
  personId: string | null;
  /** The session's `network.allow`. A workload that it launches reaches no other host. */
  allowedHosts: string[];
}

/** Throws unless the caller may queue work that this server could run. Only a session's key has a launcher. */
export async function admit(parts: LaunchParts, caller: Caller): Promise<Launcher | undefined> {
  const { workspaceId, kind, subjectId } = caller;
  await requireCredit(parts, workspaceId);
  const session = kind === 'session_key' ? await parts.sessions.get(workspaceId, subjectId ?? '') : undefined;
  if (session) requireBudget(session, parts.instance);
  if (!parts.isLongRunningServer) {
    throw new TollgateError(
      'sandbox_unavailable',
      'Jobs and deployments outlive a command, so they need a server that stays up. Start one with: tollgate serve',
    );
  }
  await parts.sandboxes.check();
  return (
    session && {
      sessionId: session.id,
      personId: session.acting_person_id,
      allowedHosts: environmentOf(session).network.allow,
    }
  );
}

export function hostsOf(launcher: Launcher | undefined): string | null {
  return launcher ? JSON.stringify(launcher.allowedHosts) : null;
}

/** `alongside` runs in the same transaction, once the row is there. */
export async function enqueue(
  parts: QueueParts,
  launcher: Launcher | undefined,
  workload: NewWorkload,
  alongside: (trx: Database) => Promise<void>,
): Promise<WorkloadRow> {
  const now = parts.clock.now();
  const person_id = launcher?.personId ?? workload.person_id;
  const queued = await durably(parts.db, async (trx) => {
    await requireNotRemoved(trx, person_id);
    await requireQueueSpace(trx, workload, parts.compute.settings.queued);
    const row = await trx
      .insertInto('workloads')
      .values({
        ...workload,
        spec: JSON.stringify(workload.spec),
        status: 'queued',
        used_ms: 0,
        person_id,
        session_id: launcher?.sessionId ?? null,
        maker_hosts: hostsOf(launcher),
        created_at: now,
        queued_at: now,
      })
      .onConflict((conflict) => conflict.columns(['workspace_id', 'name']).doNothing())
      .returningAll()
      .executeTakeFirst();
    if (!row) {
      const message = `There is already a deployment named "${workload.name}". Choose another name, or delete that one.`;
      throw new TollgateError('name_taken', message, { param: 'name' });
    }
    await alongside(trx);
    await publishStatus(trx, row, now);
    return row;
  });
  void dispatch(parts);
  return queued;
}

/** Each kind has its own queue, so that waiting jobs never keep a deployment from waking. */
export async function requireQueueSpace(
  trx: Database,
  { workspace_id, kind }: Pick<WorkloadRow, 'workspace_id' | 'kind'>,
  limit: number,
): Promise<void> {
  await lock(trx, `queue/${workspace_id}`);
  const { waiting } = await trx
    .selectFrom('workloads')
    .select(({ fn }) => fn.countAll().as('waiting'))
    .where((row) => row.and({ workspace_id, kind, status: 'queued' }))
    .executeTakeFirstOrThrow();
  if (Number(waiting) < limit) return;
  throw new TollgateError(
    'rate_limited',
    `The workspace's queue is full, at ${limit}. Wait, cancel something, or have the operator raise compute.queued.`,
  );
}
