import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { format as formatText } from 'node:util';
import { DATA_FILES } from '../base/data-folder.ts';
import { createLog, type Log } from '../base/log.ts';
import { loadConfig } from '../server/config.ts';
import type { LogSettings } from '../server/log-settings.ts';
import { type Server, startServer } from '../server/server.ts';
import { textLog } from './text-log.ts';

export { jsonSchemaOf, type TomlFile } from '../server/json-schemas/json-schemas.ts';

interface LocalServer {
  host: string;
  port: number;
  dataDir: string;
  configPath: string | undefined;
  isLasting?: boolean;
}

/** TOLLGATE_CONFIG, or else the first of these folders that has a settings file. */
export function findConfig(folders: string[]): string | undefined {
  const path =
    process.env.TOLLGATE_CONFIG || folders.map((folder) => join(folder, DATA_FILES.config)).find(existsSync);
  return path && resolve(path);
}

/** Starts a server in this process. Importing this file is what loads the server's code. */
export async function startLocalServer({ configPath, ...where }: LocalServer): Promise<Server> {
  const config = await loadConfig(configPath);
  const isOwn = where.isLasting === false;
  // A command's own server shares its standard error, and so keeps quiet.
  const log = logFor(isOwn ? { level: 'warn', format: 'auto' } : config.log);
  if (!isOwn) takeOverConsole(log);
  return startServer({ ...where, config, variables: process.env, log });
}

function logFor({ level, format }: LogSettings): Log {
  const isText = format === 'auto' ? process.stderr.isTTY : format === 'text';
  return createLog(level, isText ? textLog(level === 'debug') : process.stderr);
}

/** Node's warnings and the HTTP library's word of a reply that broke off would be lines that no collector can parse. */
function takeOverConsole(log: Log): void {
  console.info = (...parts) => log.debug(formatText(...parts));
  console.error = (first, ...rest) => {
    if (first instanceof Error) log.warn({ err: first }, 'a library reported an error');
    else log.warn(formatText(first, ...rest));
  };
}
