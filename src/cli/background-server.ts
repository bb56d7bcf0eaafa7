import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open } from 'node:fs/promises';
import { connect } from 'node:net';
import { extname, join } from 'node:path';
import { stateFolder } from '../base/data-folder.ts';
import { CliError } from './exit.ts';
import { HEAP_FLAGS } from './heap-flags.ts';
import { recordedServers } from './running-servers.ts';

// A temporary server ends with its command. Work that outlives its command gets a background server instead: a process
// of its own, which stays for as long as it has such work, or some command holds it.

const MAIN = join(import.meta.dirname, `background-main${extname(import.meta.filename)}`);

/** The server stays at least until this is disposed of. */
export interface HeldServer extends Disposable {
  url: string;
}

/** What a background server tells the command that started it. */
export type Greeting = { url: string } | { problem: string };

/** A command holds a server by staying connected here. The socket is abstract, so no file is left behind. */
export const holdAddressOf = (instanceId: string): string => `\0tollgate-${instanceId}`;

/** Undefined if none runs with these settings, or it is just ending. */
export async function holdBackgroundServer(
  dataDir: string,
  configPath: string | undefined,
): Promise<HeldServer | undefined> {
  for (const { instanceId, url, config, isInBackground } of await recordedServers(dataDir)) {
    if (!isInBackground || config !== configPath) continue;
    const hold = connect(holdAddressOf(instanceId)).on('error', () => {});
    const isHeld = await new Promise((resolve) =>
      hold.once('data', () => resolve(true)).once('close', () => resolve(false)),
    );
    if (isHeld) return { url, [Symbol.dispose]: () => hold.destroy() };
  }
  return undefined;
}

export async function startBackgroundServer(dataDir: string, configPath = ''): Promise<HeldServer> {
  const logPath = join(stateFolder(), 'background.log');
  await mkdir(stateFolder(), { recursive: true, mode: 0o700 });
  await using log = await open(logPath, 'a', 0o600);
  const server = fork(MAIN, [dataDir, configPath], {
    cwd: '/',
    execArgv: HEAP_FLAGS,
    detached: true,
    stdio: ['ignore', 'ignore', log.fd, 'ipc'],
  });
  server.unref();
  const [greeting]: Greeting[] = await Promise.race([once(server, 'message'), once(server, 'disconnect')]);
  if (greeting && 'url' in greeting) {
    return { url: greeting.url, [Symbol.dispose]: () => server.connected && server.disconnect() };
  }
  throw new CliError(
    `No server could be started in the background. ${greeting?.problem ?? `See ${logPath}`}`,
  );
}
