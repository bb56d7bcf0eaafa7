import { invalidField } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import { workspaceUser } from '../../engine/accounts/accounts.ts';
import { requireEffect } from '../../engine/approvals/rule.ts';
import type { Catalog } from '../../engine/catalog/catalog.ts';
import { META_TOOLS } from '../../engine/meta-tools/index.ts';
import { allowsToolkit, type Filters } from '../../engine/tool-sessions/filters.ts';
import { isPreloaded } from '../../engine/tool-sessions/preload.ts';
import type { ToolSessionConfig, ToolSessionSettings } from '../../engine/tool-sessions/settings.ts';
import { requireAgentTools } from '../agent-tools.ts';
import { parseMcpRule } from '../harnesses/permissions.ts';
import type { Platform } from '../platform.ts';
import { COMPOSIO_PLACE, COMPOSIO_SERVER, type ToolsConfig, WORKBENCH_TOOLS } from './tools.ts';

/** Checks `[tools]`, and returns a check for a permission rule that may name one of its tools. */
export async function checkTools(
  platform: Platform,
  workspaceId: string,
  tools: ToolsConfig | undefined,
): Promise<(rule: string, param: string) => void> {
  if (tools) requireAgentTools(platform);
  if (!tools?.composio) return () => {};
  const catalog = await platform.engine.catalogs.of(workspaceId);
  // Accounts come and go, so pins are resolved when a session is made.
  const unpinned = { ...tools.composio, connected_accounts: {} };
  const config = await platform.engine.toolSessions.resolve(
    workspaceUser(workspaceId),
    unpinned,
    COMPOSIO_PLACE,
  );
  checkToolSettings(catalog, config.filters, tools.composio);
  requireEffect(catalog, config.options.require_approval, config.filters, COMPOSIO_PLACE);
  return (rule, param) => checkRule(catalog, config, rule, param);
}

function checkToolSettings(catalog: Catalog, filters: Filters, settings: ToolSessionSettings): void {
  for (const table of ['tools', 'connected_accounts', 'auth_configs'] as const) {
    for (const slug of Object.keys(settings[table] ?? {})) {
      const param = `${COMPOSIO_PLACE}${table}.${slug}`;
      if (allowsToolkit(filters, catalog.toolkit(slug, param).slug)) continue;
      throw invalidField(
        param,
        `has no effect, because ${COMPOSIO_PLACE}toolkits leaves ${slug} out. Remove one or the other.`,
      );
    }
  }
}

function checkRule(catalog: Catalog, config: ToolSessionConfig, text: string, param: string): void {
  const appTool = catalog.findTool(text.replace(`mcp__${COMPOSIO_SERVER}__`, ''));
  // A listed tool that no batch can run is one that a rule does hold.
  const isOnlyDirect =
    appTool && isPreloaded(config, appTool) && !config.options.execute.enable_multi_execute;
  if (isOnlyDirect && text === `mcp__${COMPOSIO_SERVER}__${appTool.tool.slug}`) return;
  if (appTool) {
    throw invalidField(
      param,
      `has "${text}", which can never apply: app tools run inside COMPOSIO_MULTI_EXECUTE_TOOL. ` +
        `Filter it under [tools.composio] instead: tools = { ${appTool.toolkit.slug} = { disable = ["${appTool.tool.slug}"] } }`,
    );
  }
  const rule = parseMcpRule(text);
  if (rule?.server !== COMPOSIO_SERVER) return;
  const tools = [...META_TOOLS.map(({ slug }) => slug), ...WORKBENCH_TOOLS];
  if (rule.tool !== undefined && !tools.includes(rule.tool)) {
    throw invalidField(
      param,
      `has "${text}", but ${rule.server} has no tool "${rule.tool}".${didYouMean(rule.tool, tools)}`,
    );
  }
}
