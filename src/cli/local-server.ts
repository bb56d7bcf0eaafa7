import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { format as formatText } from 'node:util';
import { SECOND } from '../base/clock.ts';
import { DATA_FILES } from '../base/data-folder.ts';
import { createLog, type Log } from '../base/log.ts';
import { bounded } from '../server/bounded.ts';
import { loadConfig } from '../server/config.ts';
import type { LogSettings } from '../server/log-settings.ts';
import { type Server, startServer } from '../server/server.ts';
import { EXIT } from './exit.ts';
import { finishBeforeExit } from './interrupts.ts';
import { note } from './terminal.ts';
import { textLog } from './text-log.ts';

const CLOSE_MS = 14 * SECOND;
/** Longer than a provider is given to answer. */
const TOKENS_MS = 32 * SECOND;
/** For a command to say how it ended. */
const LAST_WORDS_MS = 500;

interface LocalServer {
  host: string;
  port: number;
  dataDir: string;
  configPath: string | undefined;
  isLongRunningServer?: boolean;
}

/** TOLLGATE_CONFIG, or else the first of these folders that has a settings file. */
export function findConfig(folders: string[], given?: string): string | undefined {
  const path =
    given ||
    process.env.TOLLGATE_CONFIG ||
    folders.map((folder) => join(folder, DATA_FILES.config)).find(existsSync);
  return path && resolve(path);
}

/** Starts a server in this process. Importing this file is what loads the server's code. */
export async function startLocalServer({ configPath, ...where }: LocalServer): Promise<Server> {
  const config = await loadConfig(configPath);
  const isOwn = where.isLongRunningServer === false;
  // A command's own server shares its standard error, and so keeps quiet.
  const log = logFor(isOwn ? { level: 'warn', format: 'auto' } : config.log);
  if (!isOwn) takeOverConsole(log);
  const server = await startServer({ ...where, config, variables: process.env, log });
  let stored: Promise<void> | undefined;
  const storeTokens = (): Promise<void> =>
    (stored ??= bounded(TOKENS_MS, server.storeTokens)().catch((err) =>
      log.error({ err }, 'gave up waiting to store new tokens'),
    ));
  const release = finishBeforeExit(() => {
    if (server.isStoringTokens()) note('Storing new tokens first, so that no account is lost.');
    return storeTokens();
  });
  return { ...server, close: () => closeOrGiveUp(server, storeTokens(), log).finally(release) };
}

/** Without its database, a server's work would wait to be recorded for ever. What is left is recovered as after a crash. */
async function closeOrGiveUp(server: Server, tokensStored: Promise<void>, log: Log): Promise<void> {
  try {
    const closed = server.close();
    // A provider's slow answer does not count against the time.
    await Promise.race([closed, tokensStored]);
    await bounded(CLOSE_MS, () => closed)();
  } catch (err) {
    log.error(
      { err },
      'could not stop in good order; another replica or the next start recovers what is left',
    );
    process.exitCode ||= EXIT.failed;
    setTimeout(() => process.exit(), LAST_WORDS_MS).unref();
  }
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
  console.warn = console.error;
}
