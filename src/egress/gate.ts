import type { TollgateError } from '../base/errors.ts';
import type { Metrics } from '../base/metrics.ts';
import type { BoundSecret } from './bound-secrets.ts';
import type { McpInspector } from './mcp/inspector.ts';
import type { EgressPolicy } from './policy.ts';
import type { EgressRequest } from './request.ts';

/** A request, or with the method CONNECT and no path, a connection that is passed on unopened. */
type Attempt = Pick<EgressRequest, 'endpoint' | 'method' | 'path'>;

/** What came of an attempt. */
export interface Passage extends Attempt {
  /** Those whose real values went with it. */
  credentials: BoundSecret[];
  /** What the sandbox was answered. Undefined if it left first. */
  status: number | undefined;
  /** Set if the proxy refused it, or could not reach its host. */
  error?: TollgateError;
}

/** One sandbox's side of the proxy. */
export interface Gate {
  /** Its known values are scrubbed from every reply, whether or not the sandbox was granted them. */
  workspaceId: string;
  /** Asked for every request, so that a rotated secret takes effect at once. */
  policy(): Promise<EgressPolicy>;
  /** Asked for each request that the policy allows, with the credentials in it. Undefined unless it is MCP. */
  inspector?(request: EgressRequest, credentials: BoundSecret[]): McpInspector | undefined;
  /** Asked before anything is sent. It throws if that could not be recorded. */
  requireRoom?(): Promise<void>;
  /** Told of every attempt, as soon as its status is known. It must not throw. */
  record(passage: Passage): void;
  /** Told of each 403 too. The sandbox is answered only once this has settled. */
  refused?(attempt: Attempt, refusal: TollgateError): Promise<void>;
}

/** A host that could not be reached was still allowed. */
export function verdictOf({ error }: Pick<Passage, 'error'>): 'allowed' | 'refused' {
  return error && error.code !== 'upstream_unreachable' ? 'refused' : 'allowed';
}

export function counted(gate: Gate, { proxyRequests }: Metrics): Gate {
  return {
    ...gate,
    record(passage) {
      proxyRequests.inc({ verdict: verdictOf(passage), code: passage.error?.code ?? 'none' });
      gate.record(passage);
    },
  };
}
