import { invalidField, TollgateError } from '../../../base/errors.ts';
import {
  allowsToolkit,
  type Filters,
  hasToolFilter,
  type Selection,
} from '../../../engine/tool-sessions/filters.ts';
import { COMMON_PAGE_READERS, withoutUnnamed } from '../../../engine/tool-sessions/page-readers.ts';
import { optionsOf, type ToolSessionSettings } from '../../../engine/tool-sessions/settings.ts';
import { parseMcpRule } from '../../harnesses/permissions.ts';
import { appToolInRule, checkMetaToolRule, checkToolkitTables } from '../checks.ts';
import { COMPOSIO_PLACE, COMPOSIO_SERVER, type RuleCheck } from '../tool-backend.ts';
import type { ToolSettings } from '../tool-settings.ts';

/** Meta tools begin with COMPOSIO_, and of the app tools only those of the toolkit composio_search do. */
const APP_TOOL = /^(?!COMPOSIO_)\w+$|^COMPOSIO_SEARCH_(?!TOOLS?$)/;

/** Tollgate does not know Composio's catalog, so Composio checks the slugs when a session starts. */
export function checkHosted(settings: ToolSettings): RuleCheck {
  if (settings.accounts === 'personal') {
    throw notOnHosted('accounts', "Remove it, to use the workspace's accounts, or use the built-in backend.");
  }
  const filters = filtersOf(settings);
  const { require_approval, preload, multi_account, execute } = optionsOf(settings);
  if (Object.values(require_approval).flat().length > 0) {
    throw notOnHosted('require_approval', 'Filter those tools out instead.');
  }
  if (settings.manage_connections?.enable_connection_removal) {
    throw notOnHosted(
      'manage_connections.enable_connection_removal',
      "An agent may not remove the workspace's accounts.",
    );
  }
  if (preload.tools.length > 0 && multi_account.enable) {
    throw invalidField(
      `${COMPOSIO_PLACE}preload.tools`,
      'cannot be combined with multi_account. Remove one.',
    );
  }
  const selections = [
    filters.toolkits,
    filters.tags,
    ...Object.values(filters.tools).map((rule) => rule.tags ?? rule),
  ];
  if (preload.tools === 'all' && !selections.some(({ enable }) => enable)) {
    throw invalidField(
      `${COMPOSIO_PLACE}toolkits`,
      'must list the toolkits to use, because direct tools would otherwise list the whole catalog.',
    );
  }
  if (Object.keys(filters.tools).length < Object.keys(settings.tools ?? {}).length) {
    throw invalidField(
      `${COMPOSIO_PLACE}tools`,
      'lists a toolkit twice, in different letter cases. Keep one.',
    );
  }
  checkToolkitTables(settings, (slug) => allowsToolkit(filters, slug.toLowerCase()));

  return (rule, param) => {
    const { server, tool } = parseMcpRule(rule) ?? {};
    const isAppTool = server === COMPOSIO_SERVER && tool && APP_TOOL.test(tool);
    if (!isAppTool) return checkMetaToolRule(rule, param);
    if (execute.enable_multi_execute) throw appToolInRule(rule, param, 'TOOLKIT', tool);
    const isListed = preload.tools === 'all' || preload.tools.map(upperCase).includes(tool);
    if (!isListed || tool !== upperCase(tool)) checkMetaToolRule(rule, param);
  };
}

/** The settings in Composio's own spelling. Each switch is sent, since its defaults are not ours. */
export function sessionRequest(
  workspaceId: string,
  settings: ToolSessionSettings,
  pins: Record<string, string[]>,
): object {
  const { filters, options } = withoutUnnamed(
    { filters: filtersOf(settings), pins, options: optionsOf(settings) },
    COMMON_PAGE_READERS,
  );
  const { auth_configs, manage_connections, workbench, multi_account, preload, search, execute } = options;
  const isFiltered = ['', ...Object.keys(filters.tools)].some((slug) => hasToolFilter(filters, slug));
  const tables = { ...filters, connected_accounts: pins, auth_configs: byToolkit(auth_configs, (id) => id) };
  return {
    user_id: workspaceId,
    ...Object.fromEntries(Object.entries(tables).filter(([, table]) => Object.keys(table).length > 0)),
    manage_connections: { ...manage_connections, enable_connection_removal: false },
    // Composio's proxy execute passes over tool and tag filters.
    workbench: { enable: workbench.enable, enable_proxy_execution: workbench.enable && !isFiltered },
    ...(multi_account.enable && { multi_account }),
    ...(preload.tools.length > 0 && {
      preload: { tools: preload.tools === 'all' ? 'all' : preload.tools.map(upperCase) },
    }),
    search,
    execute,
  };
}

function filtersOf({ toolkits, tools = {}, tags }: ToolSessionSettings): Filters {
  return {
    toolkits: selection(toolkits, (slug) => slug.toLowerCase()),
    tools: byToolkit(tools, (rule) =>
      rule.tags ? { tags: selection(rule.tags) } : selection(rule, upperCase),
    ),
    tags: selection(tags),
  };
}

function selection<Item>(
  written: Item[] | Selection<Item> = {},
  spell = (item: Item) => item,
): Selection<Item> {
  const { enable, disable }: Selection<Item> = Array.isArray(written) ? { enable: written } : written;
  return { ...(enable && { enable: enable.map(spell) }), ...(disable && { disable: disable.map(spell) }) };
}

function byToolkit<From, To>(table: Record<string, From>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(table).map(([slug, value]) => [slug.toLowerCase(), map(value)]));
}

function upperCase(slug: string): string {
  return slug.toUpperCase();
}

export function notOnHosted(key: string, fix: string, place = COMPOSIO_PLACE): TollgateError {
  const param = place + key;
  return new TollgateError('unsupported_setting', `${param} is not supported with hosted Composio. ${fix}`, {
    param,
  });
}
