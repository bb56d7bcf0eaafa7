import { VERSION } from '../../../src/toolkits/playwright/server.ts';
import { tarballsFromNpm } from '../program-cache.ts';

/** Vendors' own MCP servers. A test's registry serves them to Tollgate. */
export const MCP_PACKAGES = {
  playwright: `@playwright/mcp@${VERSION}`,
  tavily: 'tavily-mcp@0.2.22',
  supabase: '@supabase/mcp-server-supabase@0.13.0',
  hubspot: '@hubspot/mcp-server@0.4.0',
};

export default function mcpPackages() {
  return Object.values(MCP_PACKAGES).map(tarballsFromNpm);
}
