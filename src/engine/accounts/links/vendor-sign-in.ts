import { randomBytes } from 'node:crypto';
import { TollgateError } from '../../../base/errors.ts';
import { fetchBounded } from '../../../base/outbound/fetch-bounded.ts';
import type { Parts } from '../../../base/parts.ts';
import { fixedCredential } from '../../../credentials/credential.ts';
import { providerIn, valuesOfProvider } from '../../../credentials/discovered-provider.ts';
import { authorizationUrl } from '../../../credentials/oauth.ts';
import { Secret, type SecretFields } from '../../../credentials/secret.ts';
import {
  type App,
  AppRefusal,
  type AppReply,
  type AppRequest,
  wantsCredential,
  withoutWarningOfChange,
} from '../../toolkit/app.ts';
import type { OAuthMethod } from '../../toolkit/auth.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { clientDocumentUrlOf } from '../auth/client-document.ts';
import {
  type ConnectOption,
  type OAuthAppParts,
  oauthAppOf,
  redirectUriOf,
  scopesOf,
} from '../auth/oauth-app.ts';
import { operatorAuthFor } from '../auth/operator-settings.ts';

export type VendorSignInParts = OAuthAppParts & Parts<'db' | 'accounts' | 'apps' | 'publicUrl'>;

type Way = ConnectOption<OAuthMethod>;

/**
 * Finds the provider of a vendor's MCP server and a client to use there, as the values of the account to be. This is
 * the first that the vendor hears of this server. Undefined if the MCP server names no provider.
 */
export async function discoverSignIn(parts: VendorSignInParts, way: Way): Promise<SecretFields | undefined> {
  const { toolkit, config } = way;
  const hasOwnClient = parts.authConfigs.clientOf(config, toolkit) !== undefined;
  const { baseUrl, dispatcher } = parts.apps.addressOf(toolkit);
  const operator = operatorAuthFor(parts, toolkit);
  if (hasOwnClient && operator?.authorize_url && operator.token_url)
    return valuesOfProvider({ method: { ...way.method, resource: baseUrl } });

  const { discoverProvider } = await import('../auth/discovery.ts');
  const challenge = await challengeOf(parts, toolkit);
  const provider = await discoverProvider(parts, {
    url: baseUrl,
    dispatcher,
    challenge,
    fix: 'Use a token instead.',
  });
  if (!provider) return undefined;
  const { metadata } = provider;
  const method = { ...provider.method, scopes: scopesOf(parts, { ...way, method: provider.method }) };
  if (hasOwnClient) return valuesOfProvider({ method });

  const redirectUri = redirectUriOf(parts, toolkit.slug);
  const documentUrl =
    metadata.client_id_metadata_document_supported && clientDocumentUrlOf(parts, toolkit.slug);
  const candidates = [
    documentUrl && valuesOfProvider({ method, clientId: documentUrl }),
    await registeredEarlier(parts, way, method, redirectUri),
  ];
  let refusal: string | undefined;
  for (const values of candidates) {
    if (!values) continue;
    const said = await refusalOf(parts, { ...way, values }, redirectUri);
    if (said === undefined) return values;
    refusal ??= said;
  }
  const { register } = await import('../auth/dynamic-client.ts');
  const registration = await register(parts, { ...provider, method }, redirectUri);
  if ('problem' in registration) {
    const isAboutRedirect = registration.isAboutRedirect || /redirect/i.test(refusal ?? '');
    throw noClient(toolkit, redirectUri, registration.problem, isAboutRedirect);
  }
  const { id: clientId, secret, clientAuth } = registration.client;
  const reusableWith = registration.expires ? undefined : redirectUri;
  return valuesOfProvider({ method: { ...method, clientAuth }, clientId, reusableWith }, secret);
}

/** The WWW-Authenticate header of the server's refusal. Undefined if it does not refuse a client with no account. */
async function challengeOf({ apps }: Parts<'apps'>, toolkit: Toolkit): Promise<string | undefined> {
  const app = apps.connect(toolkit, fixedCredential({ scheme: 'NO_AUTH' }));
  const accept = 'application/json, text/event-stream';
  const body = { jsonrpc: '2.0', id: 0, method: 'tools/list' };
  let reply = await headOf(app, { method: 'POST', path: '', headers: { accept }, body });
  // A server of the older HTTP+SSE takes no POST at its address, and may say so before it asks who is there.
  if ([400, 404, 405].includes(reply.status))
    reply = await headOf(app, { method: 'GET', path: '', headers: { accept: 'text/event-stream' } });
  return wantsCredential(reply) ? String(reply.headers['www-authenticate'] ?? '') : undefined;
}

/** The reply, whatever its status. A stream is closed unread. */
async function headOf(app: App, request: AppRequest): Promise<AppReply> {
  const read = new AbortController();
  try {
    return await app({ ...request, eventsUntil: read.signal });
  } catch (error) {
    if (error instanceof AppRefusal) return error.reply;
    if (!(error instanceof TollgateError)) throw error;
    throw withoutWarningOfChange(error);
  } finally {
    read.abort();
  }
}

/** The client of the workspace's newest working account, so that a vendor does not get one for every user. */
async function registeredEarlier(
  { db, accounts }: Parts<'db' | 'accounts'>,
  { toolkit, config }: Way,
  method: OAuthMethod,
  redirectUri: string,
): Promise<SecretFields | undefined> {
  const owner = { workspace_id: config.workspace_id, toolkit: toolkit.slug };
  const newest = await db
    .selectFrom('accounts')
    .selectAll()
    .where((row) => row.and({ ...owner, status: 'ACTIVE', auth_scheme: 'OAUTH2' }))
    .orderBy('connected_at', 'desc')
    .limit(1)
    .executeTakeFirst();
  const values = newest ? accounts.valuesOf(newest) : {};
  const earlier = providerIn(values);
  if (earlier?.reusableWith !== redirectUri || earlier.method.tokenUrl !== method.tokenUrl) return undefined;
  const { clientAuth } = earlier.method;
  return valuesOfProvider({ ...earlier, method: { ...method, clientAuth } }, values.client_secret);
}

/**
 * A provider that cannot fetch the client's document, or has forgotten the client, shows its own error page and never
 * calls back. So the sign-in page is asked first. Returns what it said, if it refused the client or its scopes.
 */
async function refusalOf(
  parts: OAuthAppParts,
  way: Way & { values: SecretFields },
  redirectUri: string,
): Promise<string | undefined> {
  const app = oauthAppOf(parts, way);
  const [state, verifier] = [randomBytes(16).toString('hex'), new Secret(randomBytes(32).toString('hex'))];
  const url = new URL(authorizationUrl(app, { redirectUri, state, verifier }));
  const bound = { what: "The OAuth provider's page", limit: 'request_bytes' } as const;
  const init = { redirect: 'manual', dispatcher: app.dispatcherFor(url) } as const;
  const { status, headers, bytes } = await fetchBounded(parts, url, bound, init);
  // A firewall that turns away all but browsers says nothing of the client.
  if (status >= 400 && ![403, 429, 503].includes(status)) return bytes.toString();
  const location = new Headers(headers).get('location') ?? '';
  return /[?&]error=(invalid_scope|invalid_client|unauthorized_client)\b/.exec(location)?.[1];
}

function noClient(
  { name, slug }: Toolkit,
  redirectUri: string,
  problem: string,
  isAboutRedirect: boolean,
): TollgateError {
  const cause = isAboutRedirect
    ? `${name} refuses this server's redirect address, ${redirectUri}. Some vendors take only HTTPS or loopback addresses, which public_url in tollgate.toml decides, and some only the clients that they have approved.`
    : `${name} needs an OAuth app that is registered by hand, with the redirect address ${redirectUri}.`;
  return new TollgateError(
    'oauth_app_missing',
    `${cause} ${problem} Use a token instead, or have an admin save an OAuth app with: tollgate oauth-apps create ${slug}`,
  );
}
