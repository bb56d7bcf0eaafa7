import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { headlessChromium } from './programs/debian.ts';

/** Real Chromium, which can resolve no name: it reaches loopback alone. */
export function launchBrowser() {
  const args = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return chromium.launch({ executablePath: headlessChromium(), args });
}

/** A page with cookies of its own, in the `shared` browser or in a new one. `problems` gathers its errors. */
export async function openPage(options = {}, shared = undefined) {
  const browser = shared ?? (await launchBrowser());
  const context = await browser.newContext(options);
  onTestFinished(() => (shared ? context : browser).close());
  const page = await context.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'console',
    (message) => message.text().includes('Content Security Policy') && problems.push(message.text()),
  );
  return { page, problems };
}
