import { invalidField, TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import type { Catalog } from '../../engine/catalog/catalog.ts';
import { META_TOOLS } from '../../engine/meta-tools/index.ts';
import { allowsToolkit, resolveFilters } from '../../engine/tool-sessions/filters.ts';
import type { ToolSessionSettings } from '../../engine/tool-sessions/tool-sessions.ts';
import { requireAgentTools } from '../agent-tools.ts';
import { HARNESSES } from '../harnesses/index.ts';
import { parseMcpRule } from '../harnesses/permissions.ts';
import type { Platform } from '../platform.ts';
import { COMPOSIO_PLACE, COMPOSIO_SERVER, type EnvironmentConfig } from './config.ts';

/** Meta tools that are never offered here, and that an environment may deny all the same. */
const WORKBENCH_TOOLS = ['COMPOSIO_REMOTE_WORKBENCH', 'COMPOSIO_REMOTE_BASH_TOOL'];

/** Checks what the schema cannot: that all it names exists, and that each setting can take effect. */
export async function checkEnvironment(
  platform: Platform,
  workspaceId: string,
  config: EnvironmentConfig,
): Promise<void> {
  const { catalog } = platform.engine;
  if (config.tools) requireAgentTools(platform);
  if (config.tools?.composio) checkToolSettings(catalog, config.tools.composio);
  HARNESSES[config.harness].check(config);
  for (const list of ['allow', 'deny'] as const) {
    for (const rule of config.permissions[list] ?? []) {
      checkMcpRule(catalog, config, rule, `permissions.${list}`);
    }
  }
  if ((config.run_timeout_minutes ?? 0) > platform.limits.run_minutes) {
    throw invalidField(
      'run_timeout_minutes',
      `must be at most ${platform.limits.run_minutes}, unless the operator raises limits.run_minutes.`,
    );
  }
  checkSecrets(config, [...(await platform.secrets.bindings(workspaceId)).keys()]);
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

function checkMcpRule(catalog: Catalog, config: EnvironmentConfig, text: string, param: string): void {
  const appTool = catalog.findTool(text.replace(`mcp__${COMPOSIO_SERVER}__`, ''));
  if (appTool) {
    throw invalidField(
      param,
      `has "${text}", which can never apply: app tools run inside COMPOSIO_MULTI_EXECUTE_TOOL. ` +
        `Filter it under [tools.composio] instead: tools = { ${appTool.toolkit.slug} = { disable = ["${appTool.tool.slug}"] } }`,
    );
  }
  const rule = parseMcpRule(text);
  if (!rule) return;
  const servers = config.tools?.composio ? [COMPOSIO_SERVER] : [];
  if (!servers.includes(rule.server)) {
    const fix = didYouMean(rule.server, servers) || ' Remove the rule.';
    throw invalidField(
      param,
      `has "${text}", but this environment has no MCP server "${rule.server}".${fix}`,
    );
  }
  const tools = [...META_TOOLS.map(({ slug }) => slug), ...WORKBENCH_TOOLS];
  if (rule.tool !== undefined && !tools.includes(rule.tool)) {
    throw invalidField(
      param,
      `has "${text}", but ${rule.server} has no tool "${rule.tool}".${didYouMean(rule.tool, tools)}`,
    );
  }
}

function checkSecrets({ secrets, env }: EnvironmentConfig, stored: string[]): void {
  for (const name of secrets) {
    if (Object.hasOwn(env, name)) {
      throw invalidField(`env.${name}`, 'is also listed under secrets. Remove it from env.');
    }
    if (stored.includes(name)) continue;
    const unused = stored.filter((other) => !secrets.includes(other));
    const others = unused.length > 0 ? ` (It has: ${unused.slice(0, 10).join(', ')}.)` : '';
    throw new TollgateError(
      'missing_secret',
      `secrets lists ${name}, which this workspace does not have.${others} Add it with: tollgate secrets set ${name}`,
      { param: 'secrets' },
    );
  }
}
