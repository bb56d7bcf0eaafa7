import type { AppReply } from './app-messages.ts';
import type { AuthMethod } from './auth-methods.ts';
import { reveal } from './reveal.ts';
import { Scrubber } from './scrubber/scrubber.ts';
import { REDACTED } from './scrubber/values.ts';
import { Secret, type SecretFields } from './secret.ts';

/** Taking a shorter value out of replies would wreck them, and hide nothing. */
const MIN_SCRUBBED_LENGTH = 4;

/** An account's secrets, and how its app takes them. */
export class Credential {
  readonly method: AuthMethod;
  readonly values: SecretFields;
  #scrubber: Scrubber | undefined;

  constructor(method: AuthMethod, values: SecretFields = {}) {
    this.method = method;
    this.values = values;
  }

  get scrubber(): Scrubber {
    this.#scrubber ??= new Scrubber(
      this.#sent().flatMap((secret) =>
        secret && secret.length >= MIN_SCRUBBED_LENGTH ? { secret, standIn: REDACTED } : [],
      ),
    );
    return this.#scrubber;
  }

  #sent(): (Secret | undefined)[] {
    const { method, values } = this;
    if (method.scheme === 'API_KEY') return method.keys.map(({ field }) => values[field]);
    if (method.scheme === 'BASIC') {
      return [
        basicPair(values, method.fixedPassword),
        values.password?.length ? values.password : values.username,
      ];
    }
    return [values.token, values.access_token, values.refresh_token, values.client_secret];
  }
}

/** "user:password", as Basic authentication has it. */
export function basicPair({ username, password }: SecretFields, fixedPassword?: string): Secret {
  return new Secret(
    `${username ? reveal(username) : ''}:${fixedPassword ?? (password ? reveal(password) : '')}`,
  );
}

/** Gives an account's current credential, which may change when it is refreshed. */
export interface CredentialSource {
  accountId?: string;
  /** Changes when the account is connected anew, and not when its token is refreshed. */
  connectedAt?: number | null;
  /** For the credential as it is stored, which takes no refresh. */
  storedScrubber?: Scrubber;
  current(): Promise<Credential>;
  /** Other values to scrub from replies, before a tool can cut one of them in two. */
  known?(): Promise<Scrubber>;
  /** Called once the app has rejected `stale`. Undefined if there is nothing better to try. */
  renew?(stale: Credential, refusal: AppReply): Promise<Credential | undefined>;
  /** Called once the app has accepted the credential. It never throws. */
  confirm?(): Promise<void>;
}

/** For a credential that never changes. */
export function fixedCredential(method: AuthMethod, values?: SecretFields): CredentialSource {
  const credential = new Credential(method, values);
  return { current: async () => credential };
}

export interface OAuthClient {
  id: string;
  /** Undefined for a public client. */
  secret: Secret | undefined;
  /** Where its secret goes, if the provider chose that when it registered the client. */
  clientAuth?: 'body' | 'basic' | undefined;
  /** The one Microsoft tenant that the client is registered for. */
  tenant?: string | undefined;
  /** The self-hosted server that the client is registered at. */
  host?: string | undefined;
}
