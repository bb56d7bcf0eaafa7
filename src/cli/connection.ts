import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { request } from 'undici';
import { DATA_FILES, dataFolder } from '../base/data-folder.ts';
import { Client } from '../client/client.ts';
import { CliError } from './exit.ts';
import { note } from './terminal.ts';

const HEALTH_TIMEOUT_MS = 3000;

export interface GlobalOptions {
  dataDir?: string;
}

/** What `tollgate serve` writes into its data folder. */
export interface ServerAddress {
  url: string;
  instance_id: string;
}

/** Runs `work` against TOLLGATE_URL, or the data folder's running server, or one that is started for it. */
export async function withClient<Result>(
  options: GlobalOptions,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const dataDir = dataFolder(options.dataDir);
  const url = process.env.TOLLGATE_URL;
  if (url) return work(await clientForUrl(url, dataDir));

  const running = await runningServer(dataDir);
  if (running) return work(new Client(running.url, await keyFor(dataDir)));

  // The working folder may be anyone's, and a tollgate.toml there could send the user's tokens anywhere.
  if (existsSync(DATA_FILES.config) && !process.env.TOLLGATE_CONFIG && process.cwd() !== dataDir) {
    note(
      `Not using ./${DATA_FILES.config}: only "tollgate serve" reads it unasked. To use it here, set TOLLGATE_CONFIG to it.`,
    );
  }
  const { startLocalServer } = await import('./local-server.ts');
  const server = await startLocalServer({ host: '127.0.0.1', port: 0, dataDir, logLevel: 'warn' });
  try {
    if (server.newOperatorKey)
      note(`Set up ${dataDir}. Your operator key is in ${DATA_FILES.operatorKey} there.`);
    return await work(new Client(server.url, await keyFor(dataDir)));
  } finally {
    await server.close();
  }
}

/** The saved key goes only to the server that it belongs to. */
async function clientForUrl(url: string, dataDir: string): Promise<Client> {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new CliError('TOLLGATE_URL is not a URL. Set it to one such as http://127.0.0.1:4700.');
  }
  const isOwnServer = (own: ServerAddress | undefined): boolean =>
    own !== undefined && [own.url, own.url.replace('127.0.0.1', 'localhost')].includes(new URL(url).origin);
  if (process.env.TOLLGATE_API_KEY || isOwnServer(await runningServer(dataDir)))
    return new Client(url, await keyFor(dataDir));
  throw new CliError(
    `TOLLGATE_URL is not a running server of the data folder ${dataDir}. Set TOLLGATE_API_KEY to a key for it.`,
  );
}

/** The file outlives a killed server, and another program may have its port by now, so ask who is there. */
async function runningServer(dataDir: string): Promise<ServerAddress | undefined> {
  try {
    const address: ServerAddress = JSON.parse(await readFile(join(dataDir, DATA_FILES.address), 'utf8'));
    const { body } = await request(`${address.url}/healthz`, {
      signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS),
    });
    return ((await body.json()) as ServerAddress).instance_id === address.instance_id ? address : undefined;
  } catch {
    return undefined;
  }
}

async function keyFor(dataDir: string): Promise<string> {
  const path = join(dataDir, DATA_FILES.operatorKey);
  const key = process.env.TOLLGATE_API_KEY || (await readFile(path, 'utf8').catch(() => ''));
  if (!key) throw new CliError(`There is no key to use: ${path} cannot be read. Set TOLLGATE_API_KEY.`);
  if (!/^[ -~]+$/.test(key.trim()))
    throw new CliError('TOLLGATE_API_KEY has characters that no key has. Copy it again.');
  return key.trim();
}
