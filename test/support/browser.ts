import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import chromiumPath from '../full/programs/chromium.ts';

/** A page in real Chromium, which can resolve no name: it reaches loopback alone. `problems` gathers its errors. */
export async function openPage(options = {}) {
  const args = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const browser = await chromium.launch({ executablePath: chromiumPath(), args });
  onTestFinished(() => browser.close());
  const page = await (await browser.newContext(options)).newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'console',
    (message) => message.text().includes('Content Security Policy') && problems.push(message.text()),
  );
  return { page, problems };
}
