// How an app takes a credential. These are plain data, so a toolkit can be stored; the schemes are Composio's.

export interface KeyPlace {
  /** The key's name among an account's credentials. The first key of a method is `api_key`. */
  field: string;
  /** What the app calls the key. */
  label: string;
  /** For `path`, the base URL holds `{name}`. */
  in: 'header' | 'query' | 'path';
  name: string;
  /** Goes before the value, as in "Token ". */
  prefix?: string;
}

/** A part of the app's address that differs between accounts. The toolkit's URLs hold it as `{name}`. */
export interface HostField {
  name: string;
  label: string;
  description: string;
  /** It is a whole host name, as for a self-hosted app. Otherwise it is one label of a host name, or an id in the path. */
  isWholeHost?: true;
  /** A whole host must have one of these, such as ".my.salesforce.com". */
  endings?: string[];
  /** The only values that it can have, such as a vendor's regions. */
  choices?: string[];
  /** For an account that gives none, including those stored before the field was added. */
  default?: string;
}

interface Pasted {
  /** Where a person gets the credential. */
  directions: string;
}

export interface BearerMethod extends Pasted {
  scheme: 'BEARER_TOKEN';
}

export interface ApiKeyMethod extends Pasted {
  scheme: 'API_KEY';
  keys: KeyPlace[];
}

interface BasicMethod extends Pasted {
  scheme: 'BASIC';
  /** What the app calls the two parts. */
  labels?: { username: string; password?: string };
  /** For an app whose key goes in the user name, beside this password. */
  fixedPassword?: string;
}

interface TokenEndpoint {
  tokenUrl: string;
  /** Asked for unless the operator or the person names others. */
  scopes: string[];
  /** A space if omitted. */
  scopeSeparator?: string;
  /** Where the client's secret goes. In the body if omitted. */
  clientAuth?: 'body' | 'basic';
  /** A form if omitted. */
  encoding?: 'form' | 'json';
  /** The field of the first reply that holds the tokens, where it is not the top level. */
  tokensIn?: string;
  /** For an app that takes the bare token in a header of its own, and not as `Authorization: Bearer`. */
  tokenHeader?: string;
  /** Where its app is registered, and what to choose there that is not obvious. */
  registration?: { url: string; directions?: string; needsHttpsOrLocalhost?: boolean };
  /** The API that the token is for (RFC 8707). */
  resource?: string;
}

interface Revocation {
  /** May hold `{client_id}`. */
  url: string;
  /**
   * `rfc7009`: a form with the token, as the client. `bearer`: an empty POST with the access token as its credential.
   * `json`: `{token}`, as the client. `delete`: a DELETE with `{access_token}`, as the client.
   */
  style: 'rfc7009' | 'bearer' | 'json' | 'delete';
}

/** The authorization code flow, with PKCE. */
export interface OAuthMethod extends TokenEndpoint {
  scheme: 'OAUTH2';
  authorizeUrl: string;
  /** Added to the authorization request, such as Google's `access_type`. */
  authorizeParams?: Record<string, string>;
  /** `scope` if omitted. */
  scopeParam?: string;
  revocation?: Revocation;
  /** Toolkits of one family, such as "google", are served by one OAuth app. */
  family?: string;
  /**
   * The provider keeps one grant for a person and an app, so revoking a token ends all of that person's. A new sign-in
   * leaves the grant `extended` by its scopes, or `replaced` by them.
   */
  hasOneGrant?: 'extended' | 'replaced';
  /**
   * For a provider whose tokens work at another address than the toolkit's. `listUrl` gives `[{ id, url }]`, and the id of
   * the one at `siteUrl` goes into `baseUrl` as `{site_id}`.
   */
  sites?: { listUrl: string; siteUrl: string; baseUrl: string };
  /** The provider is found when someone connects, and is kept with the account. Until then both addresses are empty. */
  isDiscovered?: true;
  /** Where tokens are refreshed, if not at `tokenUrl`. */
  refreshUrl?: string;
  /** The provider refuses PKCE, and a redirect to plain HTTP on loopback, from a client that has a secret. */
  isPkceOnlyForPublicClients?: boolean;
}

export interface ClientCredentialsMethod extends TokenEndpoint {
  scheme: 'S2S_OAUTH2';
}

export type AuthMethod =
  { scheme: 'NO_AUTH' } | BearerMethod | ApiKeyMethod | BasicMethod | OAuthMethod | ClientCredentialsMethod;
