import { setTimeout as sleep } from 'node:timers/promises';
import type { Account, Client } from '../../client/client.ts';
import { openInBrowser } from '../browser.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { interruptibly } from '../interrupts.ts';
import { readPiped, readSecret } from '../prompts.ts';
import { note, plain, print, printTable } from '../terminal.ts';

const POLL_MS = 500;

interface ConnectOptions extends GlobalOptions {
  alias?: string;
  scope?: string[];
  paste?: boolean;
  browser: boolean;
}

export function connect(
  slug: string,
  { alias, scope: scopes, paste, browser, ...options }: ConnectOptions,
): Promise<void> {
  return withClient(options, async (client) => {
    const { name, token_directions } = await client.getToolkit(slug);
    if (paste && process.stdin.isTTY && token_directions) note(token_directions);
    const token = paste ? await readSecret(`a ${name} token`) : browser && !scopes && (await readPiped());
    let account = await client.connect(slug, { alias, scopes, ...(token && { token, verify: true }) });
    if (account.redirect_url) {
      note(`Connect ${name} in your browser. The link lasts ten minutes.`);
      openInBrowser(account.redirect_url, browser);
      account = { ...account, ...(await untilConnected(client, account.account_id)) };
    }
    const { account_id, user_name } = account;
    print(plain(`Connected ${name}${user_name ? ` as ${user_name}` : ''} (${account_id}).`));
    if (token && !user_name) note(`${name} did not say whose token it is, so it is unchecked.`);
  });
}

function untilConnected(client: Client, accountId: string): Promise<Account> {
  return interruptibly(async (signal) => {
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      const account = (await client.listAccounts()).find(({ account_id }) => account_id === accountId);
      if (account?.status === 'ACTIVE') return account;
      if (account?.status.startsWith('INITI')) continue;
      throw new CliError(
        `Nothing was connected. ${account?.status_reason ?? 'The account is gone.'} Run this again for a new link.`,
      );
    }
  });
}

export async function list(options: GlobalOptions): Promise<void> {
  const accounts = await withClient(options, (client) => client.listAccounts());
  printTable(
    ['ID', 'APP', 'USER', 'ALIAS', 'STATUS'],
    accounts.map(({ account_id, toolkit, user_name, alias, status }) => [
      account_id,
      toolkit,
      user_name ?? '',
      alias ?? '',
      status,
    ]),
    'No accounts yet. Add one with: tollgate connect github',
  );
}

export async function disconnect(accountId: string, options: GlobalOptions): Promise<void> {
  const { message } = await withClient(options, (client) => client.disconnect(accountId));
  print(plain(`Disconnected. ${message}`));
}
