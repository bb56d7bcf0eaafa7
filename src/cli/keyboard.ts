import { pipeline } from 'node:stream/promises';
import type { ProcessRequest, RemoteProcess } from '../client/index.ts';

/** Ends the alternate screen, mouse and focus reports, bracketed paste and keyboard modes, and shows the cursor. */
const RESET_MODES = [
  '?1047l',
  '?1000l',
  '?1002l',
  '?1003l',
  '?1004l',
  '?1006l',
  '?2004l',
  '<u',
  '>4m',
  '?25h',
  '0m',
]
  .map((mode) => `\u001b[${mode}`)
  .join('');

/** As in ssh. Ctrl-C goes to the sandbox, so this is the way out when the server no longer answers. */
const HANG_UP = '\r~.';

function size(): { columns: number; rows: number } {
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

export function localTerminal(): ProcessRequest['terminal'] {
  // The sandbox may lack a description of a rarer terminal, and nearly all understand xterm's.
  const isCommon = /^(dumb|linux|vt\d+|(xterm|screen|tmux)(-256color)?)$/.test(process.env.TERM ?? '');
  return { ...size(), type: isCommon ? process.env.TERM : undefined };
}

/** Relays keys and resizes to a terminal in the sandbox, until disposed. The sandbox never gets the local device. */
export function relayKeyboard(remote: RemoteProcess, hangUp: () => void): Disposable {
  const { stdin, stdout } = process;
  const resize = (): void => remote.resize(size());
  let recent = '\r';
  function onKeys(keys: Buffer): void {
    const typed = recent + keys.toString('latin1');
    recent = typed.slice(1 - HANG_UP.length);
    // Match only at the end of the input, so that pasted text which contains the sequence passes through.
    if (typed.endsWith(HANG_UP)) hangUp();
    else remote.stdin.write(keys);
  }
  stdin.setRawMode(true).on('data', onKeys).on('end', hangUp).on('error', hangUp).resume();
  stdout.on('resize', resize);
  // The size may have changed before the remote terminal existed.
  remote.stdout.once('data', resize);
  return {
    [Symbol.dispose]() {
      stdout.off('resize', resize).write(RESET_MODES);
      stdin.off('data', onKeys).setRawMode(false).pause();
    },
  };
}

/** Passes standard input on, until disposed. */
export function relayInput(remote: RemoteProcess): Disposable {
  const disposed = new AbortController();
  pipeline(process.stdin, remote.stdin, { signal: disposed.signal }).catch(() => {});
  return { [Symbol.dispose]: () => disposed.abort() };
}
