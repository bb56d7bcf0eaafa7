import type { Parts } from '../../../base/parts.ts';
import { workspaceUser } from '../../../engine/accounts/accounts.ts';
import { readsAnyPage, withoutUnnamed } from '../../../engine/tool-sessions/page-readers.ts';
import type { ToolSessionConfig, ToolSessionSettings } from '../../../engine/tool-sessions/settings.ts';
import { COMPOSIO_PLACE } from '../tool-backend.ts';

/** What `[tools.composio]` gives a session. */
export async function toolConfigOf(
  parts: Parts<'catalogs' | 'toolSessions'>,
  workspaceId: string,
  settings: ToolSessionSettings,
): Promise<ToolSessionConfig> {
  const config = await parts.toolSessions.resolve(workspaceUser(workspaceId), settings, COMPOSIO_PLACE);
  return withoutUnnamedReaders(parts, workspaceId, config);
}

/** The same before there is a session. Accounts come and go, so a pin is not yet matched to one. */
export async function unpinnedToolConfigOf(
  parts: Parts<'catalogs' | 'toolSessions'>,
  workspaceId: string,
  settings: ToolSessionSettings,
): Promise<ToolSessionConfig> {
  const unpinned = { ...settings, connected_accounts: {} };
  const config = await parts.toolSessions.resolve(workspaceUser(workspaceId), unpinned, COMPOSIO_PLACE);
  const pins = Object.fromEntries(Object.keys(settings.connected_accounts ?? {}).map((slug) => [slug, []]));
  return withoutUnnamedReaders(parts, workspaceId, { ...config, pins });
}

async function withoutUnnamedReaders(
  { catalogs }: Parts<'catalogs'>,
  workspaceId: string,
  config: ToolSessionConfig,
): Promise<ToolSessionConfig> {
  if (config.filters.toolkits.enable) return config;
  const { toolkits } = await catalogs.of(workspaceId);
  const readers = toolkits.flatMap((toolkit) =>
    readsAnyPage(catalogs.builtIn, toolkit) ? toolkit.slug : [],
  );
  return withoutUnnamed(config, readers);
}
