import type { Parts } from '../../base/parts.ts';
import { AllowListsPolicy } from '../../egress/allow-lists.ts';
import type { Gate } from '../../egress/gate.ts';
import { EgressPolicy } from '../../egress/policy.ts';
import type { WorkbenchHost } from '../../engine/workbench/host.ts';
import type { SandboxProcess, SandboxSpec } from '../../sandbox/driver.ts';
import { runtimeFiles, sandboxVariables } from '../environments/runtimes.ts';
import { requireBudget } from './cost/budget.ts';
import { gateFor } from './gate.ts';
import { holdLease } from './leases.ts';
import { environmentOf, mcpServersOf } from './placeholders.ts';
import type { SessionRow } from './rows.ts';
import type { SessionSandboxParts } from './sandbox.ts';
import { requireAwake, requireLive } from './status.ts';
import { type SuperviseParts, supervise } from './supervise.ts';

/** The longest that a timer can wait. The engine keeps the limits that matter. */
const NO_TIME_LIMIT_MS = 2 ** 31 - 1;

type HostParts = SessionSandboxParts & SuperviseParts;

interface Network {
  gate: Gate;
  allow: string[];
}

/** Runs workbenches and browsers under their session's leases, budget and network rules. `getParts` works once all parts are built. */
export function workbenchHost(
  early: Parts<'instance' | 'peers' | 'sandboxes'>,
  operatorAllows: string[],
  getParts: () => HostParts,
): WorkbenchHost {
  return {
    ...early,

    async withSandbox({ workspaceId, ownerId: sessionId }, purpose, spec, use, onAttempt) {
      const parts = getParts();
      const isOffline = purpose === 'files';
      if (sessionId === null) {
        const network = operatorNetwork(parts, workspaceId, operatorAllows, purpose);
        return unsupervised(parts, isOffline ? spec : withProxy(parts, network, spec, onAttempt), use);
      }
      const [kind, check] = isOffline
        ? (['files', requireLive] as const)
        : (['workbench', requireAwake] as const);
      await using lease = await holdLease(parts, sessionId, kind, ({ session }) => check(session));
      const whole = isOffline
        ? spec
        : withProxy(parts, sessionNetwork(parts, lease.session), spec, onAttempt);
      return (await supervise(parts, lease, whole, NO_TIME_LIMIT_MS, use)).result;
    },

    async beginCell(sessionId) {
      if (sessionId === null) return async () => undefined;
      const lease = await holdLease(getParts(), sessionId, 'exec', ({ session, instance }) => {
        requireAwake(session);
        requireBudget(session, instance);
      });
      return async () => (await lease.release())?.message;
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

/** The session's own gate, with its audit and its permission rules, but no secret and no host beyond `network.allow`. */
function sessionNetwork(parts: HostParts, session: SessionRow): Network {
  const { allow } = environmentOf(session).network;
  const mcpServers = mcpServersOf(session).map(({ url }) => ({ url, needsKey: true }));
  const policy = new EgressPolicy(allow, [], { mcpServers });
  return { gate: { ...gateFor(parts, session), policy: async () => policy }, allow };
}

/** For a tool session that no session owns. It has no audit trail, so its requests go to the log. */
function operatorNetwork(parts: HostParts, workspaceId: string, allow: string[], purpose: string): Network {
  const policy = new AllowListsPolicy([
    {
      hosts: allow,
      refusal: ({ host }) =>
        `This ${purpose} may not reach ${host}. The operator allows hosts with workbench.allow in tollgate.toml, and restarts the server.`,
    },
  ]);
  const gate: Gate = {
    workspaceId,
    policy: async () => policy,
    record: ({ endpoint, method, status, error }) =>
      parts.log.info({ ...endpoint, method, status, error: error?.code }, `${purpose} request`),
  };
  return { gate, allow };
}

function withProxy(
  { proxy }: Parts<'proxy'>,
  { gate, allow }: Network,
  spec: SandboxSpec,
  onAttempt: Gate['record'] | undefined,
): SandboxSpec {
  const record: Gate['record'] = (result) => {
    gate.record(result);
    onAttempt?.(result);
  };
  return {
    ...spec,
    env: { ...sandboxVariables({}, allow), ...spec.env },
    etcFiles: { ...spec.etcFiles, ...runtimeFiles(proxy.caCertificate) },
    namedHosts: allow,
    onEgress: proxy.connectionHandlerFor({ ...gate, record }),
  };
}
