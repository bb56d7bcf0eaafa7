import type { Configuration, CustomFetch, ServerMetadata } from 'openid-client';
import type { Dispatcher } from 'undici';
import { HOUR } from '../base/clock.ts';
import { TollgateError } from '../base/errors.ts';
import { endpointOf, isSameSite } from '../base/hosts.ts';
import { randomHex } from '../base/ids.ts';
import { fetchBounded } from '../base/outbound/fetch-bounded.ts';
import type { Parts } from '../base/parts.ts';
import { reveal } from './reveal.ts';
import { Scrubber } from './scrubber/scrubber.ts';
import { MASK, type Secret } from './secret.ts';

type Library = typeof import('openid-client');

export type Claims = Record<string, unknown>;

/** What ties a provider's answer to the sign-in that asked for it. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

interface Registration {
  issuer: string;
  clientId: string;
  /** Undefined for a public client. */
  secret: Secret | undefined;
  redirectUri: string;
}

type OpenIdParts = Parts<'clock' | 'limits' | 'outbound'>;

const METADATA_MS = HOUR;
const MAX_REASON_LENGTH = 300;

/** Talks to an OpenID Connect provider. Only claims come out: its tokens are used here and then dropped. */
export class OpenIdClient {
  readonly #parts: OpenIdParts;
  readonly #registration: Registration;
  readonly #issuer: URL;
  readonly #toIssuer: Dispatcher;
  #known: { config: Promise<Configuration>; until: number } | undefined;

  constructor(parts: OpenIdParts, registration: Registration) {
    this.#parts = parts;
    this.#registration = registration;
    this.#issuer = new URL(registration.issuer);
    this.#toIssuer = parts.outbound.trusting(this.#issuer);
  }

  metadata(): Promise<ServerMetadata> {
    return this.#use(async (_library, config) => config.serverMetadata());
  }

  authorizationUrl({ state, nonce, verifier }: Challenge, more: Record<string, string>): Promise<URL> {
    return this.#use(async (library, config) =>
      library.buildAuthorizationUrl(config, {
        ...more,
        redirect_uri: this.#registration.redirectUri,
        state,
        nonce,
        code_challenge: await library.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
      }),
    );
  }

  /** The claims of the ID token, and after them those of the UserInfo endpoint unless the first are enough. */
  claimsFor(
    answer: URLSearchParams,
    { state, nonce, verifier }: Challenge,
    isEnough: (claims: Claims) => boolean,
  ): Promise<[Claims & { iss: string; sub: string }, ...Claims[]]> {
    return this.#use(async (library, config) => {
      const callback = new URL(`${this.#registration.redirectUri}?${answer}`);
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
      const tokens = await library.authorizationCodeGrant(config, callback, checks);
      const claims = tokens.claims();
      if (!claims) throw new Error('its reply has no ID token');
      if (isEnough(claims) || !config.serverMetadata().userinfo_endpoint) return [claims];
      return [claims, await library.fetchUserInfo(config, tokens.access_token, claims.sub)];
    });
  }

  /** Throws if the provider refuses the client's id or secret. It checks those before it looks at the made-up code. */
  checkRegistration(): Promise<void> {
    return this.#use(async (library, config) => {
      const { redirectUri } = this.#registration;
      const grant = { code: randomHex(32), code_verifier: randomHex(64), redirect_uri: redirectUri };
      await library.genericGrantRequest(config, 'authorization_code', grant).catch((error) => {
        if (error.error !== 'invalid_grant') throw error;
      });
    });
  }

  async #use<Result>(work: (library: Library, config: Configuration) => Promise<Result>): Promise<Result> {
    const library = await import('openid-client');
    const now = this.#parts.clock.elapsed();
    if (!this.#known || this.#known.until <= now) {
      this.#known = { config: this.#discover(library), until: now + METADATA_MS };
    }
    const config = await this.#known.config.catch((error) => {
      this.#known = undefined;
      throw this.#explain(error, 'did not describe itself as an OpenID Connect provider', 'sign_in.issuer');
    });
    return work(library, config).catch((error) => {
      const what =
        error.error === 'invalid_grant'
          ? 'did not complete the sign-in, perhaps since this page was loaded twice'
          : 'did not complete the sign-in';
      throw this.#explain(error, what, "the client's id, secret and redirect URI");
    });
  }

  #discover(library: Library): Promise<Configuration> {
    const { clientId, secret } = this.#registration;
    // The form is preferred, since providers disagree on how a secret is escaped in the Basic header.
    const authenticate: ReturnType<Library['None']> = (server, ...request) => {
      if (!secret) return library.None()(server, ...request);
      const takesForm = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
      const method = takesForm ? library.ClientSecretPost : library.ClientSecretBasic;
      return method(reveal(secret))(server, ...request);
    };
    return library.discovery(this.#issuer, clientId, undefined, authenticate, {
      [library.customFetch]: this.#fetch,
      execute: this.#issuer.protocol === 'http:' ? [library.allowInsecureRequests] : [],
    });
  }

  /** The issuer's own host may be private, since the operator named it. Any other host must be in `allow_private`. */
  readonly #fetch: CustomFetch = async (address, { method, headers, body }) => {
    const url = new URL(address);
    const dispatcher = isSameSite(endpointOf(url), this.#issuer) ? this.#toIssuer : undefined;
    const bound = { what: "The sign-in provider's reply", limit: 'event_bytes' } as const;
    const init = {
      method,
      headers,
      body: body ? String(body) : null,
      redirect: 'manual',
      dispatcher,
    } as const;
    const reply = await fetchBounded(this.#parts, url, bound, init);
    return new Response(reply.bytes.length > 0 ? new Uint8Array(reply.bytes) : null, reply);
  };

  #explain(error: Error, what: string, toCheck: string): TollgateError {
    if (error.cause instanceof TollgateError) return error.cause;
    const { secret } = this.#registration;
    const scrubber = new Scrubber(secret ? [{ secret, standIn: MASK }] : []);
    const reason = scrubber.text(reasonOf(error)).slice(0, MAX_REASON_LENGTH);
    return new TollgateError(
      'upstream_unreachable',
      `${this.#issuer.host} ${what} (${reason}). If that happens again, the operator should check ${toCheck}.`,
    );
  }
}

/** The library's own messages are general, and the particulars are in a different place for each kind of error. */
function reasonOf(error: Error): string {
  const cause = Object(error.cause);
  const refusal = Object(Array.isArray(cause) ? cause[0]?.parameters : error);
  if (refusal.error) return [refusal.error, refusal.error_description].filter(Boolean).join(': ');
  if (cause.attribute === 'issuer') return `it calls itself ${cause.body.issuer}`;
  if (cause instanceof Response) return `${error.message}, HTTP ${cause.status}`;
  return cause.message ?? error.message;
}
