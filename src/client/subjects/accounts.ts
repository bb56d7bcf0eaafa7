import type { Removal } from '../../engine/composio/auth-configs.ts';
import type { Dependent, Dependents } from '../../platform/dependents/wire.ts';
import type { Account, ConnectRequest, ToolkitInfo } from '../../platform/integrations/routes.ts';
import { type DeletedInUse, dependentsAt, type ListOptions, Subject } from '../subject.ts';
import { ENGINE, part } from '../transport.ts';

const ACCOUNTS = '/v1/integrations/composio';
const CONFIGS = `${ENGINE}/auth_configs`;

/** The workspace's own accounts, which its sessions use. */
export class Accounts extends Subject {
  /** With a token, the account is active at once. Without one, `redirect_url` is a Connect Link. */
  connect(toolkit: string, request: ConnectRequest = {}): Promise<Account & { redirect_url: string | null }> {
    return this.http.json('POST', `${ACCOUNTS}/${part(toolkit)}/connect`, request);
  }

  /** The app's name, and how to get a token for it. */
  directions(toolkit: string): Promise<ToolkitInfo> {
    return this.http.json('GET', `${ACCOUNTS}/${part(toolkit)}`);
  }

  list(options?: ListOptions): Promise<Account[]> {
    return Array.fromAsync(this.http.items<Account>(ACCOUNTS, { ...options }, 'account_id'));
  }

  /** A Connect Link that gives the account a new credential, and keeps its id. */
  reconnect(id: string): Promise<{ id: string; status: string; redirect_url: string }> {
    return this.http.json('POST', `${ENGINE}/connected_accounts/${part(id)}/refresh`);
  }

  /** Calls to its app act as this account from now on, unless they name another. */
  makeDefault(id: string): Promise<Account> {
    return this.http.json('POST', `${ACCOUNTS}/${part(id)}/default`);
  }

  /** What would stop working without it. */
  dependents(id: string): Promise<Dependent[]> {
    return dependentsAt(this.http, `${ACCOUNTS}/${part(id)}`);
  }

  disconnect(id: string): Promise<DeletedInUse & { revoked: boolean; message: string }> {
    return this.http.json('DELETE', `${ACCOUNTS}/${part(id)}`);
  }
}

/** An auth config, as Composio calls it. */
export interface OAuthApp {
  id: string;
  toolkit: { slug: string };
  auth_scheme: string;
  no_of_connections: number;
  credentials: { client_id?: string; tenant?: string; scopes?: string[]; oauth_redirect_uri?: string };
  created_at: string;
}

interface OAuthCredentials {
  client_id: string;
  client_secret?: string;
  /** For a Microsoft app that is registered for one tenant. */
  tenant?: string;
  scopes?: string[];
}

/** OAuth apps of the workspace's own. A toolkit's newest makes its Connect Links. */
export class OAuthApps extends Subject {
  async create(toolkit: string, credentials: OAuthCredentials): Promise<OAuthApp> {
    const auth_config = { type: 'use_custom_auth', authScheme: 'OAUTH2', credentials };
    const body = { toolkit: { slug: toolkit }, auth_config };
    return (await this.http.json<{ auth_config: OAuthApp }>('POST', CONFIGS, body)).auth_config;
  }

  async list(): Promise<OAuthApp[]> {
    const configs = await this.http.engineItems<OAuthApp>(CONFIGS, { is_composio_managed: false });
    return configs.filter(({ auth_scheme }) => auth_scheme === 'OAUTH2');
  }

  /** What is left out is kept, the secret too. */
  async update(id: string, credentials: Partial<OAuthCredentials>): Promise<OAuthApp> {
    await this.http.json('PATCH', `${CONFIGS}/${part(id)}`, { credentials });
    return this.http.json('GET', `${CONFIGS}/${part(id)}`);
  }

  /** What would stop working without its accounts. */
  dependents(id: string): Promise<Dependent[]> {
    return dependentsAt(this.http, `${CONFIGS}/${part(id)}`);
  }

  /** With the accounts that were connected through it, whose tokens are revoked where the app allows. */
  async delete(id: string): Promise<DeletedInUse & Removal> {
    const path = `${CONFIGS}/${part(id)}`;
    const { success: _, ...removal } = await this.http.json<Removal & Dependents & { success: true }>(
      'DELETE',
      path,
    );
    return { id, deleted: true, ...removal };
  }
}
