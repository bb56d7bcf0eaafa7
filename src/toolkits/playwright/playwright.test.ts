// test/toolkits/playwright.full.test.ts runs every tool in a real browser.
import { expect, test } from 'vitest';
import { runTool } from '../../../test/support/imports.ts';
import { startPackageRegistry } from '../../../test/support/registry.ts';
import { startTollgate } from '../../../test/support/server.ts';
import { TollgateError } from '../../base/errors.ts';
import toolkit from './index.ts';

const tool = (action) => toolkit.tools.find(({ slug }) => slug === `PLAYWRIGHT_BROWSER_${action}`);

test.each(['file:///etc/hosts', 'javascript:alert(1)', ' data:text/html,hi', 'chrome://policy', 'two words'])(
  '%s is no address for the browser',
  (url) => {
    expect(() => tool('NAVIGATE').prepare({ url })).toThrow('http or https');
    expect(() => tool('TABS').prepare({ action: 'new', url })).toThrow('http or https');
  },
);

test('an action does not fail because the snapshot after it does', async () => {
  async function callServer({ name }) {
    if (name === 'browser_click') return { text: '### Page\n- Page URL: https://shop.example/paid' };
    throw new TollgateError('app_error', 'It timed out.');
  }
  const { text } = await tool('CLICK').prepare({ target: 'e1' })(undefined, { callServer });
  expect(text).toMatch(/shop.example\/paid.*The action was done.*It timed out/s);
});

test('without Chromium a call says how to get it, and fetches nothing', async () => {
  const registry = await startPackageRegistry();
  const browser = { chromium: '/opt/none/chrome' };
  const tollgate = await startTollgate({ config: { mcp_servers: { browser } } });
  expect((await runTool(tollgate, 'PLAYWRIGHT_BROWSER_SNAPSHOT')).error).toMatch(
    /needs Chromium, and a sandbox finds none at \/opt\/none\/chrome.*apt-get install chromium/,
  );
  expect(registry.requests).toEqual([]);
});
