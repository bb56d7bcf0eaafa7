import type { Parts } from '../../../base/parts.ts';
import type { WorkbenchHost } from '../../../engine/workbench/host.ts';
import type { SandboxProcess, SandboxSpec } from '../../../sandbox/driver.ts';
import { requireBudget } from '../cost/budget.ts';
import { acquireLease, releaseLease, STOP_REASONS, type StopReason } from '../leases.ts';
import { requireAwake, requireLive } from '../status.ts';
import { supervise } from '../supervise.ts';
import { type WorkbenchNetworkParts, withOperatorNetwork, withSessionNetwork } from './network.ts';

/** The longest that a timer can wait. The engine keeps the limits that matter. */
const NO_TIME_LIMIT_MS = 2 ** 31 - 1;

/** Runs workbenches under their session's leases, budget and network rules. `partsOf` works once all parts are built. */
export function workbenchHost(
  early: Parts<'instance' | 'peers' | 'sandboxes'>,
  operatorAllows: string[],
  partsOf: () => WorkbenchNetworkParts & Parts<'notifier' | 'sandboxes'>,
): WorkbenchHost {
  return {
    ...early,

    async withSandbox({ workspaceId, ownerId: sessionId }, purpose, spec, use) {
      const parts = partsOf();
      const isOffline = purpose === 'files';
      if (sessionId === null) {
        return unsupervised(
          parts,
          isOffline ? spec : withOperatorNetwork(parts, workspaceId, operatorAllows, spec),
          use,
        );
      }
      const { lease, session } = await parts.sessions.change(sessionId, async (change) => {
        (isOffline ? requireLive : requireAwake)(change.session);
        return { lease: await acquireLease(change, purpose), session: change.session };
      });
      try {
        const whole = isOffline ? spec : withSessionNetwork(parts, session, spec);
        return (await supervise(parts, lease, whole, NO_TIME_LIMIT_MS, use)).result;
      } finally {
        await parts.sessions.settle(sessionId, (change) => releaseLease(change, lease.id));
      }
    },

    async beginCell(sessionId) {
      if (sessionId === null) return async () => undefined;
      const { sessions } = partsOf();
      const lease = await sessions.change(sessionId, (change) => {
        requireAwake(change.session);
        requireBudget(change.session, change.instance);
        return acquireLease(change, 'exec');
      });
      return async () => {
        let reason: StopReason | null | undefined;
        await sessions.settle(sessionId, async (change) => {
          reason = (await releaseLease(change, lease.id))?.stop_reason as StopReason | null;
        });
        return reason ? STOP_REASONS[reason] : undefined;
      };
    },
  };
}

/** For a tool session that no session owns: only the engine ever stops its sandbox. */
async function unsupervised<Result>(
  { sandboxes }: Parts<'sandboxes'>,
  spec: SandboxSpec,
  use: (process: SandboxProcess, stopped: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const process = await sandboxes.spawn(spec);
  try {
    return await use(process, new AbortController().signal);
  } finally {
    process.stop();
    process.stdout.destroy();
    process.stderr.destroy();
    await process.exited;
  }
}
