import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DATA_FILES } from '../base/data-folder.ts';
import { createLog } from '../base/log.ts';
import { loadConfig } from '../server/config.ts';
import { type Server, startServer } from '../server/server.ts';

export { jsonSchemaOf, type TomlFile } from '../server/json-schemas/json-schemas.ts';

interface LocalServer {
  host: string;
  port: number;
  dataDir: string;
  configPath: string | undefined;
  isLasting?: boolean;
  logLevel: string;
}

/** TOLLGATE_CONFIG, or else the first of these folders that has a settings file. */
export function findConfig(folders: string[]): string | undefined {
  const path =
    process.env.TOLLGATE_CONFIG || folders.map((folder) => join(folder, DATA_FILES.config)).find(existsSync);
  return path && resolve(path);
}

/** Starts a server in this process. Importing this file is what loads the server's code. */
export async function startLocalServer({ configPath, logLevel, ...where }: LocalServer): Promise<Server> {
  return startServer({
    ...where,
    config: await loadConfig(configPath),
    variables: process.env,
    log: createLog(logLevel),
  });
}
