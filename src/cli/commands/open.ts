import { once } from 'node:events';
import { openInBrowser } from '../browser.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { interruptibly } from '../interrupts.ts';
import { note } from '../terminal.ts';

export function open(options: GlobalOptions & { browser: boolean }): Promise<void> {
  return withClient(options, async (client, isOwnServer) => {
    const { url } = await client.keys.createSignInLink();
    note('This link signs one browser in, within five minutes.');
    openInBrowser(url, options.browser);
    if (!isOwnServer) return;
    note('No server was running, so this command serves the dashboard. Press Ctrl-C to stop it.');
    await interruptibly((signal) => once(signal, 'abort'));
  });
}
