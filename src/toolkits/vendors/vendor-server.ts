import type { AuthMethod } from '../../engine/toolkit/auth.ts';
import type { Toolkit } from '../../engine/toolkit/toolkit.ts';

/** One MCP server that a vendor runs. */
interface VendorServer
  extends Pick<
    Toolkit,
    | 'slug'
    | 'name'
    | 'description'
    | 'source'
    | 'aliases'
    | 'everydayNames'
    | 'sameAppAs'
    | 'partOf'
    | 'notes'
  > {
  url: string;
  /** Streamable HTTP if omitted. */
  transport?: 'sse';
  /** What the source says that it takes, which is offered first. A sign-in finds out for itself, so it is the default. */
  takes?: 'key' | 'nothing';
  /** Where its key goes, if not in `Authorization: Bearer`. */
  keyHeader?: { name: string; prefix?: string };
}

/** Servers by the catalog's categories. */
export type ByCategory = Record<string, VendorServer[]>;

export const NEEDS_OAUTH_APP =
  'It is not known to register clients by itself. To sign in, register an OAuth app with the vendor and save it in Tollgate first.';
export const LISTED_REDIRECTS =
  'Its source says that it refuses redirect addresses that the vendor has not listed, so signing in may fail. A token is the other way to connect.';
const UNTRIED =
  "Tollgate has never tried this server: its address comes from a public source. Its tools are the vendor's own, and appear once an account is connected.";

const SIGN_IN: AuthMethod = {
  scheme: 'OAUTH2',
  isDiscovered: true,
  authorizeUrl: '',
  tokenUrl: '',
  scopes: [],
};
const NO_CREDENTIAL: AuthMethod = { scheme: 'NO_AUTH' };

/** A slug must never change, since accounts and settings hold it. */
export function server(
  slug: string,
  name: string,
  url: string,
  source: Toolkit['source'],
  more: Omit<VendorServer, 'slug' | 'name' | 'url' | 'source'>,
): VendorServer {
  return { slug, name, url, source, ...more };
}

export function vendorToolkit(
  { url, transport, takes, keyHeader, notes = [], ...about }: VendorServer,
  category: string,
): Toolkit {
  const directions = `Get a token or an API key for ${about.name}.`;
  const key: AuthMethod = keyHeader
    ? {
        scheme: 'API_KEY',
        directions,
        keys: [{ field: 'api_key', label: 'API key', in: 'header', ...keyHeader }],
      }
    : { scheme: 'BEARER_TOKEN', directions };
  const orders = { key: [key, SIGN_IN], nothing: [NO_CREDENTIAL, SIGN_IN, key] };
  return {
    ...about,
    category,
    notes: [UNTRIED, ...notes],
    kind: 'vendor_mcp',
    server: { transport: transport ?? 'http' },
    baseUrl: url,
    auth: takes ? orders[takes] : [SIGN_IN, key, NO_CREDENTIAL],
    tools: [],
    toolCount: 0,
  };
}
