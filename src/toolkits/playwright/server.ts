import type { LockedPackage, PackagedServerSpec } from '../../engine/toolkit/mcp-server.ts';

export const VERSION = '0.0.86';
const LIBRARY_VERSION = '1.66.0-alpha-2026-11-18';

/** Where the server keeps the files that it makes, such as downloads. No agent can read them. */
export const OUTPUT_FOLDER = '/tmp/playwright-output';

const CONFIG_FILE = 'tollgate/playwright.json';
const CONFIG = {
  browser: {
    browserName: 'chromium',
    isolated: true,
    launchOptions: {
      headless: true,
      // Chromium's own sandbox needs namespaces, which Tollgate's forbids.
      chromiumSandbox: false,
      // Playwright switches off most background requests, but Chromium would still ask Google for updates and about each form.
      args: ['--component-updater=url-source=about:blank', '--autofill-server-url=about:blank'],
    },
  },
  // The server would write the snapshot after an action to a file, so calls.ts asks for it in a second call.
  snapshot: { mode: 'none' },
  imageResponses: 'only',
  codegen: 'none',
  // Otherwise a page could offer tools of its own.
  webmcp: false,
  outputDir: OUTPUT_FOLDER,
  outputMaxSize: 50_000_000,
  filePaths: 'absolute',
};

function locked(name: string, version: string, integrity: string): LockedPackage {
  return { path: `node_modules/${name}`, name, version, integrity };
}

export const SERVER: PackagedServerSpec = {
  transport: 'stdio',
  program: {
    package: {
      name: '@playwright/mcp',
      version: VERSION,
      bin: 'cli.js',
      tree: [
        locked(
          '@playwright/mcp',
          VERSION,
          'sha512-4SL9OSINmik3+EObCYJIxH8BkhcqqGU6CM8XIgztW015iBVR9WR6Q0xF180Ery+xuEVyyK5r6nC2bOg3zjgCoA==',
        ),
        locked(
          'playwright',
          LIBRARY_VERSION,
          'sha512-otQ+PFujQwUSpcLjoZ1zocwpEEF/5WhsBKaOuZeRhJ3ifjyRJJskKeosaw55WYdJzwlmfugK7OMX/tey1ExhWQ==',
        ),
        locked(
          'playwright-core',
          LIBRARY_VERSION,
          'sha512-VQ60tKPjqhf/3tHJGKuQ8Qn6e28Ziorhpmh4DGBZThgQp5geZeyKmuoJF2o/OwQBs5K7LNkhxNbOclBoAicqPg==',
        ),
      ],
    },
  },
  args: ['--config', `/etc/${CONFIG_FILE}`],
  variables: {},
  network: 'session',
  etc: { [CONFIG_FILE]: JSON.stringify(CONFIG) },
};
