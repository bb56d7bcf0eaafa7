import type { AuthConfig } from '../../engine/composio/auth-configs.ts';
import type { Body, Reply } from '../calls.ts';
import { dependentsMethod, listMethod, method, Subject } from '../subject.ts';

/** The workspace's own accounts, and the caller's personal ones. */
export class Accounts extends Subject {
  /** With a token, the account is active at once. Without one, `redirect_url` is a Connect Link. */
  connect = method(this.api, 'POST /v1/integrations/composio/{toolkit}/connect');
  /** The app's name, and how to get a token for it. */
  directions = method(this.api, 'GET /v1/integrations/composio/{toolkit}');
  list = listMethod(this.api, 'GET /v1/integrations/composio');
  /** A Connect Link that gives the account a new credential, and keeps its id. */
  reconnect = method(this.api, 'POST /api/v3.1/connected_accounts/{id}/refresh');
  /** Calls to its app act as this account from now on, unless they name another. */
  makeDefault = method(this.api, 'POST /v1/integrations/composio/{account_id}/default');
  dependents = dependentsMethod(this.api, 'GET /v1/integrations/composio/{account_id}/dependents');
  disconnect = method(this.api, 'DELETE /v1/integrations/composio/{account_id}');
}

/** An auth config, as Composio calls it. */
export type OAuthApp = Pick<
  AuthConfig,
  'id' | 'toolkit' | 'auth_scheme' | 'no_of_connections' | 'credentials' | 'created_at'
>;

type OAuthCredentials = NonNullable<Body<'PATCH /api/v3.1/auth_configs/{id}'>['credentials']>;
type Removal = Omit<Reply<'DELETE /api/v3.1/auth_configs/{id}'>, 'success'>;

/** OAuth apps of the workspace's own. A toolkit's Connect Links use its newest OAuth app. */
export class OAuthApps extends Subject {
  /** What would stop working without the app's accounts. */
  dependents = dependentsMethod(this.api, 'GET /api/v3.1/auth_configs/{id}/dependents');
  /** How to register one, for a toolkit or a family such as "google". */
  guide = method(this.api, 'GET /v1/toolkits/{slug}/oauth_app');

  async create(toolkit: string, credentials: OAuthCredentials & { client_id: string }): Promise<OAuthApp> {
    const auth_config = { type: 'use_custom_auth', authScheme: 'OAUTH2', credentials } as const;
    const body = { toolkit: { slug: toolkit }, auth_config };
    return (await this.api.call('POST /api/v3.1/auth_configs', {}, body)).auth_config;
  }

  async list(): Promise<OAuthApp[]> {
    const configs = this.api.items('GET /api/v3.1/auth_configs', { is_composio_managed: false });
    return (await Array.fromAsync(configs)).filter(({ auth_scheme }) => auth_scheme === 'OAUTH2');
  }

  /** Omitted fields are kept, including the secret. */
  async update(id: string, credentials: OAuthCredentials): Promise<OAuthApp> {
    await this.api.call('PATCH /api/v3.1/auth_configs/{id}', { id }, { credentials });
    return this.api.call('GET /api/v3.1/auth_configs/{id}', { id });
  }

  /** Also deletes the accounts that it connected, and revokes their tokens where the app allows. */
  async delete(id: string): Promise<{ id: string; deleted: boolean } & Removal> {
    const { success: _, ...removal } = await this.api.call('DELETE /api/v3.1/auth_configs/{id}', { id });
    return { id, deleted: true, ...removal };
  }
}
