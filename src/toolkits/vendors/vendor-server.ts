import type { AuthMethod } from '../../engine/toolkit/auth.ts';
import type { Toolkit } from '../../engine/toolkit/toolkit.ts';

/** One MCP server that a vendor runs. */
export interface VendorServer
  extends Pick<
    Toolkit,
    'slug' | 'name' | 'description' | 'category' | 'source' | 'aliases' | 'everydayNames' | 'notes'
  > {
  url: string;
  /** Streamable HTTP if omitted. */
  transport?: 'sse';
  /** What the source says that it takes, which is offered first. A sign-in finds out for itself, so it is the default. */
  takes?: 'key' | 'nothing';
  /** Where its key goes, if not in `Authorization: Bearer`. */
  keyHeader?: { name: string; prefix?: string };
}

const SIGN_IN: AuthMethod = {
  scheme: 'OAUTH2',
  isDiscovered: true,
  authorizeUrl: '',
  tokenUrl: '',
  scopes: [],
};
const NO_CREDENTIAL: AuthMethod = { scheme: 'NO_AUTH' };

export function vendorToolkit({ url, transport, takes, keyHeader, ...about }: VendorServer): Toolkit {
  const directions = `Get a token or an API key from ${about.name}.`;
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
    kind: 'vendor_mcp',
    server: { transport: transport ?? 'http' },
    baseUrl: url,
    auth: takes ? orders[takes] : [SIGN_IN, key, NO_CREDENTIAL],
    tools: [],
    toolCount: 0,
  };
}
