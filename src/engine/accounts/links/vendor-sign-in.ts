import { randomBytes } from 'node:crypto';
import { TollgateError } from '../../../base/errors.ts';
import { fetchBounded } from '../../../base/outbound/fetch-bounded.ts';
import type { Parts } from '../../../base/parts.ts';
import { fixedCredential } from '../../../credentials/credential.ts';
import { providerIn, valuesOfProvider } from '../../../credentials/discovered-provider.ts';
import { authorizationUrl } from '../../../credentials/oauth.ts';
import { Secret, type SecretFields } from '../../../credentials/secret.ts';
import { type App, AppRefusal, type AppReply, type AppRequest } from '../../toolkit/app.ts';
import type { OAuthMethod } from '../../toolkit/auth.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { clientDocumentUrlOf } from '../auth/client-document.ts';
import { type ConnectOption, type OAuthAppParts, oauthAppOf, redirectUriOf } from '../auth/oauth-app.ts';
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

  const { discoverProvider, register } = await import('../auth/discovery.ts');
  const challenge = await challengeOf(parts, toolkit);
  const server = { url: baseUrl, dispatcher, challenge: challenge ?? '', fix: 'Use a token instead.' };
  const provider = await discoverProvider(parts, server).catch((error) => {
    // A site may answer any path with a page, which is not metadata.
    if (challenge !== undefined || error.code !== 'app_error') throw error;
  });
  if (!provider) return undefined;
  const { method, metadata } = provider;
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
  const client = await register(parts, provider, redirectUri);
  if ('problem' in client) {
    const isAboutRedirect = client.isAboutRedirect || /redirect/i.test(refusal ?? '');
    throw noClient(toolkit, redirectUri, client.problem, isAboutRedirect);
  }
  const reusableWith = client.expires ? undefined : redirectUri;
  return valuesOfProvider({ method, clientId: client.id, reusableWith }, client.secret);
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
  return [401, 403].includes(reply.status) ? String(reply.headers['www-authenticate'] ?? '') : undefined;
}

/** The reply, whatever its status. A stream is closed unread. */
async function headOf(app: App, request: AppRequest): Promise<AppReply> {
  const read = new AbortController();
  try {
    return await app({ ...request, eventsUntil: read.signal });
  } catch (error) {
    if (error instanceof AppRefusal) return error.reply;
    if (!(error instanceof TollgateError)) throw error;
    // The failure of a POST warns that something may have changed. Nothing has.
    throw new TollgateError(error.code, error.message.replace(/ The change may .*/, ''));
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
  return valuesOfProvider({ ...earlier, method }, values.client_secret);
}

/**
 * A provider that cannot fetch the client's document, or has forgotten the client, shows its own error page and never
 * calls back. So the sign-in page is asked first. Returns what it said, if it refused.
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
  const { status, bytes } = await fetchBounded(parts, url, bound, init);
  return [400, 401].includes(status) ? bytes.toString() : undefined;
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
