import type { TollgateError } from '../base/errors.ts';
import type { Metrics } from '../base/metrics.ts';
import type { BoundSecret } from './bound-secrets.ts';
import type { GitRelay } from './git/relay.ts';
import type { McpInspector } from './mcp/inspector.ts';
import type { EgressPolicy } from './policy.ts';
import type { EgressRequest } from './request.ts';

/** A request, or a connection that is passed on unopened, which has the method CONNECT and no path. */
type Attempt = Pick<EgressRequest, 'endpoint' | 'method' | 'path'>;

export interface AttemptResult extends Attempt {
  /** The secrets whose real values were sent. */
  secrets: BoundSecret[];
  /** The status that the sandbox got. Undefined if the sandbox disconnected first. */
  status: number | undefined;
  /** Set if the proxy refused the attempt, or could not reach its host. */
  error?: TollgateError;
}

/** One sandbox's side of the proxy. */
export interface Gate {
  /** This workspace's known values are scrubbed from every reply, whether or not the sandbox was granted them. */
  workspaceId: string;
  /** Called for every request, so that a rotated secret takes effect at once. A token for `host` must be fresh. */
  policy(host?: string): Promise<EgressPolicy>;
  /** Called for each request that the policy allows, with the secrets that it uses. Undefined unless it is MCP. */
  inspector?(request: EgressRequest, secrets: BoundSecret[]): McpInspector | undefined;
  /** Reads pushes and Git LFS. Without it, they are requests like any other. */
  git?: GitRelay;
  /** Called before anything is sent. Throws if the audit log has no room to record the attempt. */
  requireRoom?(): Promise<void>;
  /** Called for every attempt, as soon as its status is known. It must not throw. */
  record(result: AttemptResult): void;
  /** Also called for each 403. The sandbox is answered only once the promise has settled. */
  refused?(attempt: Attempt, refusal: TollgateError): Promise<void>;
}

/** A host that could not be reached was still allowed. */
export function verdictOf({ error }: Pick<AttemptResult, 'error'>): 'allowed' | 'refused' {
  return error && error.code !== 'upstream_unreachable' ? 'refused' : 'allowed';
}

export function withMetrics(gate: Gate, { proxyRequests }: Metrics): Gate {
  return {
    ...gate,
    record(result) {
      proxyRequests.inc({ verdict: verdictOf(result), code: result.error?.code ?? 'none' });
      gate.record(result);
    },
  };
}
