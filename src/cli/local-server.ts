import { SECOND } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import { loadConfig } from '../server/config.ts';
import { type Server, startServer } from '../server/server.ts';
import { withTimeLimit } from '../server/time-limit.ts';
import { EXIT } from './exit.ts';
import { finishBeforeExit } from './interrupts.ts';
import { logFor, redirectConsole } from './server-log.ts';
import { note } from './terminal.ts';

const CLOSE_MS = 14 * SECOND;
/** Longer than a provider is given to answer. */
const STORE_TOKENS_MS = 32 * SECOND;
/** Time for the command to print its result before a forced exit. */
const EXIT_DELAY_MS = 500;

interface LocalServerOptions {
  host: string;
  port: number;
  dataDir: string;
  configPath: string | undefined;
  isLongRunningServer?: boolean;
}

/** Starts a server in this process. Importing this file is what loads the server's code. */
export async function startLocalServer({ configPath, ...options }: LocalServerOptions): Promise<Server> {
  const config = await loadConfig(configPath);
  const isOwnServer = options.isLongRunningServer === false;
  // A command's own server shares its standard error, and so keeps quiet.
  const log = logFor(isOwnServer ? { level: 'warn', format: 'auto' } : config.log);
  if (!isOwnServer) redirectConsole(log);
  const server = await startServer({ ...options, config, variables: process.env, log });
  let stored: Promise<void> | undefined;
  const storeTokens = (): Promise<void> =>
    (stored ??= withTimeLimit(STORE_TOKENS_MS, server.storeTokens)().catch((err) =>
      log.error({ err }, 'gave up waiting to store new tokens'),
    ));
  const release = finishBeforeExit(() => {
    if (server.isStoringTokens()) note('Storing new tokens first, so that no account is lost.');
    return storeTokens();
  });
  return { ...server, close: () => closeOrGiveUp(server, storeTokens(), log).finally(release) };
}

/** If the database is down, closing would wait for ever to record work. Unrecorded work is recovered as after a crash. */
async function closeOrGiveUp(server: Server, tokensStored: Promise<void>, log: Log): Promise<void> {
  try {
    const closed = server.close();
    // The time limit starts only once tokens are stored, since a provider may be slow.
    await Promise.race([closed, tokensStored]);
    await withTimeLimit(CLOSE_MS, () => closed)();
  } catch (err) {
    log.error(
      { err },
      'could not stop in good order; another replica or the next start recovers what is left',
    );
    process.exitCode ||= EXIT.failed;
    setTimeout(() => process.exit(), EXIT_DELAY_MS).unref();
  }
}
