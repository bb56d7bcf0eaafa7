import type { Catalog } from '../catalog/catalog.ts';
import { namesToolkit } from './page-readers.ts';
import type { ToolSessionConfig } from './settings.ts';

/** This is asked on every call. */
const vendorsOfApps = new WeakMap<Catalog, { slug: string; apps: string[] }[]>();

/**
 * A rule about `slack` says nothing of the tools of `slack_mcp`, which would be a way around it. So where the settings
 * hold back any of an app, its vendor's server is left out too, unless they name that.
 */
export function withVendorsHeldBack(config: ToolSessionConfig, catalog: Catalog): ToolSessionConfig {
  const { filters, options } = config;
  const { toolkits, tools } = options.require_approval;
  const held = [...(filters.toolkits.disable ?? []), ...Object.keys(filters.tools), ...toolkits];
  if (filters.toolkits.enable || held.length + tools.length === 0) return config;
  const isHeld = (slug: string): boolean =>
    held.includes(slug) || tools.some((tool) => tool.startsWith(`${slug.toUpperCase()}_`));
  const vendorsHeldBack = vendorsIn(catalog)
    .filter(({ slug, apps }) => apps.some(isHeld) && !namesToolkit(config, slug))
    .map(({ slug }) => slug);
  return { ...config, filters: { ...filters, vendorsHeldBack } };
}

function vendorsIn(catalog: Catalog): { slug: string; apps: string[] }[] {
  const vendors =
    vendorsOfApps.get(catalog) ??
    catalog.toolkits
      .map(({ slug, sameAppAs = [], partOf }) => ({
        slug,
        apps: partOf ? [...sameAppAs, partOf] : sameAppAs,
      }))
      .filter(({ apps }) => apps.length > 0);
  vendorsOfApps.set(catalog, vendors);
  return vendors;
}
