import type { Database } from '../../base/database/database.ts';
import { TollgateError } from '../../base/errors.ts';
import { type Actor, type Count, doneBy } from '../../engine/calls/record.ts';
import { insertCalls, type NewCall } from '../../engine/calls/statements.ts';
import { together } from '../../engine/calls/together.ts';
import { MAX_TAKEN_BACK, type Meter } from '../../engine/execution/meter.ts';
import { acquireLease, releaseLease } from '../sessions/leases.ts';
import { pauseIfCapped, requireAwake } from '../sessions/status.ts';
import type { Change, SessionStore } from '../sessions/store.ts';

/** A session's lease is kept this long after its last tool, since the next is often about to come. */
const KEEP_LEASE_MS = 100;

/** The tools of one session that this server is counting or has sent. One lease covers them all. */
interface InFlightCalls {
  /** Admissions that have not finished. */
  open: number;
  leaseId?: string | undefined;
  isAtCap: boolean;
  /** Counts one batch. Those that arrive together share a transaction. */
  count(batch: NewCall[]): Promise<Count>;
  releaseTimer?: NodeJS.Timeout;
}

/** Counts a session's app tools before they are sent, which makes its cap exact under any concurrency. */
export function sessionMeter(sessions: SessionStore): Meter {
  const inFlight = new Map<string, InFlightCalls>();

  async function countTogether(
    sessionId: string,
    calls: InFlightCalls,
    batches: NewCall[][],
  ): Promise<Count[]> {
    const { counts, ...state } = await sessions.change(sessionId, async (change) => {
      const counts = batches.map((batch) => count(change, batch));
      const admitted = batches.flatMap((batch, at) => batch.slice(0, counts[at]?.admitted));
      const { acting_person_id: person_id, person_id: session_owner_id, run_id } = change.session;
      await insertCalls(change.trx, doneBy({ person_id, session_owner_id, run_id }, admitted));
      const leaseId =
        calls.leaseId ?? (admitted.length > 0 ? (await acquireLease(change, 'tool_calls')).id : undefined);
      return { counts, leaseId, isAtCap: change.session.tool_calls >= change.session.tool_call_cap };
    });
    Object.assign(calls, state);
    return counts;
  }

  function release(sessionId: string, { leaseId }: InFlightCalls): Promise<void> {
    inFlight.delete(sessionId);
    return sessions.settle(sessionId, async (change) => {
      if (leaseId) await releaseLease(change, leaseId);
      await pauseIfCapped(change);
    });
  }

  return {
    async admit(sessionId, batch) {
      const calls: InFlightCalls = inFlight.get(sessionId) ?? {
        open: 0,
        isAtCap: false,
        count: together((batches: NewCall[][]) => countTogether(sessionId, calls, batches)),
      };
      inFlight.set(sessionId, calls);
      clearTimeout(calls.releaseTimer);
      calls.open++;
      async function finish(): Promise<void> {
        if (--calls.open > 0) return;
        if (calls.isAtCap) return release(sessionId, calls);
        if (calls.leaseId)
          calls.releaseTimer = setTimeout(() => void release(sessionId, calls), KEEP_LEASE_MS);
        else inFlight.delete(sessionId);
      }

      try {
        return { ...(await calls.count(batch)), finish };
      } catch (error) {
        await finish();
        throw error;
      }
    },
    takeBack: (sessionId, tools) => sessions.settle(sessionId, async (change) => uncount(change, tools)),
  };
}

/** Who is at work in a session, for a call that the meter does not count. */
export function actorIn(db: Database, sessionId: string): Promise<Actor | undefined> {
  return db
    .selectFrom('sessions')
    .select(['acting_person_id as person_id', 'person_id as session_owner_id', 'run_id'])
    .where('id', '=', sessionId)
    .executeTakeFirst();
}

function count(change: Change, batch: NewCall[]): Count {
  const { tool_calls, tool_call_cap } = change.session;
  const tools = batch.slice(0, Math.max(0, tool_call_cap - tool_calls)).map(({ row }) => row.tool);
  if (tools.length > 0) {
    requireAwake(change.session);
    change.update({ tool_calls: tool_calls + tools.length });
    change.emit({ type: 'usage', data: { scope: 'tool_call', count: tools.length, tools } });
  }
  return {
    admitted: tools.length,
    refusal: tools.length < batch.length ? capRefusal(tool_call_cap) : undefined,
  };
}

/** The event has a negative count, so that the transcript still adds up to the session's. */
function uncount(change: Change, unsent: string[]): void {
  const { tool_calls, tool_calls_taken_back } = change.session;
  const tools = unsent.slice(0, MAX_TAKEN_BACK - tool_calls_taken_back);
  if (tools.length === 0) return;
  change.update({
    tool_calls: tool_calls - tools.length,
    tool_calls_taken_back: tool_calls_taken_back + tools.length,
  });
  change.emit({ type: 'usage', data: { scope: 'tool_call', count: -tools.length, tools } });
}

function capRefusal(cap: number): TollgateError {
  return new TollgateError(
    'tool_call_cap',
    `This session has reached its cap of ${cap} tool calls, so this one was not sent. Start a new session, or have the operator raise the cap.`,
  );
}
