import pMap from 'p-map';
import { deleteRows } from '../../base/database/queries.ts';
import { codeOf } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { Chore } from '../../base/work/chores.ts';
import { type RevokeLaterParts, revokeDue } from '../../engine/accounts/revoke-later.ts';
import { expireApprovals } from '../../engine/approvals/approvals.ts';
import { checkWatchedKeys } from '../../tenancy/key-watch.ts';
import { changeWorkload, isAtRest } from '../compute/workloads/store.ts';
import { backendOf } from '../integrations/backends.ts';
import { stopWorkOf } from '../sessions/access/acting.ts';
import type { LifecycleParts } from '../sessions/lifecycle.ts';
import type { SessionRow } from '../sessions/rows.ts';
import { pauseForGood } from '../sessions/status.ts';
import type { Change } from '../sessions/store.ts';
import type { StopOrderRow } from './rows.ts';

export type StopWorkParts = LifecycleParts & RevokeLaterParts & Parts<'approvalJournal' | 'instance'>;

const AT_ONCE = 4;

/** For the orders of a server that died or failed before it had carried them out. */
export const peopleChores: Chore<StopWorkParts>[] = [
  {
    name: 'people',
    until: 'stopping',
    async run(parts) {
      for (const order of await parts.db.selectFrom('stop_orders').selectAll().execute())
        await carryOut(parts, order);
    },
  },
];

/** Call it once the order is committed. It never throws, since the chore repeats whatever fails. */
export async function stopWork(parts: StopWorkParts, order: StopOrderRow): Promise<void> {
  await checkWatchedKeys(parts);
  await carryOut(parts, order).catch((err) =>
    parts.log.error({ err, person: order.person_id }, "could not stop all of a person's work yet"),
  );
}

/** Safe to repeat, and to run on several servers at once. It asks work to stop, and waits for no sandbox and no app. */
async function carryOut(parts: StopWorkParts, order: StopOrderRow): Promise<void> {
  const { id, person_id, reason } = order;
  if (reason === 'person_removed')
    await Promise.all([stopInOthersSessions(parts, person_id), stopWorkloads(parts, person_id)]);
  const sessions = await sessionsToPause(parts, order);
  await pMap(
    sessions,
    (session) => parts.sessions.change(session.id, (change) => pauseForGood(change, reason)),
    {
      concurrency: AT_ONCE,
    },
  );
  await revokeDue(parts);
  await expireApprovals(parts);
  // The built-in backend's tool sessions are gone already, but not those at hosted Composio.
  const hosted = sessions.filter(({ hosted_mcp_url }) => hosted_mcp_url !== null);
  await pMap(hosted, (session) => backendOf(parts, session).close(session), { concurrency: AT_ONCE });
  await deleteRows(parts.db, 'stop_orders', { id });
}

/** Those that are at work come first. */
async function sessionsToPause(
  { db }: Parts<'db'>,
  { person_id, reason }: StopOrderRow,
): Promise<SessionRow[]> {
  let theirs = db
    .selectFrom('sessions')
    .selectAll()
    .where('person_id', '=', person_id)
    .where('cleaned_at', 'is', null);
  if (reason === 'person_invited_again') {
    // A session that they have begun since still has its tool session.
    const toolSession = db.selectFrom('tool_sessions').select('id').where('person_id', '=', person_id);
    theirs = theirs.where('has_personal_accounts', '=', 1).where('tool_session_id', 'not in', toolSession);
  }
  return (await theirs.execute()).sort((a, b) => (b.busy_since ?? 0) - (a.busy_since ?? 0));
}

/** A command of theirs ends with their key. This is for their runs, and for what they may have left running. */
async function stopInOthersSessions(
  { db, sessions }: Parts<'db' | 'sessions'>,
  personId: string,
): Promise<void> {
  const visited = await db
    .selectFrom('sessions')
    .select('id')
    .where('id', 'in', db.selectFrom('leases').select('session_id'))
    .where('sandbox_people', 'like', `%${personId}%`)
    .where('person_id', 'is distinct from', personId)
    .execute();
  const stop = (change: Change): Promise<void> => stopWorkOf(change, personId, 'person_removed');
  await pMap(visited, ({ id }) => sessions.change(id, stop), { concurrency: AT_ONCE });
}

async function stopWorkloads(parts: StopWorkParts, personId: string): Promise<void> {
  const { db } = parts;
  const theirSessions = db.selectFrom('sessions').select('id').where('person_id', '=', personId);
  const launched = await db
    .selectFrom('workloads')
    .select(['id', 'kind'])
    .where((row) => row('person_id', '=', personId).or('session_id', 'in', theirSessions))
    .where((row) => row('ended_at', 'is', null).or('status', '=', 'scaled_to_zero'))
    .execute();
  const why = { failure_code: 'person_removed', failure_message: 'The person who launched it was removed.' };
  for (const workload of launched) {
    await changeWorkload(parts, workload, (current) => {
      if (isAtRest(current) && current.status !== 'scaled_to_zero') return undefined;
      return { status: current.kind === 'deployment' ? 'stopped' : 'cancelled', ...why };
    }).catch((error) => {
      // Someone may have deleted the deployment meanwhile.
      if (codeOf(error) !== 'not_found') throw error;
    });
  }
}
