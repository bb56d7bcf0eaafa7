import { once } from 'node:events';
import { join } from 'node:path';
import { DATA_FILES, dataFolder } from '../../base/data-folder.ts';
import { reveal } from '../../credentials/reveal.ts';
import { type GlobalOptions, noteUnusedLogin } from '../connection.ts';
import { findConfig } from '../find-config.ts';
import { HEAP_FLAGS } from '../heap-flags.ts';
import { interruptibly } from '../interrupts.ts';
import { recordServer } from '../running-servers.ts';
import { note, print } from '../terminal.ts';

interface ServeOptions extends GlobalOptions {
  host: string;
  port: number;
  config?: string;
}

export function serve({ host, port, config, ...options }: ServeOptions): Promise<void> {
  restartWithSmallHeap();
  const terminated = new AbortController();
  return interruptibly(async (signal) => {
    await noteUnusedLogin(options);
    const { startLocalServer } = await import('../local-server.ts');
    const dataDir = dataFolder(options.dataDir);
    const configPath = findConfig(['.', dataDir], config);
    const server = await startLocalServer({ host, port, dataDir, configPath });
    try {
      await recordServer(dataDir, server.instanceId, { url: server.url, config: configPath });
      if (server.newOperatorKey) {
        const keyFile = join(dataDir, DATA_FILES.operatorKey);
        print(`Your operator key, shown this once and saved for the CLI in ${keyFile}:`);
        print(`\n  ${reveal(server.newOperatorKey)}\n`);
      }
      print(`Tollgate is serving at ${server.url}, with its data in ${dataDir}`);
      if (configPath) print(`Its settings are from ${configPath}`);
      if (dataDir !== dataFolder(undefined)) {
        print('To use it from the CLI, set TOLLGATE_DATA_DIR to that folder.');
      }
      const stopping = AbortSignal.any([signal, terminated.signal]);
      // Not awaited: in a cluster the check starts a pod, and a stop signal must not wait for that.
      server.checkSandboxes().catch((error) => {
        if (!stopping.aborted) note(`${error.message}\nUntil then, sessions are refused.`);
      });
      if (!stopping.aborted) await once(stopping, 'abort');
      if (!signal.aborted) await server.drain(signal);
    } finally {
      await server.close();
    }
  }, terminated);
}

/** V8 reads these flags only at start-up, so this restarts the process in place, unless the operator set a size. */
function restartWithSmallHeap(): void {
  const { execPath, execArgv, argv, env, platform } = process;
  const isChosen = /--max[-_]semi[-_]space[-_]size/.test([...execArgv, env.NODE_OPTIONS].join(' '));
  if (isChosen || platform === 'win32') return;
  process.execve?.(execPath, [execPath, ...HEAP_FLAGS, ...execArgv, ...argv.slice(1)], env);
}
