import { spawn } from 'node:child_process';
import { print } from './terminal.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

/** Prints the link too: on a remote machine there is no browser to open. */
export function openInBrowser(url: string, wanted: boolean): void {
  print(url);
  if (!wanted || !process.stdout.isTTY || !/^https?:\/\//.test(url)) return;
  const opener = process.env.BROWSER || (OPENERS[process.platform] ?? 'xdg-open');
  spawn(opener, [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
