import type { Parts } from '../../../base/parts.ts';
import { workspaceUser } from '../../../engine/accounts/accounts.ts';
import { vendorOf } from '../../../engine/catalog/catalog.ts';
import { requireEffect } from '../../../engine/tool-sessions/approval-rule.ts';
import { allowsToolkit } from '../../../engine/tool-sessions/filters.ts';
import { Names } from '../../../engine/tool-sessions/names.ts';
import { isPreloaded } from '../../../engine/tool-sessions/preload.ts';
import type { ToolSessionSettings } from '../../../engine/tool-sessions/settings.ts';
import { appToolInRule, checkMetaToolRule, checkToolkitTables } from '../checks.ts';
import { COMPOSIO_PLACE, COMPOSIO_SERVER, type RuleCheck, type ToolBackend } from '../tool-backend.ts';
import { userFor } from '../tool-settings.ts';
import { type BuiltInAccountParts, builtInAccounts } from './accounts.ts';
import { toolConfigOf } from './config.ts';

export type BuiltInParts = BuiltInAccountParts & Parts<'toolSessions' | 'vault'>;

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

    accountsOf: (caller) => builtInAccounts(parts, caller),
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
    const appTool = catalog.findTool(slug);
    // A vendor may list the tool later, or only to personal accounts, and a batch would then run it.
    const vendor = !appTool && vendorOf(catalog, slug);
    if (vendor && config.options.execute.enable_multi_execute)
      throw appToolInRule(rule, param, vendor.slug, slug);
    if (names.isGoneTool(slug)) return;
    if (!appTool) return checkMetaToolRule(rule, param);
    // A rule does apply to a tool that is listed directly and that no batch can run.
    const isOnlyDirect = isPreloaded(config, appTool) && !config.options.execute.enable_multi_execute;
    if (isOnlyDirect && rule === `mcp__${COMPOSIO_SERVER}__${appTool.tool.slug}`) return;
    throw appToolInRule(rule, param, appTool.toolkit.slug, appTool.tool.slug);
  };
}
