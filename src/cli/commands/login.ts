import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../base/clock.ts';
import { dataFolder } from '../../base/data-folder.ts';
import { codeOf, messageOf } from '../../base/errors.ts';
import { isLoopbackName } from '../../base/hosts.ts';
import type { Reply } from '../../client/calls.ts';
import { ApiError } from '../../client/index.ts';
import { NodeTransport } from '../../client/node-transport.ts';
import { openInBrowser } from '../browser.ts';
import { chosenServer, overridingVariable, withoutLocalAdvice } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { interruptibly } from '../interrupts.ts';
import { forgetLogin, makeLoginFolder, readLogin, type SavedLogin, saveLogin } from '../saved-login.ts';
import { note, plain, print } from '../terminal.ts';
import { type OutputOptions, printFacts, report } from './output.ts';

const POLL_MS = SECOND;
/** How long a server may be away, as for a restart, while the person is in the browser. */
const MAX_FAILED_POLLS = 30;
const REVOKE_MS = 10 * SECOND;
/** The end of an address that people have at hand, and paste in place of the server's. */
const PAGE_PATH = /\/(sign-in|invitations\/[^/]+|environments\/[^/]+\/mcp)$/;

type Started = Reply<'POST /v1/logins'>;

export async function login(typed: string | undefined, options: { browser: boolean }): Promise<void> {
  const earlier = await readLogin().catch(() => undefined);
  const url = serverUrlOf(typed ?? earlier?.url);
  await makeLoginFolder();
  const api = new NodeTransport(url, undefined);
  const started = await start(api, url);
  if (typed?.includes('/invitations/'))
    note('First open your invitation in a browser and accept it, unless you have.');
  note('Open this link in a browser, on any machine, within ten minutes:');
  openInBrowser(plain(started.url), options.browser);
  print(plain(`Approve it only if the page shows ${started.code}`));

  const key = await interruptibly((signal) => waitForKey(api, started, signal));
  const me = await new NodeTransport(url, key).call('GET /v1/me');
  const who = `${me.person?.email ?? `an ${me.key.kind}`} in the workspace "${me.workspace.name}"`;
  await saveLogin({ url, key, key_id: me.key.id, who });
  print(plain(`Logged in to ${url} as ${who}, until ${me.key.expires_at?.slice(0, 10)}.`));
  if (earlier && (await revoke(earlier)) && earlier.url !== url) note(`Logged out of ${earlier.url}.`);
  const variable = overridingVariable();
  if (variable) note(`${variable} is set, and comes before a login. Unset it to use this one.`);
}

export async function logout(): Promise<void> {
  const saved = await readLogin().catch(forgetLogin);
  if (!saved) return print('You are not logged in.');
  if (!(await revoke(saved))) process.exitCode = EXIT.failed;
  await forgetLogin();
  print(`Logged out of ${saved.url}.`);
}

export async function whoami(options: OutputOptions): Promise<void> {
  const server = await chosenServer(options);
  const place = server ? `${server.url}, from ${server.login ? 'your login' : 'TOLLGATE_URL'}` : undefined;
  await report(
    options,
    async (client) => ({ ...(await client.api.call('GET /v1/me')), server: server?.url ?? null }),
    ({ workspace, key, person }) =>
      printFacts({
        Server: place ?? `this machine's, with its data in ${dataFolder(options.dataDir)}`,
        Workspace: workspace.name,
        Person: person?.email,
        Key: `${key.name} (${key.kind}, ${key.id})`,
        Expires: key.expires_at,
      }),
  );
}

/** Takes a bare host, an address copied from the dashboard, an invitation or an MCP URL. */
function serverUrlOf(typed = ''): string {
  const text = typed.trim();
  const scheme = isLoopbackName(URL.parse(`http://${text}`)?.hostname ?? '') ? 'http' : 'https';
  const url = URL.parse(text.includes('://') ? text : `${scheme}://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new CliError(
      "Give the server's address, with no password, as in: tollgate login https://tollgate.example.com",
    );
  }
  if (url.protocol === 'http:' && !isLoopbackName(url.hostname))
    note('This address is not HTTPS, so anyone on the network between can read your key.');
  return url.origin + url.pathname.replace(/\/+$/, '').replace(PAGE_PATH, '');
}

async function start(api: NodeTransport, url: string): Promise<Started> {
  const started = await api.call('POST /v1/logins').catch((error) => {
    if (error instanceof ApiError && error.status !== 404)
      throw new CliError(withoutLocalAdvice(error.message, 'Check the address.'));
  });
  const link = URL.parse(started?.url ?? '');
  if (!started || !link)
    throw new CliError(`${url} has no logins. Check the address, and that its Tollgate is newer than 0.1.0.`);
  if (link.origin !== new URL(url).origin)
    note(
      `The server gives its address as ${link.origin}. If that is wrong, its operator should set public_url.`,
    );
  return started;
}

async function waitForKey(api: NodeTransport, { id, secret }: Started, signal: AbortSignal): Promise<string> {
  const body = { secret, name: `login on ${hostname()}`.slice(0, 100) };
  for (let failures = 0; ; ) {
    await sleep(POLL_MS, undefined, { signal });
    try {
      const { key } = await api.call('POST /v1/logins/{id}/key', { id }, body, { signal });
      if (key) return key;
      failures = 0;
    } catch (error) {
      const isServerAway = error instanceof ApiError && (error.status ?? 500) >= 500;
      if (!isServerAway || ++failures > MAX_FAILED_POLLS) throw error;
    }
  }
}

/** Returns whether the key has ended. If not, it says how to end it. */
async function revoke({ url, key, key_id: id }: SavedLogin): Promise<boolean> {
  try {
    const signal = AbortSignal.timeout(REVOKE_MS);
    await new NodeTransport(url, key).call('DELETE /v1/api_keys/{id}', { id }, undefined, { signal });
    return true;
  } catch (error) {
    if (codeOf(error) === 'invalid_api_key') return true;
    note(withoutLocalAdvice(messageOf(error), ''));
    note(
      `So the key ${id} at ${url} was not revoked. This machine forgets it. Revoke it in the dashboard, or let it expire.`,
    );
    return false;
  }
}
