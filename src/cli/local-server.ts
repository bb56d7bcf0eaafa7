import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DATA_FILES } from '../base/data-folder.ts';
import { createLog } from '../base/log.ts';
import { loadConfig } from '../server/config.ts';
import { type Server, startServer } from '../server/server.ts';

interface LocalServer {
  host: string;
  port: number;
  dataDir: string;
  /** The operator's own choice. Without it: TOLLGATE_CONFIG, then the first of `fallbacks` that exists. */
  config?: string | undefined;
  fallbacks?: string[];
  logLevel: string;
}

/** Starts a server in this process. Importing this file is what loads the server's code. */
export async function startLocalServer({
  config,
  fallbacks = [],
  logLevel,
  ...where
}: LocalServer): Promise<Server> {
  const usual = [...fallbacks, join(where.dataDir, DATA_FILES.config)];
  return startServer({
    ...where,
    config: await loadConfig(config || process.env.TOLLGATE_CONFIG || usual.find((path) => existsSync(path))),
    variables: process.env,
    log: createLog(logLevel),
  });
}
