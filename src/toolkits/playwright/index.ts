import { defineToolkit } from '../builder/toolkit.ts';
import { actionTools } from './actions.ts';
import { navigationTools } from './navigation.ts';
import { readingTools } from './reading.ts';
import { SERVER, VERSION } from './server.ts';

export default defineToolkit({
  slug: 'playwright',
  name: 'Playwright',
  description: 'Drive a real browser in a sandbox: click, type and take screenshots. It needs no account.',
  category: 'developer tools',
  cues: [{ words: 'browser, chromium, headless' }],
  source: {
    name: `Written by hand for Microsoft's @playwright/mcp ${VERSION}`,
    date: '2026-12',
    licence: 'Apache-2.0',
  },
  notes: [
    "The browser reaches only what the environment's network.allow lists, and holds none of its secrets. Outside an environment, the operator's workbench.allow decides.",
    'Each tool session has its own browser. Its tabs and cookies are gone when the session ends, or when it has been idle.',
    "It needs Chromium on the server. Playwright's package is fetched from npm on the first call.",
    'Files cannot be uploaded or downloaded.',
  ],
  leftOut: {
    PLAYWRIGHT_BROWSER_FILE_UPLOAD:
      "It takes paths in the browser's sandbox, which holds none of an agent's files.",
    PLAYWRIGHT_BROWSER_RUN_CODE_UNSAFE:
      "It runs code in Playwright's own process, outside any page. PLAYWRIGHT_BROWSER_EVALUATE runs code in the page.",
  },
  server: SERVER,
  // Nothing is sent there.
  baseUrl: 'https://playwright.dev',
  auth: [{ scheme: 'NO_AUTH' }],
  tools: [...navigationTools, ...readingTools, ...actionTools],
});
