import { setImmediate as nextTurn } from 'node:timers/promises';
import { TollgateError } from '../../base/errors.ts';
import type { Admission, Meter } from '../../engine/execution/meter.ts';
import { acquireLease, releaseLease } from '../sessions/leases.ts';
import { pauseIfCapped, requireAwake } from '../sessions/status.ts';
import type { Change, SessionStore } from '../sessions/store.ts';

/** A session's lease is kept this long after its last tool, since the next is often about to come. */
const LINGER_MS = 100;
/** Past this, unsent tools stay counted. Otherwise no cap would end a loop of them, and its events would fill the disk. */
const MOST_TAKEN_BACK = 10_000;

type Count = Omit<Admission, 'finish'>;

/** The tools of one session that this server is counting or has sent. One lease covers them all. */
interface Flight {
  /** Admissions that have not finished. */
  open: number;
  leaseId: string | undefined;
  isAtCap: boolean;
  /** The batches for the next transaction, which calls that arrive together share. */
  next: { batches: string[][]; counts: Promise<Count[]> } | undefined;
  /** Settles after the last transaction that was asked for. */
  last: Promise<unknown>;
  linger?: NodeJS.Timeout;
}

/** Counts a session's app tools before they are sent, which makes its cap exact under any concurrency. */
export function sessionMeter(sessions: SessionStore): Meter {
  const flights = new Map<string, Flight>();

  async function countTogether(sessionId: string, flight: Flight, batches: string[][]): Promise<Count[]> {
    await Promise.all([flight.last, nextTurn()]);
    flight.next = undefined;
    const { counts, ...state } = await sessions.change(sessionId, async (change) => {
      const counts = batches.map((slugs) => count(change, slugs));
      const isSending = counts.some(({ admitted }) => admitted > 0);
      const leaseId =
        flight.leaseId ?? (isSending ? (await acquireLease(change, 'tool_calls')).id : undefined);
      return { counts, leaseId, isAtCap: change.session.tool_calls >= change.session.tool_call_cap };
    });
    Object.assign(flight, state);
    return counts;
  }

  function land(sessionId: string, { leaseId }: Flight): Promise<void> {
    flights.delete(sessionId);
    return sessions.settle(sessionId, async (change) => {
      if (leaseId) await releaseLease(change, leaseId);
      await pauseIfCapped(change);
    });
  }

  return {
    async admit(sessionId, toolSlugs) {
      const flight = flights.get(sessionId) ?? {
        open: 0,
        leaseId: undefined,
        isAtCap: false,
        next: undefined,
        last: Promise.resolve(),
      };
      flights.set(sessionId, flight);
      clearTimeout(flight.linger);
      flight.open++;
      async function finish(): Promise<void> {
        if (--flight.open > 0) return;
        if (flight.isAtCap) return land(sessionId, flight);
        if (flight.leaseId) flight.linger = setTimeout(() => void land(sessionId, flight), LINGER_MS);
        else flights.delete(sessionId);
      }

      if (!flight.next) {
        const batches: string[][] = [];
        flight.next = { batches, counts: countTogether(sessionId, flight, batches) };
        flight.last = flight.next.counts.catch(() => {});
      }
      const at = flight.next.batches.push(toolSlugs) - 1;
      try {
        return { ...((await flight.next.counts)[at] as Count), finish };
      } catch (error) {
        await finish();
        throw error;
      }
    },
    takeBack: (sessionId, tools) => sessions.settle(sessionId, async (change) => uncount(change, tools)),
  };
}

function count(change: Change, toolSlugs: string[]): Count {
  const { tool_calls, tool_call_cap } = change.session;
  const tools = toolSlugs.slice(0, Math.max(0, tool_call_cap - tool_calls));
  if (tools.length > 0) {
    requireAwake(change.session);
    change.update({ tool_calls: tool_calls + tools.length });
    change.emit({ type: 'usage', data: { scope: 'tool_call', count: tools.length, tools } });
  }
  return {
    admitted: tools.length,
    refusal: tools.length < toolSlugs.length ? capRefusal(tool_call_cap) : undefined,
  };
}

/** The event has a negative count, so that the transcript still adds up to the session's. */
function uncount(change: Change, unsent: string[]): void {
  const { tool_calls, tool_calls_taken_back } = change.session;
  const tools = unsent.slice(0, MOST_TAKEN_BACK - tool_calls_taken_back);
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
