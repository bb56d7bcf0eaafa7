import { cancelled } from '../exit.ts';
import { agrees, readSecret } from '../prompts.ts';
import { counted } from '../terminal.ts';
import { type OutputOptions, report, reportList } from './output.ts';

interface CreateOptions extends OutputOptions {
  clientId: string;
  secret: boolean;
  scope?: string[];
}

export async function create(
  slug: string,
  { clientId, secret, scope, ...options }: CreateOptions,
): Promise<void> {
  const client_secret = secret ? await readSecret("the OAuth app's client secret") : undefined;
  return report(
    options,
    (client) => client.oauthApps.create(slug, { client_id: clientId, client_secret, scopes: scope }),
    ({ id, toolkit, credentials }) =>
      `Saved ${id}. In the app's settings, its redirect URI must be:\n\n  ${credentials.oauth_redirect_uri}\n\nThen run: tollgate connect ${toolkit.slug}`,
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
      const mustAsk = accounts && process.stdin.isTTY && !options.yes;
      if (mustAsk && !(await agrees(`Delete it, and its ${counted(accounts, 'account')}?`)))
        throw cancelled();
      return client.oauthApps.delete(id);
    },
    () => `Deleted ${id}.`,
  );
}
