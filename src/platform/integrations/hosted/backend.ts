import { TollgateError } from '../../../base/errors.ts';
import type { ToolSessionSettings } from '../../../engine/tool-sessions/settings.ts';
import { memberIdOf } from '../../../tenancy/keys.ts';
import { COMPOSIO_PLACE, type ToolBackend } from '../tool-backend.ts';
import { accountsAt, hostedAccounts } from './accounts.ts';
import { ComposioApi, unavailable } from './api.ts';
import { createHostedSession, deleteHostedSession, type HostedSessionParts } from './sessions.ts';
import { checkHosted, notOnHosted, sessionRequest } from './settings.ts';

/** Composio's own service. A workspace is one user of the operator's project, and the key is the operator's. */
export function hostedBackend(parts: HostedSessionParts): ToolBackend {
  return {
    check: async (_workspaceId, settings) => checkHosted(settings),

    async open(_caller, { workspace_id }, settings) {
      const api = new ComposioApi(parts);
      const pins = await resolvePins(api, workspace_id, settings);
      const request = sessionRequest(workspace_id, settings, pins);
      const { session_id, mcp } = await createHostedSession(api, request);
      // The operator's key is bound to this URL and all below it, so it must be this session's alone.
      const url = URL.parse(mcp.url);
      if (url?.origin === api.origin && url.pathname.split('/').includes(session_id)) {
        return {
          tool_session_id: session_id,
          sealed_tool_key: null,
          hosted_mcp_url: url.origin + url.pathname + url.search,
        };
      }
      await deleteHostedSession(parts, session_id, api.origin);
      throw unavailable(
        `The MCP URL that it gave is not this session's own at ${api.origin}. The operator checks composio.base_url.`,
      );
    },

    keyOf: ({ hosted_mcp_url }) => new ComposioApi(parts, hosted_mcp_url ?? undefined).key,

    async close({ tool_session_id: id, hosted_mcp_url: url }) {
      if (id && url) await deleteHostedSession(parts, id, new URL(url).origin);
    },

    accountsOf(caller) {
      const accounts = hostedAccounts(parts, caller.workspaceId);
      if (memberIdOf(caller)) throw noPersonalAccounts();
      return {
        ...accounts,
        link: (slug, request) =>
          request.personal ? Promise.reject(noPersonalAccounts()) : accounts.link(slug, request),
        add: (slug, request) =>
          request.personal ? Promise.reject(noPersonalAccounts()) : accounts.add(slug, request),
      };
    },
  };
}

function noPersonalAccounts(): TollgateError {
  return notOnHosted('personal', "Every account there is the workspace's, and an admin connects it.", '');
}

/** Turns aliases into ids, of this workspace's accounts only: the project holds every workspace's. */
async function resolvePins(
  api: ComposioApi,
  workspaceId: string,
  { connected_accounts = {} }: ToolSessionSettings,
): Promise<Record<string, string[]>> {
  const wanted = Object.entries(connected_accounts);
  const accounts = wanted.length > 0 ? await accountsAt(api, workspaceId) : [];
  const pins = wanted.map(([slug, names]) => {
    const param = `${COMPOSIO_PLACE}connected_accounts.${slug}`;
    const usable = accounts.filter(
      ({ toolkit, status }) => toolkit === slug.toLowerCase() && status !== 'INACTIVE',
    );
    const ids = [names].flat().map((name) => {
      const account = usable.find(({ account_id, alias }) => account_id === name || alias === name);
      if (account) return account.account_id;
      throw new TollgateError(
        'no_connected_account',
        `${param}: There is no ${slug} account "${name}" to use here. See them with: tollgate accounts list`,
        { param },
      );
    });
    return [slug.toLowerCase(), ids];
  });
  return Object.fromEntries(pins);
}
