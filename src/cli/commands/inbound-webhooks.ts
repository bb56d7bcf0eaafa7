import { isLoopbackName } from '../../base/hosts.ts';
import type { Tollgate } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { readSecret } from '../prompts.ts';
import { note } from '../terminal.ts';
import { type OutputOptions, printResult, reportList } from './output.ts';

export async function set(account: string, options: OutputOptions & { ownSecret?: boolean }): Promise<void> {
  const given = options.ownSecret ? await readSecret("the app's signing secret") : undefined;
  const saved = await withClient(options, async (client) =>
    client.inboundWebhooks.set({ account_id: await accountId(client, account), secret: given }),
  );
  const { url, secret, directions } = saved;
  printResult(options, saved, `URL:    ${url}${secret ? `\nSecret: ${secret}` : ''}\n\n${directions}`);
  if (secret)
    note('If the app makes its own secret, run this again with --own-secret. The URL stays the same.');
  if (isLoopbackName(new URL(url).hostname)) {
    note(
      'Only this machine can reach that URL. Set public_url in tollgate.toml to an address that the app can.',
    );
  }
}

/** A name that matches no alias or app is used as an id, which may belong to another user's account. */
async function accountId(client: Tollgate, name: string): Promise<string> {
  const ids = (await client.accounts.list())
    .filter(
      ({ alias, toolkit, status, personal }) =>
        !personal && status === 'ACTIVE' && [alias, toolkit].includes(name),
    )
    .map(({ account_id }) => account_id);
  if (ids.length > 1) throw new CliError(`Several accounts match "${name}". Give one of: ${ids.join(', ')}.`);
  return ids[0] ?? name;
}

export function list(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.inboundWebhooks.list(),
    {
      ID: ({ id }) => id,
      ACCOUNT: ({ account_id }) => account_id,
      URL: ({ url }) => url,
      'LAST DELIVERY': ({ last_delivery_at }) => last_delivery_at ?? 'never',
      'LAST REFUSAL': ({ last_refusal }) => last_refusal && `${last_refusal.at} ${last_refusal.message}`,
    },
    'No account takes webhooks, so triggers only poll. Change that with: tollgate triggers inbound set ACCOUNT',
  );
}

export async function remove(id: string, options: OutputOptions): Promise<void> {
  const deleted = await withClient(options, (client) => client.inboundWebhooks.delete(id));
  printResult(options, deleted, `Deleted ${id}. Remove the webhook in the app too.`);
}
