import type { Parts } from '../../../base/parts.ts';
import type { User } from '../../../engine/accounts/accounts.ts';
import { readsAnyPage, withoutUnnamed } from '../../../engine/tool-sessions/page-readers.ts';
import type { ToolSessionConfig, ToolSessionSettings } from '../../../engine/tool-sessions/settings.ts';
import { COMPOSIO_PLACE } from '../tool-backend.ts';

/**
 * What `[tools.composio]` gives a session. Before there is a session, pass `matchPins: false`: accounts come and go, so
 * a pinned account need not exist yet. Settings that `wereChecked` once may name what has gone since.
 */
export async function toolConfigOf(
  { catalogs, toolSessions }: Parts<'catalogs' | 'toolSessions'>,
  user: User,
  settings: ToolSessionSettings,
  { matchPins = true, wereChecked = true } = {},
): Promise<ToolSessionConfig> {
  const wanted = matchPins ? settings : { ...settings, connected_accounts: {} };
  const resolved = await toolSessions.resolve(user, wanted, {
    place: COMPOSIO_PLACE,
    saved: wereChecked ? settings : undefined,
  });
  const pins = Object.fromEntries(Object.keys(settings.connected_accounts ?? {}).map((slug) => [slug, []]));
  const config = matchPins ? resolved : { ...resolved, pins };
  if (config.filters.toolkits.enable) return config;
  const { toolkits } = await catalogs.ofUser(user);
  const readers = toolkits
    .filter((toolkit) => readsAnyPage(catalogs.builtIn, toolkit))
    .map(({ slug }) => slug);
  return withoutUnnamed(config, readers);
}
