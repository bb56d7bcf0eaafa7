import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DATA_FILES, dataFolder } from '../../base/data-folder.ts';
import type { GlobalOptions, ServerAddress } from '../connection.ts';
import { interruptibly } from '../interrupts.ts';
import { startLocalServer } from '../local-server.ts';
import { note, print } from '../terminal.ts';

interface ServeOptions extends GlobalOptions {
  host: string;
  port: number;
  config?: string;
}

export function serve({ host, port, config, ...options }: ServeOptions): Promise<void> {
  return interruptibly(async (signal) => {
    const dataDir = dataFolder(options.dataDir);
    const server = await startLocalServer({
      host,
      port,
      dataDir,
      config,
      fallbacks: [DATA_FILES.config],
      logLevel: 'info',
    });
    const addressFile = join(dataDir, DATA_FILES.address);
    try {
      const address: ServerAddress = { url: server.url, instance_id: server.instanceId };
      await writeFile(addressFile, JSON.stringify(address), { mode: 0o600 });
      if (server.newOperatorKey) {
        print(
          `Your operator key, shown this once and saved for the CLI in ${join(dataDir, DATA_FILES.operatorKey)}:`,
        );
        print(`\n  ${server.newOperatorKey.reveal()}\n`);
      }
      print(`Tollgate is serving at ${server.url}, with its data in ${dataDir}`);
      if (dataDir !== dataFolder(undefined))
        note(`To use it from the CLI, set TOLLGATE_DATA_DIR to that folder.`);
      await server
        .checkSandboxes()
        .catch((error) => note(`${error.message}\nUntil then, sessions are refused.`));
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      await rm(addressFile, { force: true });
      await server.close();
    }
  });
}
