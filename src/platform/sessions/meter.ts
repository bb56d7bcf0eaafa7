import { TollgateError } from '../../base/errors.ts';
import type { Meter } from '../../engine/execution/meter.ts';
import { acquireLease, leasesOf, releaseLease } from './leases.ts';
import { isAwake, pause, requireAwake } from './status.ts';
import type { Change, SessionStore } from './store.ts';

/** Counts a session's app tools before they are sent, which makes its cap exact under any concurrency. */
export function sessionMeter(sessions: SessionStore): Meter {
  return {
    admit: (sessionId, toolSlugs) =>
      sessions.change(sessionId, async (change) => {
        const { tool_calls, tool_call_cap } = change.session;
        const tools = toolSlugs.slice(0, Math.max(0, tool_call_cap - tool_calls));
        const refusal = tools.length < toolSlugs.length ? capRefusal(tool_call_cap) : undefined;
        if (tools.length === 0) {
          await pauseIfCapped(change);
          return { admitted: 0, refusal, finish: async () => {} };
        }
        requireAwake(change.session);

        change.update({ tool_calls: tool_calls + tools.length });
        change.emit({ type: 'usage', data: { scope: 'tool_call', count: tools.length, tools } });
        const lease = await acquireLease(change, 'tool_calls');
        const finish = (): Promise<void> =>
          sessions.settle(sessionId, async (later) => {
            await releaseLease(later, lease.id);
            await pauseIfCapped(later);
          });
        return { admitted: tools.length, refusal, finish };
      }),
  };
}

/** Pauses a session that is at its cap, once the tools already sent have finished. */
export async function pauseIfCapped(change: Change): Promise<void> {
  const { id, tool_calls, tool_call_cap: cap } = change.session;
  if (tool_calls < cap || !isAwake(change.session)) return;
  if ((await leasesOf(change.trx, id, ['tool_calls'])).length > 0) return;
  change.emit({ type: 'session.tool_call_cap_reached', data: { tool_calls, cap } });
  await pause(change, 'tool_call_cap');
}

function capRefusal(cap: number): TollgateError {
  return new TollgateError(
    'tool_call_cap',
    `This session has reached its cap of ${cap} tool calls, so this one was not sent. Start a new session, or have the operator raise the cap.`,
  );
}
