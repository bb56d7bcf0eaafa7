import { join } from 'node:path';
import { VERSION } from '../../../src/toolkits/playwright/server.ts';
import { fromNpm, tarballsFromNpm } from '../program-cache.ts';

/** Vendors' own MCP servers. A test's registry serves them to Tollgate. */
export const MCP_PACKAGES = {
  playwright: `@playwright/mcp@${VERSION}`,
  tavily: 'tavily-mcp@0.2.22',
  supabase: '@supabase/mcp-server-supabase@0.13.0',
  hubspot: '@hubspot/mcp-server@0.4.0',
};

/** The program of Playwright's server, to run without Tollgate. */
export function playwrightServer() {
  return join(fromNpm(MCP_PACKAGES.playwright), '@playwright/mcp/cli.js');
}

export default function installAll() {
  playwrightServer();
  for (const spec of Object.values(MCP_PACKAGES)) tarballsFromNpm(spec);
}
