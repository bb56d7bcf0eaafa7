import type { Parts } from '../../../base/parts.ts';
import { AllowListsPolicy } from '../../../egress/allow-lists.ts';
import type { Gate } from '../../../egress/gate.ts';
import { EgressPolicy } from '../../../egress/policy.ts';
import type { SandboxSpec } from '../../../sandbox/driver.ts';
import { runtimeFiles, runtimeVariables } from '../../environments/runtimes.ts';
import { FIXED_VARIABLES } from '../../environments/variables.ts';
import { type GateParts, gateFor } from '../gate.ts';
import { environmentOf, mcpServersOf } from '../placeholders.ts';
import type { SessionRow } from '../rows.ts';

export type WorkbenchNetworkParts = GateParts & Parts<'proxy'>;

/** The session's own gate, with its audit and its permission rules, but no secret and no host beyond `network.allow`. */
export function withSessionNetwork(
  parts: WorkbenchNetworkParts,
  session: SessionRow,
  spec: SandboxSpec,
): SandboxSpec {
  const { allow } = environmentOf(session).network;
  const mcpServers = mcpServersOf(session).map(({ url }) => ({ url, needsKey: true }));
  const policy = new EgressPolicy(allow, [], { mcpServers });
  return behind(parts, { ...gateFor(parts, session), policy: async () => policy }, allow, spec);
}

/** For a tool session that no session owns. It has no audit trail, so its requests go to the log. */
export function withOperatorNetwork(
  parts: Parts<'log' | 'proxy'>,
  workspaceId: string,
  allow: string[],
  spec: SandboxSpec,
): SandboxSpec {
  const policy = new AllowListsPolicy([
    {
      hosts: allow,
      refusal: ({ host }) =>
        `This workbench may not reach ${host}. The operator allows hosts with workbench.allow in tollgate.toml, and restarts the server.`,
    },
  ]);
  const gate: Gate = {
    workspaceId,
    policy: async () => policy,
    record: ({ endpoint, method, status, error }) =>
      parts.log.info({ ...endpoint, method, status, error: error?.code }, 'workbench request'),
  };
  return behind(parts, gate, allow, spec);
}

function behind({ proxy }: Parts<'proxy'>, gate: Gate, allow: string[], spec: SandboxSpec): SandboxSpec {
  // Loopback means the sandbox's own, unless it is allowed by name.
  const local = ['localhost', '127.0.0.1'].filter(
    (name) => !allow.some((host) => host.split(':')[0] === name),
  );
  return {
    ...spec,
    env: { ...FIXED_VARIABLES, ...runtimeVariables(local), ...spec.env },
    etcFiles: { ...spec.etcFiles, ...runtimeFiles(proxy.caCertificate) },
    onEgress: proxy.connectionHandlerFor(gate),
  };
}
