import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../base/clock.ts';
import { messageOf } from '../base/errors.ts';
import { type Greeting, holdAddressOf } from './background-server.ts';
import { interruptibly } from './interrupts.ts';
import { resolveOwnModulesDirectly } from './own-modules.ts';
import { recordServer } from './running-servers.ts';

// The program of a background server. The command that started it holds it through its channel for messages.

process.title = 'tollgate (background server)';
resolveOwnModulesDirectly();

const [dataDir = '', configPath] = process.argv.slice(2);
const greet = (greeting: Greeting): void => void process.send?.(greeting, () => {});

async function serveWhileNeeded(signal: AbortSignal): Promise<void> {
  const { startLocalServer } = await import('./local-server.ts');
  const config = configPath || undefined;
  const server = await startLocalServer({
    host: '127.0.0.1',
    port: 0,
    dataDir,
    configPath: config,
    isLongRunningServer: false,
  });
  let holders = 0;
  let arrivals = 0;
  const holds = createServer((hold) => {
    holders++;
    arrivals++;
    hold.on('error', () => {}).once('close', () => holders--);
    hold.resume().unref().write('\n');
  });

  async function isNeeded(): Promise<boolean> {
    if (holders > 0 || process.connected) return true;
    const before = arrivals;
    // A command may come and start a run while the database is being asked.
    return (await server.isBusy().catch(() => true)) || arrivals !== before;
  }

  try {
    await once(holds.listen(holdAddressOf(server.instanceId)), 'listening');
    await recordServer(dataDir, server.instanceId, { url: server.url, config, isInBackground: true });
    greet({ url: server.url });
    while (!signal.aborted && (await isNeeded())) await sleep(SECOND / 2);
  } finally {
    holds.close();
    await server.close();
  }
}

await interruptibly(serveWhileNeeded).catch((error) => {
  greet({ problem: messageOf(error) });
  throw error;
});
