import type { Parts } from '../../base/parts.ts';
import type { Gate } from '../../egress/gate.ts';
import { EgressPolicy } from '../../egress/policy.ts';
import { VERI_HOST, VERI_MCP_PATH } from '../environments/tools.ts';
import { HARNESSES } from '../harnesses/index.ts';
import { hostedInspector, type InspectorParts } from '../integrations/hosted/inspector.ts';
import { COMPOSIO_SERVER } from '../integrations/tool-backend.ts';
import { inspectorFor } from './mcp-rules.ts';
import { boundSecretsOf, environmentOf, mcpServersOf, type PlaceholderParts } from './placeholders.ts';
import type { SessionRow } from './rows.ts';
import { requireSessionScope } from './session-scope.ts';

export type GateParts = PlaceholderParts &
  InspectorParts &
  Parts<'knownValues' | 'sessionKeyRoutes' | 'sessions'>;

/** How long a secret that another server process rotated can stay in use here. */
const POLICY_LIFETIME_MS = 500;
/** For one run or exec, so that a loop of refused requests cannot flood the transcript. */
const MAX_RECORDED_REFUSALS = 100;
const RECORDED_LENGTH = 1000;

/** What the proxy needs to know about one sandbox of a session. */
export function gateFor(parts: GateParts, session: SessionRow): Gate {
  const { network, permissions, harness } = environmentOf(session);
  const servers = mcpServersOf(session);
  const mcpServers = servers.map(({ url, placeholder }) => ({ url, needsKey: placeholder !== undefined }));
  const hostedUrl = session.hosted_mcp_url && new URL(session.hosted_mcp_url);
  let cached: { policy: Promise<EgressPolicy>; revision: number; loadedAt: number } | undefined;
  let refusals = 0;

  return {
    workspaceId: session.workspace_id,

    policy() {
      const { revision } = parts.secrets;
      if (cached?.revision !== revision || performance.now() - cached.loadedAt > POLICY_LIFETIME_MS) {
        const policy = boundSecretsOf(parts, session).then(
          (credentials) =>
            new EgressPolicy(network.allow, credentials, { tunnel: network.tunnel, mcpServers }),
        );
        cached = { policy, revision, loadedAt: performance.now() };
      }
      return cached.policy;
    },

    inspector(request, credentials) {
      if (request.endpoint.host === VERI_HOST) {
        requireSessionScope(parts, permissions, request);
        // The rest of this host is known to be REST.
        if (request.path !== VERI_MCP_PATH) return undefined;
      }
      const rules = inspectorFor(permissions, servers, request, credentials);
      const isHosted = hostedUrl && credentials.some(({ mcpServer }) => mcpServer === COMPOSIO_SERVER);
      if (!isHosted) return rules;
      return hostedInspector(parts, request, { sessionId: session.id, mcpUrl: hostedUrl, rules });
    },

    requireRoom: () => parts.audit.requireRoom(session.id),
    record: (result) => parts.audit.record(session.id, result),

    async refused({ endpoint, method, path }, { code, message }) {
      if (++refusals > MAX_RECORDED_REFUSALS) return;
      // An agent can have its workbench started again and again, each time with a new count.
      if (!(await parts.audit.listsRefusals(session.id))) return;
      const known = await parts.knownValues.of(session.workspace_id);
      const data = {
        code,
        message: known.text(message).slice(0, RECORDED_LENGTH),
        method,
        host: known.text(endpoint.host),
        path: path.slice(0, RECORDED_LENGTH),
        expected: HARNESSES[harness].isOptionalRequest?.(endpoint.host, path) ?? false,
      };
      await parts.sessions.change(session.id, (change) => change.emit({ type: 'egress.refused', data }));
    },
  };
}
