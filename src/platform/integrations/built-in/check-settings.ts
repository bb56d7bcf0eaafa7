import type { Parts } from '../../../base/parts.ts';
import { requireEffect } from '../../../engine/tool-sessions/approval-rule.ts';
import { allowsToolkit } from '../../../engine/tool-sessions/filters.ts';
import { isPreloaded } from '../../../engine/tool-sessions/preload.ts';
import type { ToolSessionSettings } from '../../../engine/tool-sessions/settings.ts';
import { appToolInRule, checkMetaToolRule, checkToolkitTables } from '../checks.ts';
import type { RuleCheck } from '../tool-backend.ts';
import { COMPOSIO_PLACE, COMPOSIO_SERVER } from '../tool-backend.ts';
import { unpinnedToolConfigOf } from './config.ts';

/** Holds `[tools.composio]` against the workspace's catalog. */
export async function checkBuiltIn(
  parts: Parts<'catalogs' | 'toolSessions'>,
  workspaceId: string,
  settings: ToolSessionSettings,
): Promise<RuleCheck> {
  const catalog = await parts.catalogs.of(workspaceId);
  const config = await unpinnedToolConfigOf(parts, workspaceId, settings);
  checkToolkitTables(settings, (slug, param) =>
    allowsToolkit(config.filters, catalog.toolkit(slug, param).slug),
  );
  requireEffect(catalog, config.options.require_approval, config.filters, COMPOSIO_PLACE);

  return (rule, param) => {
    const appTool = catalog.findTool(rule.replace(`mcp__${COMPOSIO_SERVER}__`, ''));
    if (!appTool) return checkMetaToolRule(rule, param);
    // A listed tool that no batch can run is one that a rule does hold.
    const isOnlyDirect = isPreloaded(config, appTool) && !config.options.execute.enable_multi_execute;
    if (isOnlyDirect && rule === `mcp__${COMPOSIO_SERVER}__${appTool.tool.slug}`) return;
    throw appToolInRule(rule, param, appTool.toolkit.slug, appTool.tool.slug);
  };
}
