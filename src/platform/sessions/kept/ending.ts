import type { Database } from '../../../base/database/database.ts';
import { readJson } from '../../../base/json.ts';
import type { Failure } from '../../harnesses/harness.ts';
import { releaseLease, stopCauseOf } from '../leases.ts';
import type { Change } from '../store.ts';

const SERVER_STOPPED = { code: 'server_stopped', message: 'The server that held it stopped.' };

/** Stops the meter, and tells the transcript why. `cause` counts unless the sandbox was asked to stop. */
export async function recordEnd(
  change: Change,
  leaseId: string,
  endedAt: number,
  cause: Failure = SERVER_STOPPED,
): Promise<void> {
  const lease = await releaseLease(change, leaseId, endedAt);
  if (!lease) return;
  const asked = lease.stop_reason === 'server_stopped' ? SERVER_STOPPED : stopCauseOf(lease);
  change.emit({ type: 'sandbox.stopped', data: asked ?? cause });
}

/** Why the session's last kept sandbox stopped. */
export async function lastEnd(db: Database, sessionId: string): Promise<Failure> {
  const event = await db
    .selectFrom('events')
    .select('data')
    .where((row) => row.and({ session_id: sessionId, type: 'sandbox.stopped' }))
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst();
  return event ? readJson(event.data) : SERVER_STOPPED;
}
