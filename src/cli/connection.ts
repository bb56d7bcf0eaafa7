import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { DATA_FILES, dataFolder } from '../base/data-folder.ts';
import { ApiError, Tollgate } from '../client/index.ts';
import { holdBackgroundServer, startBackgroundServer } from './background-server.ts';
import { CliError } from './exit.ts';
import { findConfig } from './find-config.ts';
import { runningServers } from './running-servers.ts';
import { readLogin, type SavedLogin } from './saved-login.ts';
import { note } from './terminal.ts';

export interface GlobalOptions {
  dataDir?: string | undefined;
  /** Set by a command that stays for hours. If it needs a server of its own, other commands can share that. */
  staysLong?: boolean;
}

/** A server that the user chose by its address. */
interface ChosenServer {
  url: string;
  /** Set if the key is the login's. */
  login?: SavedLogin;
}

let hasNamedServer = false;

/** The variable, if one is set, that says more about a command's server than a login does. */
export function overridingVariable(): string | undefined {
  return ['TOLLGATE_URL', 'TOLLGATE_DATA_DIR', 'TOLLGATE_CONFIG'].find((name) => process.env[name]);
}

/** Undefined if the command acts on this machine's data folder. */
export async function chosenServer({ dataDir }: GlobalOptions): Promise<ChosenServer | undefined> {
  const { TOLLGATE_URL: url, TOLLGATE_API_KEY: key } = process.env;
  if (url) {
    const login = key ? undefined : await readLogin();
    return login?.url === URL.parse(url)?.href.replace(/\/+$/, '') && login
      ? { url: login.url, login }
      : { url };
  }
  const login = dataDir || overridingVariable() ? undefined : await readLogin();
  if (login && key) {
    throw new CliError(
      `You are logged in to ${login.url}, and TOLLGATE_API_KEY is set, perhaps for another server. Unset it, or name its server with TOLLGATE_URL or --data-dir.`,
    );
  }
  return login && { url: login.url, login };
}

/** For a command that works on this machine, whatever server the others use. */
export async function noteUnusedLogin(options: GlobalOptions): Promise<void> {
  const server = await chosenServer(options).catch(() => undefined);
  if (!server?.login) return;
  note(
    `This acts on this machine. Other commands go to ${server.url}, where you are logged in, unless you pass --data-dir.`,
  );
}

/** The client's advice is for someone who runs the server, or named it in a variable. */
export function withoutLocalAdvice(message: string, advice: string): string {
  return message.replace(/(Start it with "tollgate serve", or check|Check) TOLLGATE_URL\.$/, advice);
}

/** Runs `work` against the chosen server, or the data folder's running one, or else a temporary or background one. */
export async function withClient<Result>(
  options: GlobalOptions,
  work: (client: Tollgate, isOwnServer: boolean) => Promise<Result>,
): Promise<Result> {
  const dataDir = dataFolder(options.dataDir);
  const chosen = await chosenServer(options);
  if (chosen?.login) return withLogin(chosen.login, (client) => work(client, false));
  if (chosen) return work(await clientForUrl(chosen.url, dataDir), false);

  const [running] = await runningServers(dataDir);
  const wantedConfig = process.env.TOLLGATE_CONFIG;
  if (running && wantedConfig && resolve(wantedConfig) !== running.config) {
    throw new CliError(
      `The server at ${running.url} was started without the file in TOLLGATE_CONFIG. Restart it with that file, or unset the variable.`,
    );
  }
  if (running) return work(await clientAt(running.url, dataDir), false);

  // The working folder may be anyone's, and a tollgate.toml there could send the user's tokens anywhere.
  if (existsSync(DATA_FILES.config) && !wantedConfig && process.cwd() !== dataDir) {
    note(
      `Not using ./${DATA_FILES.config}: only "tollgate serve" reads it unasked. To use it here, set TOLLGATE_CONFIG to it.`,
    );
  }
  const configPath = findConfig([dataDir]);
  using background =
    (await holdBackgroundServer(dataDir, configPath)) ??
    (options.staysLong ? await startBackgroundServer(dataDir, configPath) : undefined);
  if (background) return await work(await clientAt(background.url, dataDir), true);

  const { startLocalServer } = await import('./local-server.ts');
  const server = await startLocalServer({
    host: '127.0.0.1',
    port: 0,
    dataDir,
    configPath,
    isLongRunningServer: false,
  });
  try {
    if (server.newOperatorKey) {
      note(`Set up ${dataDir}. Your operator key is in ${DATA_FILES.operatorKey} there.`);
    }
    return await work(await clientAt(server.url, dataDir), true);
  } finally {
    await server.close();
  }
}

/** For work that outlives this command, where `withClient` found no server but its own. */
export async function withBackgroundServer<Result>(
  options: GlobalOptions,
  work: (client: Tollgate) => Promise<Result>,
): Promise<Result> {
  const dataDir = dataFolder(options.dataDir);
  const configPath = findConfig([dataDir]);
  using server =
    (await holdBackgroundServer(dataDir, configPath)) ?? (await startBackgroundServer(dataDir, configPath));
  return await work(await clientAt(server.url, dataDir));
}

async function withLogin<Result>(
  { url, key, who }: SavedLogin,
  work: (client: Tollgate) => Promise<Result>,
): Promise<Result> {
  // Nothing in the command or its environment shows where it goes.
  if (!hasNamedServer) note(`On ${url}, as ${who}.`);
  hasNamedServer = true;
  return work(new Tollgate({ url, apiKey: key })).catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    error.message =
      error.code === 'invalid_api_key'
        ? loginEnded(url)
        : withoutLocalAdvice(
            error.message,
            'Check your connection. To work on this machine instead, run: tollgate logout',
          );
    throw error;
  });
}

export function loginEnded(url: string): string {
  return `Your login to ${url} has expired or was revoked. Run: tollgate login`;
}

/** The data folder's operator key is sent only to a server of that folder. */
async function clientForUrl(url: string, dataDir: string): Promise<Tollgate> {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new CliError('TOLLGATE_URL is not a URL. Set it to one such as http://127.0.0.1:4700.');
  }
  const origin = new URL(url).origin.replace('//localhost', '//127.0.0.1');
  if (process.env.TOLLGATE_API_KEY) return clientAt(url, dataDir);
  if ((await runningServers(dataDir)).some((own) => own.url === origin)) return clientAt(origin, dataDir);
  throw new CliError(
    `TOLLGATE_URL is not a running server of the data folder ${dataDir}. Set TOLLGATE_API_KEY to a key for it, or run "tollgate login" with that URL.`,
  );
}

async function clientAt(url: string, dataDir: string): Promise<Tollgate> {
  const path = join(dataDir, DATA_FILES.operatorKey);
  const key = process.env.TOLLGATE_API_KEY || (await readFile(path, 'utf8').catch(() => ''));
  if (!key) throw new CliError(`There is no key to use: ${path} cannot be read. Set TOLLGATE_API_KEY.`);
  if (!/^[ -~]+$/.test(key.trim())) {
    throw new CliError('TOLLGATE_API_KEY has characters that no key has. Copy it again.');
  }
  return new Tollgate({ url, apiKey: key.trim() });
}
