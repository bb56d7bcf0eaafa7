import { invalidField } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import type { Catalog } from '../../engine/catalog/catalog.ts';
import { META_TOOLS } from '../../engine/meta-tools/index.ts';
import { allowsToolkit, resolveFilters } from '../../engine/tool-sessions/filters.ts';
import type { ToolSessionSettings } from '../../engine/tool-sessions/tool-sessions.ts';
import { requireAgentTools } from '../agent-tools.ts';
import { parseMcpRule } from '../harnesses/permissions.ts';
import type { Platform } from '../platform.ts';
import { COMPOSIO_PLACE, COMPOSIO_SERVER, type ToolsConfig, WORKBENCH_TOOLS } from './tools.ts';

/** Checks `[tools]`, and returns a check for a permission rule that may name one of its tools. */
export async function checkTools(
  platform: Platform,
  _workspaceId: string,
  tools: ToolsConfig | undefined,
): Promise<(rule: string, param: string) => void> {
  const { catalog } = platform.engine;
  if (tools) requireAgentTools(platform);
  if (!tools?.composio) return () => {};
  checkToolSettings(catalog, tools.composio);
  return (rule, param) => checkRule(catalog, rule, param);
}

function checkToolSettings(catalog: Catalog, settings: ToolSessionSettings): void {
  const filters = resolveFilters(catalog, settings, COMPOSIO_PLACE);
  for (const table of ['tools', 'connected_accounts'] as const) {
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

function checkRule(catalog: Catalog, text: string, param: string): void {
  const appTool = catalog.findTool(text.replace(`mcp__${COMPOSIO_SERVER}__`, ''));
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
