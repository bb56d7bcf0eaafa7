import { AFTER_DISCONNECT, confirmDeletion, withDependents } from '../dependents.ts';
import { readSecret } from '../prompts.ts';
import { counted } from '../terminal.ts';
import { type OutputOptions, report, reportList } from './output.ts';

interface CreateOptions extends OutputOptions {
  clientId: string;
  secret: boolean;
  scope?: string[];
  tenant?: string;
}

export async function create(
  slug: string,
  { clientId, secret, scope, tenant, ...options }: CreateOptions,
): Promise<void> {
  const client_secret = secret ? await readSecret("the OAuth app's client secret") : undefined;
  return report(
    options,
    (client) => client.oauthApps.create(slug, { client_id: clientId, client_secret, tenant, scopes: scope }),
    ({ id, toolkit, credentials }) =>
      `Saved ${id}. In the app's settings, its redirect URI must be:\n\n  ${credentials.oauth_redirect_uri}\n\nThen run: tollgate connect ${toolkit.slug}`,
  );
}

export async function update(
  id: string,
  { clientId, secret, tenant, ...options }: Partial<CreateOptions>,
): Promise<void> {
  const client_secret = secret ? await readSecret("the OAuth app's client secret") : undefined;
  return report(
    options,
    (client) => client.oauthApps.update(id, { client_id: clientId, client_secret, tenant }),
    () => `Saved ${id}.`,
  );
}

export function list(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.oauthApps.list(),
    {
      ID: ({ id }) => id,
      APP: ({ toolkit }) => toolkit.slug,
      'CLIENT ID': ({ credentials }) => credentials.client_id,
      ACCOUNTS: ({ no_of_connections }) => no_of_connections,
      'REDIRECT URI': ({ credentials }) => credentials.oauth_redirect_uri,
    },
    'No OAuth apps yet. Add one with: tollgate oauth-apps create APP --client-id ID',
  );
}

export function remove(id: string, options: OutputOptions & { yes?: boolean }): Promise<void> {
  return report(
    options,
    async (client) => {
      const accounts = (await client.oauthApps.list()).find((app) => app.id === id)?.no_of_connections;
      if (accounts) {
        const question = `Delete it, and its ${counted(accounts, 'account')}?`;
        await confirmDeletion(question, () => client.oauthApps.dependents(id), {
          ...options,
          asksAlways: true,
        });
      }
      return client.oauthApps.delete(id);
    },
    ({ accounts_deleted, accounts_revoked, not_revoked, dependents }) =>
      withDependents(
        [
          accounts_deleted > 0
            ? `Deleted ${id} and ${counted(accounts_deleted, 'account')}. The app revoked the tokens of ${accounts_revoked}.`
            : `Deleted ${id}.`,
          ...not_revoked.map((each) => `Not revoked: ${each.user_name ?? each.account_id}. ${each.message}`),
        ].join('\n'),
        dependents,
        AFTER_DISCONNECT,
      ),
  );
}
