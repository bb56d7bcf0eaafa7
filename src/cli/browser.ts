import { spawn } from 'node:child_process';
import { print } from './terminal.ts';

/** Windows's `explorer` and `start` cut a URL at some of its punctuation. */
const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Prints the link too: on a remote machine there is no browser to open. */
export function openInBrowser(url: string, wanted: boolean): void {
  print(url);
  const { BROWSER, SSH_CONNECTION } = process.env;
  // Over SSH it would open on a screen that the user is not looking at.
  if (!wanted || !process.stdout.isTTY || !/^https?:\/\//.test(url) || (SSH_CONNECTION && !BROWSER)) return;
  const [opener = 'xdg-open', ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? []);
  spawn(opener, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
