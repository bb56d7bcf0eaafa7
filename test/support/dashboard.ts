import { setTimeout as sleep } from 'node:timers/promises';
import axeCore from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser, openPage } from './browser.ts';

/** Set it to a folder, to look at every page. */
const SCREENSHOTS = process.env.DASHBOARD_SCREENSHOTS;

const WIDE = { width: 1280, height: 800 };

/** Call once in a file. Its tests then share one browser. */
export function useDashboard() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  /** Signs in with the key of `api`. The test fails on any script error, blocked load or request to another server. */
  return async function openDashboard(api, origin = api.url) {
    const { page, problems } = await openPage({ viewport: WIDE, ignoreHTTPSErrors: true }, browser);
    page.setDefaultTimeout(20_000);
    page.on('request', (request) => {
      if (!request.isNavigationRequest() && new URL(request.url()).origin !== origin)
        problems.push(request.url());
    });
    onTestFinished(() => expect(problems).toEqual([]));
    await page.goto((await api.post('/v1/sign_in_links')).url);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await page.getByRole('navigation').waitFor();
    return helpersFor(page, api.url);
  };
}

/** Runs in the page. A timer that is longer than the gap must not end within it, however late a busy machine clicks. */
function holdTimersOver(gapMs) {
  const { setTimeout: start } = window;
  const gap = Promise.withResolvers();
  window.setTimeout = (act, ms) => start(ms > gapMs ? () => gap.promise.then(act) : act, ms);
  window.releaseTimers = () => {
    window.setTimeout = start;
    gap.resolve();
  };
}

function helpersFor(page, url) {
  const dialog = page.getByRole('dialog');
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const press = (name, within) => button(name, within).click();

  /** Where a button is, once it is in view and takes clicks. Playwright's own click scrolls anew on each try. */
  async function aimAt(target) {
    await target.scrollIntoViewIfNeeded();
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    await page.locator('html:not([data-clicked])').waitFor();
    await expect.poll(() => target.isEnabled()).toBe(true);
    const { x, y, width, height } = await target.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  }

  async function violations(rules) {
    if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axeCore.source);
    const options = { resultTypes: ['violations'], preload: false, ...(rules && { runOnly: rules }) };
    const { violations } = await page.evaluate(
      (options) => axe.run(options).then(({ violations }) => ({ violations })),
      options,
    );
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  }

  const shoot = (name) =>
    SCREENSHOTS && page.screenshot({ path: `${SCREENSHOTS}/${name}.png`, fullPage: true });

  /** What is wrong with the page as it is now: wide and light, and then on a phone in the dark. */
  async function faultsOf(name) {
    await shoot(`wide${name}`);
    const found = await violations();
    await page.setViewportSize({ width: 375, height: 800 });
    await page.emulateMedia({ colorScheme: 'dark', reducedMotion: 'reduce' });
    found.push(...(await violations(['color-contrast', 'button-name', 'scrollable-region-focusable'])));
    await shoot(`narrow${name}`);
    if (await page.evaluate('document.documentElement.scrollWidth > innerWidth')) found.push('too wide');
    if (await page.locator('main img:not([src^="data:"])').count()) found.push('text became markup');
    await page.setViewportSize(WIDE);
    await page.emulateMedia({ colorScheme: 'light' });
    return found;
  }

  return {
    violations,
    faultsOf,
    inspect: async (name) => expect(await faultsOf(`-${name}`)).toEqual([]),
    aimAt,
    page,
    dialog,
    button,
    press,
    shoot,
    see: (text) => page.getByText(text).first().waitFor(),
    follow: (name) => page.getByRole('link', { name }).first().click(),

    /** Two clicks on one spot, as a hand makes them: the second does not look at what is there by then. */
    async doubleClick(target, gapMs) {
      const { x, y } = await aimAt(target);
      await page.evaluate(holdTimersOver, gapMs);
      const click = (drift) => page.mouse.click(x + drift, y);
      await Promise.all([click(0), sleep(gapMs).then(() => click(2))]);
      await page.evaluate('releaseTimers()');
    },

    /** Enter, twice. Each press carries its own time, so a busy machine does not widen the gap. */
    async doubleEnter(gapMs) {
      const devTools = await page.context().newCDPSession(page);
      const enter = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13 };
      const startedAt = Date.now();
      for (const afterMs of [0, gapMs]) {
        await sleep(afterMs);
        const timestamp = (startedAt + afterMs) / 1000;
        await devTools.send('Input.dispatchKeyEvent', { ...enter, timestamp, type: 'keyDown', text: '\r' });
        await devTools.send('Input.dispatchKeyEvent', { ...enter, timestamp, type: 'keyUp' });
      }
    },

    /** Goes to a page, and waits until it has all its data. */
    async visit(path, text) {
      await page.goto(`${url}/#${path}`);
      await page.getByRole('main').getByText(text).first().waitFor();
      await page.waitForFunction(() => !document.querySelector('.skeleton'));
    },

    /** Opens a dialog, fills its fields by their labels, and sends it. */
    async submit(button, fields = {}) {
      await press(button);
      for (const [label, value] of Object.entries(fields)) {
        const field = dialog.getByLabel(label, { exact: true });
        const isSelect = await field.evaluate(({ tagName }) => tagName === 'SELECT');
        await (value.buffer
          ? field.setInputFiles(value)
          : isSelect
            ? field.selectOption(value)
            : field.fill(value));
      }
      await dialog.locator('[type=submit]').click();
    },
  };
}
