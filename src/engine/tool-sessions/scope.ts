import type { AccountRow } from '../accounts/rows.ts';
import type { SearchScope } from '../search/scope.ts';
import { allowsTool, allowsToolkit } from './filters.ts';
import type { ToolSession } from './tool-sessions.ts';

/** What a search in this tool session may find. `active` is its user's active accounts. */
export function scopeOf({ catalog, filters }: ToolSession, active: AccountRow[]): SearchScope {
  const local = new Set(catalog.own.flatMap(({ slug, isLocal }) => (isLocal ? slug : [])));
  return {
    catalog,
    allowsToolkit: (slug) => local.has(slug) || allowsToolkit(filters, slug),
    allowsTool: (entry) => allowsTool(filters, entry),
    connected: new Set([...active.map(({ toolkit }) => toolkit), ...local]),
  };
}
