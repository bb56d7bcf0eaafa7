import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { Gate } from '../../egress/gate.ts';
import { mayTraverseUp } from '../../egress/paths.ts';
import { EgressPolicy } from '../../egress/policy.ts';
import { isAuditRequest } from '../../egress/registries.ts';
import type { EgressRequest } from '../../egress/request.ts';
import type { Origin } from '../../engine/calls/record.ts';
import { VERI_HOST, VERI_MCP_PATH, VERI_SERVER } from '../environments/mcp-servers.ts';
import { downloadRoots } from '../environments/registries.ts';
import { HARNESSES } from '../harnesses/index.ts';
import { type Permissions, permitsMcpTool } from '../harnesses/permissions.ts';
import { hostedInspector, type InspectorParts } from '../integrations/hosted/inspector.ts';
import { COMPOSIO_SERVER } from '../integrations/tool-backend.ts';
import {
  boundSecretOf,
  type GitParts,
  gitRelayFor,
  keylessBindingsOf,
  repositoriesOf,
  servesRepository,
} from './git/grants.ts';
import { pushRecordFor } from './git/record.ts';
import { recordingCalls, recordingRefusals } from './mcp-record.ts';
import { inspectorFor, serversMeant, toolDenied } from './mcp-rules.ts';
import { boundSecretsOf, environmentOf, mcpServersOf, type PlaceholderParts } from './placeholders.ts';
import type { SessionRow } from './rows.ts';

export type GateParts = PlaceholderParts &
  GitParts &
  InspectorParts &
  Parts<'keptSandboxes' | 'knownValues' | 'sessionKeyRoutes' | 'sessions'>;

export type Asker = Pick<Origin, 'person_id' | 'key_id'>;

/** How long a secret that another server process rotated can stay in use here. */
const POLICY_LIFETIME_MS = 500;
/** For one run or exec, so that a loop of refused requests cannot flood the transcript. */
const MAX_RECORDED_REFUSALS = 100;
const RECORDED_LENGTH = 1000;

/** What the proxy needs to know about one sandbox of a session. `asker` is set if the sandbox runs for a request, not for the agent. */
export function gateFor(parts: GateParts, session: SessionRow, asker?: Asker): Gate {
  const { network, permissions, harness, repositories: listed, mcp_servers } = environmentOf(session);
  const servers = mcpServersOf(session);
  const mcpServers = servers.map(({ url, placeholder }) => ({ url, needsKey: placeholder !== undefined }));
  const registries = downloadRoots(network);
  const hostedUrl = session.hosted_mcp_url && new URL(session.hosted_mcp_url);
  /** By whether it refreshed the repositories' tokens, for which a model's requests must not wait. */
  const cached = new Map<boolean, { policy: Promise<EgressPolicy>; revision: number; loadedAt: number }>();
  const origin = { workspace_id: session.workspace_id, session_id: session.id, ...asker };
  let refusals = 0;
  let countedFor: number | undefined;

  async function loadPolicy(refreshes: boolean): Promise<EgressPolicy> {
    const [secrets, repositories] = await Promise.all([
      boundSecretsOf(parts, session),
      repositoriesOf(parts, session, { refreshes }),
    ]);
    return new EgressPolicy(network.allow, [...secrets, ...repositories.map(boundSecretOf)], {
      tunnel: network.tunnel,
      keyless: repositories.flatMap(keylessBindingsOf),
      registries,
      mcpServers,
    });
  }

  return {
    workspaceId: session.workspace_id,
    git: gitRelayFor(parts, session, pushRecordFor(parts, { ...origin, via: 'git' })),

    policy(host) {
      const { revision } = parts.secrets;
      const refreshes = servesRepository(host, listed);
      let entry = cached.get(refreshes);
      if (entry?.revision !== revision || performance.now() - entry.loadedAt > POLICY_LIFETIME_MS) {
        entry = { policy: loadPolicy(refreshes), revision, loadedAt: performance.now() };
        cached.set(refreshes, entry);
      }
      return entry.policy;
    },

    inspector(request, credentials) {
      if (request.endpoint.host === VERI_HOST) {
        requireSessionScope(parts, permissions, request);
        // The rest of this host is known to be REST.
        if (request.path !== VERI_MCP_PATH) return undefined;
      }
      const rules = inspectorFor(permissions, servers, request, credentials);
      if (hostedUrl && credentials.some(({ mcpServer }) => mcpServer === COMPOSIO_SERVER)) {
        const hosted = { ...origin, via: 'hosted', user_id: session.workspace_id } as const;
        const checked = rules && recordingRefusals(parts, hosted, COMPOSIO_SERVER, rules);
        return hostedInspector(parts, request, hosted, hostedUrl, checked);
      }
      if (!rules || request.endpoint.host === VERI_HOST) return rules;
      const own = serversMeant(servers, request, credentials).find(({ name }) =>
        mcp_servers.some((server) => server.name === name),
      );
      // What reaches the engine is put on record there.
      if (!own) return recordingRefusals(parts, { ...origin, via: 'sandbox' }, COMPOSIO_SERVER, rules);
      return recordingCalls(parts, { ...origin, via: 'mcp_server' }, own.name, rules);
    },

    requireRoom: () => parts.audit.requireRoom(session.id),
    record: (result) => parts.audit.record(session.id, result),

    async refused({ endpoint, method, path }, { code, message }) {
      // A kept sandbox has one gate for all of its runs and commands.
      const command = parts.keptSandboxes.commandsOf(session.id);
      if (command !== countedFor) [countedFor, refusals] = [command, 0];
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
        expected:
          isAuditRequest(path) || (HARNESSES[harness].isOptionalRequest?.(endpoint.host, path) ?? false),
      };
      await parts.sessions.change(session.id, (change) => change.emit({ type: 'egress.refused', data }));
    },
  };
}

/**
 * A route checks a session key's scope, but a route that needs no key never sees it. So the rest of the server, with its
 * sign-in pages and its webhooks, is refused here. Cookies are refused too, since they stand for other keys.
 */
function requireSessionScope(parts: GateParts, permissions: Permissions, request: EgressRequest): void {
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  const routes = parts.sessionKeyRoutes();
  const operation = routes.find((each) => each.method === method && each.path.test(request.path));
  if (!operation || mayTraverseUp(request.path)) {
    throw new TollgateError(
      'session_key_scope',
      'A session key may not do this. It reaches only /mcp, /v1/me, the GPU catalog, estimates, regions, datasets, training jobs, models and deployments.',
    );
  }
  if (request.headers.some(([name]) => name === 'cookie')) {
    throw new TollgateError(
      'host_not_allowed',
      `${VERI_HOST} is reachable with this session's placeholder, and with no cookie. Remove the header.`,
    );
  }
  // Otherwise a shell could do over REST what a rule denies over MCP.
  if (operation.tool && !permitsMcpTool(permissions, VERI_SERVER, operation.tool)) {
    throw toolDenied(VERI_SERVER, operation.tool);
  }
}
