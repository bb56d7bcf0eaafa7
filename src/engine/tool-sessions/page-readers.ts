import { isContainer } from '../../base/json.ts';
import { needsNoAccount } from '../accounts/auth/methods.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { ToolSessionConfig } from './settings.ts';

// A toolkit that fetches whatever address it is given takes data to any host, past a sandbox's network rules.
// So an environment gets one only by naming it.

/** The page readers that hosted Composio has too. */
export const COMMON_PAGE_READERS = ['composio_search', 'exa', 'firecrawl', 'tavily'];
const BUILT_IN = new Set([
  ...COMMON_PAGE_READERS,
  // These read or render a page.
  ...[
    'api2pdf',
    'browshot',
    'dataflow_kit',
    'geneea',
    'lambdatest',
    'link_fish',
    'neutrino',
    'quickchart',
    'webscraping_ai',
  ],
  // These work on an image, a recording or a video at any address.
  ...['google_cloud_vision', 'remove_bg', 'rev_ai', 'ritekit', 'shotstack', 'taggun'],
  // These exist to send requests to any address.
  ...['google_cloud_scheduler', 'google_cloud_tasks', 'runscope', 'svix'],
]);
const VENDORS = new Set([
  // These read or render a page.
  ...[
    'apify',
    'brightdata',
    'cloudflare_browser_rendering',
    'dataforseo',
    'exa_mcp',
    'firecrawl_mcp',
    'lorikeet',
    'needle',
    'parallel_search',
    'parallel_task',
    'ref',
    'scrapfly',
    'simplescraper',
    'tavily_mcp',
  ],
  // These work on media at any address, or exist to send requests to one.
  ...['cloudinary', 'globalping'],
  // These run code that can reach any address.
  ...[
    'aws',
    'cloudflare_containers',
    'cloudflare_mcp',
    'fly_sprites',
    'hugging_face',
    'motherduck',
    'wolfram',
  ],
]);
/** In a schema's JSON: an argument with a name such as `url` or `imageUrls`, or one whose format is an address. */
const ADDRESS_ARGUMENT = /"(?:[\w-]*(?:ur[il]|href)|link|website)s?":\{|"format":"(?:ur[il]|iri)/i;

const takesAddress = new WeakMap<Toolkit, boolean>();

/** An import or a vendor's server also counts if it needs no credential and one of its tools takes an address. */
export function readsAnyPage(builtIn: Pick<Catalog, 'findToolkit'>, toolkit: Toolkit): boolean {
  if (toolkit.isLocal) return false;
  if (toolkit.kind === 'vendor_mcp')
    return (
      VENDORS.has(toolkit.slug) || (toolkit.auth[0]?.scheme === 'NO_AUTH' && hasAddressArgument(toolkit))
    );
  if (builtIn.findToolkit(toolkit.slug) === toolkit) return BUILT_IN.has(toolkit.slug);
  return needsNoAccount(toolkit) && !isOffline(toolkit) && hasAddressArgument(toolkit);
}

/** One host is enough for a package to count, since that may be a service which fetches pages. */
function isOffline({ server }: Toolkit): boolean {
  return server?.transport === 'stdio' && server.network !== 'session' && server.network.hosts.length === 0;
}

function hasAddressArgument(toolkit: Toolkit): boolean {
  const takes =
    takesAddress.get(toolkit) ??
    toolkit.tools.some((tool) => ADDRESS_ARGUMENT.test(JSON.stringify(tool.inputSchema())));
  takesAddress.set(toolkit, takes);
  return takes;
}

/** Whether the settings ask for this toolkit by its name, or by that of one of its tools. */
export function namesToolkit({ filters, pins, options }: ToolSessionConfig, slug: string): boolean {
  const { require_approval, auth_configs, preload } = options;
  const toolkits = [
    ...(filters.toolkits.enable ?? []),
    ...Object.keys({ ...filters.tools, ...pins, ...auth_configs }),
    ...require_approval.toolkits,
  ];
  return (
    toolkits.some((each) => each.toLowerCase() === slug) ||
    [preload.tools, require_approval.tools].flat().some((tool) => tool.toLowerCase().startsWith(`${slug}_`))
  );
}

/** The same settings, with each of `readers` left out unless they name it. */
export function withoutUnnamed(config: ToolSessionConfig, readers: string[]): ToolSessionConfig {
  const { enable, disable = [] } = config.filters.toolkits;
  const unnamed = readers.filter((slug) => !namesToolkit(config, slug));
  if (enable || unnamed.length === 0) return config;
  const toolkits = { disable: [...new Set([...disable, ...unnamed])] };
  return { ...config, filters: { ...config.filters, toolkits } };
}

/** The web addresses among a tool's arguments. */
export function addressesIn(value: unknown): URL[] {
  if (isContainer(value)) return Object.values(value).flatMap(addressesIn);
  const url = typeof value === 'string' && /^\s*https?:\/\//i.test(value) && URL.parse(value);
  return url ? [url] : [];
}
