import { isoTime } from '../../../base/clock.ts';
import { invalidField } from '../../../base/errors.ts';
import { mapList } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import { isUnchecked, nameInApp, workspaceUser } from '../../../engine/accounts/accounts.ts';
import {
  directionsOf,
  fieldsOf,
  methodOf,
  needsNoAccount,
  tokenMethodOf,
} from '../../../engine/accounts/auth/methods.ts';
import { connectionFrom } from '../../../engine/accounts/connect.ts';
import { type DisconnectParts, disconnect } from '../../../engine/accounts/disconnect.ts';
import { identified, mustBeChecked } from '../../../engine/accounts/identify.ts';
import { askerFor, type NewLinkParts, newLink } from '../../../engine/accounts/links/new-link.ts';
import type { AccountRow } from '../../../engine/accounts/rows.ts';
import { requireEffect } from '../../../engine/tool-sessions/approval-rule.ts';
import { allowsToolkit } from '../../../engine/tool-sessions/filters.ts';
import { Names } from '../../../engine/tool-sessions/names.ts';
import { isPreloaded } from '../../../engine/tool-sessions/preload.ts';
import type { ToolSessionSettings } from '../../../engine/tool-sessions/settings.ts';
import type { AuthMethod } from '../../../engine/toolkit/auth.ts';
import type { Toolkit } from '../../../engine/toolkit/toolkit.ts';
import { appToolInRule, checkMetaToolRule, checkToolkitTables, tokenNotEnough } from '../checks.ts';
import {
  COMPOSIO_PLACE,
  COMPOSIO_SERVER,
  type RuleCheck,
  type ToolBackend,
  type WorkspaceAccounts,
} from '../tool-backend.ts';
import { userFor } from '../tool-settings.ts';
import type { Account, ConnectRequest } from '../wire.ts';
import { toolConfigOf } from './config.ts';

export type BuiltInParts = DisconnectParts &
  NewLinkParts &
  Parts<'apps' | 'firstToolsOf' | 'toolSessions' | 'vault'>;

const keyPlace = (sessionId: string): string => `sessions/${sessionId}/tool_key`;

/** Tollgate's own engine. Each tool session has a key that opens its MCP endpoint alone. */
export function builtInBackend(parts: BuiltInParts): ToolBackend {
  const { toolSessions, vault } = parts;
  return {
    check: (workspaceId, settings, isSaved) => checkBuiltIn(parts, workspaceId, settings, isSaved),

    async open(caller, { id }, settings) {
      const user = userFor(caller, settings);
      const config = await toolConfigOf(parts, user, settings);
      const toolSession = await toolSessions.create(user, config, { ownerId: id, personId: caller.personId });
      const key = await toolSessions.createKey(toolSession).catch(async (error) => {
        await toolSessions.delete({ owner_id: id });
        throw error;
      });
      return {
        tool_session_id: toolSession.id,
        sealed_tool_key: vault.seal(key, keyPlace(id)),
        hosted_mcp_url: null,
      };
    },

    keyOf: ({ id, sealed_tool_key }) => vault.open(sealed_tool_key ?? '', keyPlace(id)),

    close: ({ id }) => toolSessions.delete({ owner_id: id }),

    accountsOf: (workspaceId) => builtInAccounts(parts, workspaceId),
  };
}

/** Checks `[tools.composio]` against the workspace's catalog. */
async function checkBuiltIn(
  parts: BuiltInParts,
  workspaceId: string,
  settings: ToolSessionSettings,
  isSaved: boolean,
): Promise<RuleCheck> {
  const user = workspaceUser(workspaceId);
  const catalog = await parts.catalogs.ofUser(user);
  const config = await toolConfigOf(parts, user, settings, { matchPins: false, wereChecked: isSaved });
  // The rest finds slips in a new file. A rule that has lost its effect since it was saved must not block a session.
  if (isSaved) return () => {};
  const names = new Names(catalog);
  checkToolkitTables(settings, (slug, param) => allowsToolkit(config.filters, names.toolkit(slug, param)));
  requireEffect(catalog, config.options.require_approval, config.filters, COMPOSIO_PLACE);

  return (rule, param) => {
    const slug = rule.replace(`mcp__${COMPOSIO_SERVER}__`, '');
    if (names.isGoneTool(slug)) return;
    const appTool = catalog.findTool(slug);
    if (!appTool) return checkMetaToolRule(rule, param);
    // A rule does apply to a tool that is listed directly and that no batch can run.
    const isOnlyDirect = isPreloaded(config, appTool) && !config.options.execute.enable_multi_execute;
    if (isOnlyDirect && rule === `mcp__${COMPOSIO_SERVER}__${appTool.tool.slug}`) return;
    throw appToolInRule(rule, param, appTool.toolkit.slug, appTool.tool.slug);
  };
}

function builtInAccounts(parts: BuiltInParts, workspaceId: string): WorkspaceAccounts {
  const user = workspaceUser(workspaceId);
  const toolkitOf = async (slug: string): Promise<Toolkit> =>
    (await parts.catalogs.of(workspaceId)).toolkit(slug);

  return {
    async describe(slug) {
      const toolkit = await toolkitOf(slug);
      const needsHost = toolkit.hostFields?.some((field) => field.default === undefined);
      const directions = !needsHost && directionsOf(tokenMethodOf(toolkit));
      return {
        object: 'toolkit',
        slug: toolkit.slug,
        name: toolkit.name,
        kind: toolkit.kind,
        token_directions: directions || null,
      };
    },

    async link(slug, { alias, scopes, callback_url }) {
      const toolkit = await toolkitOf(slug);
      const config = await parts.authConfigs.defaultFor(workspaceId, toolkit);
      const terms = { alias, scopes, asker: askerFor(user), callbackUrl: callback_url };
      const { account, url } = await newLink(parts, user, toolkit, config, terms);
      return { ...present(account), redirect_url: url };
    },

    add: async (slug, request) =>
      present(await connectAtOnce(parts, workspaceId, await toolkitOf(slug), request)),

    list: async (page) => mapList(await parts.accounts.list(user, page), present),

    makeDefault: async (id) => present(await parts.accounts.makeDefault(await parts.accounts.get(user, id))),

    async disconnect(id) {
      const account = await parts.accounts.get(user, id);
      return { id: account.id, ...(await disconnect(parts, account)) };
    },
  };
}

async function connectAtOnce(
  parts: BuiltInParts,
  workspaceId: string,
  toolkit: Toolkit,
  request: ConnectRequest,
): Promise<AccountRow> {
  const { token, credentials, auth_scheme, alias, verify } = request;
  if (needsNoAccount(toolkit)) throw invalidField('token', `has no use: ${toolkit.name} needs no account.`);
  const method = auth_scheme
    ? methodOf(toolkit, auth_scheme, 'auth_scheme')
    : ((token === undefined ? pastedMethodOf(toolkit, Object.keys(credentials ?? {})) : undefined) ??
      tokenMethodOf(toolkit));
  if (!method) throw tokenNotEnough(toolkit.name);
  const way = { toolkit, method, config: await parts.authConfigs.managedFor(workspaceId, toolkit) };
  const given = await connectionFrom(parts, way, { token, ...credentials });
  const connection = verify || mustBeChecked(toolkit) ? await identified(parts, way, given) : given;
  return parts.accounts.add(workspaceUser(workspaceId), way, alias, connection);
}

/** Of the methods that need no sign-in, the first that has all the given fields, or else the first. */
function pastedMethodOf(toolkit: Toolkit, given: string[]): AuthMethod | undefined {
  const methods = toolkit.auth.filter((method) => 'directions' in method || method.scheme === 'S2S_OAUTH2');
  const fits = (method: AuthMethod): boolean =>
    given.every((name) => fieldsOf(toolkit, method).some((field) => field.name === name));
  return methods.find(fits) ?? methods[0];
}

function present(account: AccountRow): Account {
  const { id, toolkit, alias, status, status_reason, created_at } = account;
  return {
    account_id: id,
    object: 'account',
    toolkit,
    alias,
    status,
    status_reason,
    user_name: nameInApp(account) ?? null,
    is_default: account.is_default === 1,
    unchecked: isUnchecked(account),
    created_at: isoTime(created_at),
  };
}
