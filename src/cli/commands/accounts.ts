import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../base/clock.ts';
import type { Account, Tollgate, ToolkitListing } from '../../client/index.ts';
import { connectIfOpen } from '../../client/open-server.ts';
import type { ToolkitInfo } from '../../platform/integrations/wire.ts';
import { openInBrowser } from '../browser.ts';
import { withClient } from '../connection.ts';
import { AFTER_DISCONNECT, confirmDeletion, withDependents } from '../dependents.ts';
import { CliError } from '../exit.ts';
import { interruptibly } from '../interrupts.ts';
import { readPiped, readSecret } from '../prompts.ts';
import { counted, note, plain, print, withProgress } from '../terminal.ts';
import { type Columns, type OutputOptions, printJson, printList, report } from './output.ts';
import { credentialsFor } from './pasted-credential.ts';
import { noteWaiting } from './tool-changes.ts';

const POLL_MS = 500;
const LINK_MS = 10 * MINUTE;

interface LinkOptions extends OutputOptions {
  browser: boolean;
}

interface ConnectOptions extends LinkOptions {
  personal?: boolean;
  alias?: string;
  scope?: string[];
  paste?: boolean;
  field?: string[];
}

export function connect(slug: string, options: ConnectOptions): Promise<void> {
  return withClient(options, async (client) => {
    const app = await client.accounts.directions(slug);
    const vendor = app.kind === 'vendor_mcp' ? await client.toolkits.get(app.slug) : undefined;
    const account = await newAccount(client, app, vendor, options);
    if (options.json) return printJson(account);
    printConnected(app, account);
    // The rest is about the workspace's own list of the vendor's tools.
    if (!vendor || account.personal) return;
    const { meta } = await client.toolkits.get(app.slug);
    print(
      `It has ${counted(meta.tools_count, 'tool')}. See them with: tollgate tools search --toolkit ${app.slug}`,
    );
    noteWaiting(app.slug, (await client.mcpServers.get(app.slug)).changes.length);
  });
}

async function newAccount(
  client: Tollgate,
  app: ToolkitInfo,
  vendor: ToolkitListing | undefined,
  { personal, alias, scope: scopes, paste, field = [], ...options }: ConnectOptions,
): Promise<Account> {
  const { slug, name } = app;
  const isAsked = paste && process.stdin.isTTY;
  const piped =
    !isAsked &&
    (paste ? await readSecret(`a ${name} token`) : options.browser && !scopes && (await readPiped()));
  if (field.length > 0 && !isAsked && !piped)
    throw new CliError('--field goes with a token. Pipe one, or add --paste. A link asks for these itself.');
  const credentials = field.length > 0 ? Object.fromEntries(field.map(nameAndValue)) : undefined;
  const pasted = (isAsked || piped) && (await pastedFor(client, app, credentials, piped || undefined));
  const connectWith = (request: object): ReturnType<typeof client.accounts.connect> =>
    client.accounts.connect(slug, { personal, alias, scopes, ...request });
  const opened = vendor && !pasted && !scopes && (await connectIfOpen(vendor, connectWith));
  const { redirect_url, ...account } =
    opened || (await connectWith(pasted ? { ...pasted, verify: true } : {}));
  if (!redirect_url) return account;
  note(`Connect ${name} in your browser. The link lasts ten minutes.`);
  offerLink(redirect_url, options);
  return untilConnected(client, account.account_id);
}

function printConnected(
  { name }: ToolkitInfo,
  { account_id, user_name, unchecked, status_reason, is_default, personal }: Account,
): void {
  const outcome = unchecked
    ? `${status_reason} The ${name} account is ${account_id}.`
    : `Connected ${name}${user_name ? ` as ${user_name}` : ''} (${account_id})${personal ? ', for you alone' : ''}.`;
  print(plain(outcome));
  if (unchecked) note(`If something is mistyped, remove it with: tollgate accounts disconnect ${account_id}`);
  if (is_default === false)
    note(
      `Calls that name no account do not act as this one. To change that: tollgate accounts default ${account_id}`,
    );
}

/** With nothing `piped`, the terminal is asked. */
async function pastedFor(
  client: Tollgate,
  { slug, name, token_directions }: ToolkitInfo,
  credentials: Record<string, string> | undefined,
  piped: string | undefined,
): Promise<{ auth_scheme?: string; token?: string; credentials?: Record<string, string> }> {
  const several = !token_directions && (await credentialsFor(client, slug, credentials ?? {}, piped));
  if (several) return several;
  if (!piped && token_directions) note(token_directions);
  return { token: piped ?? (await readSecret(`a ${name} token`)), credentials };
}

function nameAndValue(pair: string): [string, string] {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
  if (name && value) return [name, value];
  throw new CliError(`--field takes NAME=VALUE, as in host=gitlab.example.com.`);
}

export function reconnect(id: string, options: LinkOptions): Promise<void> {
  return report(
    options,
    async (client) => {
      const changedAt = async (): Promise<unknown> =>
        (await client.api.call('GET /api/v3.1/connected_accounts/{id}', { id })).updated_at;
      const { redirect_url } = await client.accounts.reconnect(id);
      // A working account stays active while it is reconnected, so its status does not show that the link was used.
      const [before, deadline] = [await changedAt(), performance.now() + LINK_MS];
      note('Connect it again in your browser. The link lasts ten minutes.');
      offerLink(redirect_url, options);
      return untilConnected(client, id, async () => {
        if (performance.now() > deadline)
          throw new CliError('The link was not used in time. Run this again for a new one.');
        return (await changedAt()) !== before;
      });
    },
    ({ user_name, unchecked, status_reason }) =>
      unchecked ? `${status_reason}` : `Reconnected ${id}${user_name ? ` as ${user_name}` : ''}.`,
  );
}

function offerLink(url: string, { json, browser }: LinkOptions): void {
  if (json) note(url);
  else openInBrowser(url, browser);
}

export function untilConnected(
  client: Tollgate,
  accountId: string,
  hasChanged = async (): Promise<boolean> => true,
): Promise<Account> {
  async function poll(signal: AbortSignal): Promise<Account> {
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      if (!(await hasChanged())) continue;
      const account = (await client.accounts.list()).find(({ account_id }) => account_id === accountId);
      if (account?.status === 'ACTIVE') return account;
      if (account?.status.startsWith('INITI')) continue;
      throw new CliError(
        `Nothing was connected. ${account?.status_reason ?? 'The account is gone.'} Run this again for a new link.`,
      );
    }
  }
  return withProgress('Waiting for the account.', () => interruptibly(poll));
}

export async function list({ everyone, ...options }: OutputOptions & { everyone?: boolean }): Promise<void> {
  const accounts = await withClient(options, (client) => client.accounts.list({ everyone }));
  if (options.json) return printJson(accounts);
  const columns: Columns<Account> = {
    ID: ({ account_id }) => account_id,
    APP: ({ toolkit }) => toolkit,
    ...(accounts.some(({ personal }) => personal) && {
      OWNER: ({ person_email }) => person_email ?? 'workspace',
    }),
    USER: ({ user_name }) => user_name,
    ALIAS: ({ alias }) => alias,
    DEFAULT: ({ is_default }) => (is_default ? 'yes' : null),
    STATUS: ({ status, status_reason }) => (status_reason ? `${status} (${status_reason})` : status),
  };
  printList(accounts, columns, 'No accounts yet. Add one with: tollgate connect github');
}

export function makeDefault(name: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    async (client) => {
      const [account, another] = (await client.accounts.list()).filter(({ alias }) => alias === name);
      if (another) throw new CliError(`Several accounts are called "${name}". Give its id.`);
      return client.accounts.makeDefault(account?.account_id ?? name);
    },
    ({ toolkit, account_id, user_name }) =>
      `Calls to ${toolkit} now act as ${user_name ?? account_id}, unless they name another account.`,
  );
}

export function disconnect(accountId: string, options: OutputOptions & { yes?: boolean }): Promise<void> {
  return report(
    options,
    async (client) => {
      await confirmDeletion('Disconnect it anyway?', () => client.accounts.dependents(accountId), options);
      return client.accounts.disconnect(accountId);
    },
    ({ message, dependents }) => withDependents(`Disconnected. ${message}`, dependents, AFTER_DISCONNECT),
  );
}
