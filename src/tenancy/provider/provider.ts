import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { type Challenge, OpenIdClient } from '../../credentials/openid.ts';
import { hasAllClaims, type Identity, identityFrom, isGoogle } from './claims.ts';
import { namesGroups, type SignInSettings } from './settings.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    /** Undefined unless tollgate.toml has a `[sign_in]` table. */
    identityProvider: IdentityProvider | undefined;
  }
}

export const CALLBACK_PATH = '/sign-in/callback';

/** The operator's OpenID Connect provider. Nothing is loaded or fetched until someone signs in. */
export class IdentityProvider {
  readonly settings: SignInSettings;
  readonly name: string;
  readonly #client: OpenIdClient;
  readonly #lacksSecret: boolean;

  constructor(
    parts: Parts<'clock' | 'limits' | 'outbound' | 'publicUrl' | 'secretVariables'>,
    settings: SignInSettings,
  ) {
    const { issuer, client_id: clientId, client_secret_env: variable } = settings;
    const secret = variable ? parts.secretVariables[variable] : undefined;
    const redirectUri = new URL(parts.publicUrl + CALLBACK_PATH).href;
    this.settings = settings;
    this.name = settings.name ?? (isGoogle(settings) ? 'Google' : new URL(issuer).hostname);
    this.#client = new OpenIdClient(parts, { issuer, clientId, secret, redirectUri });
    this.#lacksSecret = Boolean(variable && !secret);
  }

  /** With `asksAgain`, the provider asks who is there, even if it remembers someone. */
  async signInUrl(challenge: Challenge, asksAgain: boolean): Promise<string> {
    this.#requireSecret();
    const scopes = new Set(['openid', 'email', 'profile', ...this.settings.scopes]);
    // Some providers give groups only with this scope, and others refuse a scope that they do not know.
    const { scopes_supported: known = [] } = await this.#client.metadata();
    if (namesGroups(this.settings) && known.includes('groups')) scopes.add('groups');
    const prompt = asksAgain && { prompt: isGoogle(this.settings) ? 'select_account' : 'login' };
    return (await this.#client.authorizationUrl(challenge, { scope: [...scopes].join(' '), ...prompt })).href;
  }

  /** `answer` is the query with which the provider sent the browser back. */
  async identify(answer: URLSearchParams, challenge: Challenge): Promise<Identity> {
    if (answer.get('error') === 'access_denied') {
      throw new TollgateError(
        'permission_denied',
        `The sign-in was cancelled, or ${this.name} does not let you use this app. Try again, or ask whoever runs ${this.name} to assign it to you.`,
      );
    }
    const { settings } = this;
    const claims = await this.#client.claimsFor(answer, challenge, (each) => hasAllClaims(settings, each));
    return identityFrom(settings, claims);
  }

  /** Throws unless the provider answers, and takes this server's id and secret. */
  async check(): Promise<void> {
    this.#requireSecret();
    await this.#client.checkRegistration();
  }

  #requireSecret(): void {
    if (!this.#lacksSecret) return;
    throw new TollgateError(
      'cannot_start',
      `${this.settings.client_secret_env} is not set for the server, and sign_in.client_secret_env names it. The operator should set it to the client's secret, and restart the server.`,
    );
  }
}
