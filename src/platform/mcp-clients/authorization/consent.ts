import { z } from 'zod';
import type { Database } from '../../../base/database/database.ts';
import { codeOf, messageOf, TollgateError } from '../../../base/errors.ts';
import type { FetchParts } from '../../../base/outbound/fetch-bounded.ts';
import type { Parts } from '../../../base/parts.ts';
import { validate } from '../../../base/validation.ts';
import type { Browser } from '../../../tenancy/browser/browser.ts';
import { pageRoute, redirect, type View } from '../../../tenancy/browser/page.ts';
import { signedInAs } from '../../../tenancy/browser/sign-in.ts';
import { signInView } from '../../../tenancy/browser/sign-in-view.ts';
import { type Caller, memberIdOf } from '../../../tenancy/keys.ts';
import { ADMINS } from '../../../tenancy/route.ts';
import { workspaceName } from '../../../tenancy/workspaces.ts';
import { getEnvironment } from '../../environments/environments.ts';
import type { EnvironmentRow } from '../../environments/rows.ts';
import { addClient } from '../connected/clients.ts';
import { allowsRedirect, type OAuthClient, redirectUri } from './client-metadata.ts';
import { consentView, type Question } from './consent-view.ts';
import type { OfferParts } from './offer.ts';
import { isDocumentUrl, publishedClient } from './published-client.ts';
import { CLIENT_ID_LENGTH, registeredClient } from './registration.ts';
import { environmentNameIn } from './resource.ts';
import { LIFETIME_MS, newToken, storeToken } from './tokens.ts';

export type ConsentParts = OfferParts &
  FetchParts &
  Parts<'db' | 'clock' | 'identityProvider' | 'log' | 'publicUrl'>;

const PATH = '/oauth/authorize';
const WHY_SIGN_IN = 'An MCP client asks to use Tollgate for you. Sign in to see what it asks for.';

const requestSchema = z.object({
  response_type: z.literal('code'),
  client_id: z.string().max(CLIENT_ID_LENGTH),
  redirect_uri: redirectUri,
  code_challenge: z.string().regex(/^[\w-]{43}$/, 'must be the SHA-256 of a PKCE verifier, in base64url.'),
  code_challenge_method: z.literal('S256'),
  resource: z.string(),
  state: z.string().optional(),
});

type AuthorizationRequest = z.output<typeof requestSchema> & { environmentName: string };

/**
 * The page on which a person lets a client in. A bad request is shown and not sent back to the client, since anyone
 * can register any address, and the page would then forward browsers there without a click.
 */
export function consentRoutes(parts: ConsentParts) {
  /** `form` holds the person's answer, and is empty at first. */
  async function visit(
    browser: Browser,
    query: URLSearchParams,
    form: URLSearchParams,
  ): Promise<View | Response> {
    const request = readRequest(parts.publicUrl, query);
    const next = `${PATH}?${query}`;
    const caller = await signedInAs(parts, browser);
    // Until then a stranger could probe for environments, or make the server fetch an address.
    if (!caller) return signInView(parts, browser, { reason: WHY_SIGN_IN, next });
    const environment = await environmentFor(parts.db, caller, request.environmentName);
    if ('problem' in environment)
      return { ...signInView(parts, browser, { ...environment, next }), status: 403 };
    const client = await clientOf(parts, request);
    const question = { caller, environment, client, redirectUri: request.redirect_uri };
    const answer = form.get('answer');
    if (answer === 'deny') return sendBack(parts, request, { error: 'access_denied' });
    // Another tab may have changed the sign-in or the environment since the page was shown.
    const shown = [caller.keyId, environment.id, environment.version].join(' ');
    if (answer !== 'allow' || form.get('shown') !== shown) {
      return consentView(parts, browser, question, { shown, hasChanged: answer !== null });
    }
    return sendBack(parts, request, { code: await allow(parts, question, request) });
  }

  return [
    pageRoute(parts, {
      method: 'GET',
      path: PATH,
      name: 'showConsent',
      summary: 'The page that asks whether an MCP client may use an environment',
      handle: ({ browser, query, form }) => visit(browser, query, form),
    }),
    pageRoute(parts, {
      method: 'POST',
      path: PATH,
      name: 'answerConsent',
      summary: 'Allow or deny an MCP client',
      handle: ({ browser, query, form }) => visit(browser, query, form),
    }),
  ];
}

function readRequest(publicUrl: string, query: URLSearchParams): AuthorizationRequest {
  try {
    const request = validate(requestSchema, Object.fromEntries(query));
    const environmentName = environmentNameIn(publicUrl, request.resource);
    if (environmentName) return { ...request, environmentName };
    throw new Error(`resource must be a URL such as ${publicUrl}/environments/NAME/mcp.`);
  } catch (error) {
    throw new TollgateError(
      'invalid_request',
      `The client sent a request that MCP's authorization flow does not allow: ${messageOf(error)}`,
    );
  }
}

/** A `problem` is one that another sign-in could solve. */
async function environmentFor(
  db: Database,
  caller: Caller,
  name: string,
): Promise<EnvironmentRow | { problem: string }> {
  if (!ADMINS.includes(caller.kind) && !memberIdOf(caller)) {
    return {
      problem:
        'A member key that belongs to nobody cannot connect a client. Sign in as a person, or with an admin key.',
    };
  }
  return getEnvironment(db, caller.workspaceId, name).catch(async (error) => {
    if (codeOf(error) !== 'not_found') throw error;
    const workspace = await workspaceName(db, caller.workspaceId);
    return {
      problem: `You are signed in to the workspace "${workspace}", which has no saved environment "${name}". Check the URL in the client, or sign in to another workspace.`,
    };
  });
}

async function clientOf(
  parts: FetchParts,
  { client_id: id, redirect_uri }: AuthorizationRequest,
): Promise<OAuthClient> {
  const client = isDocumentUrl(id) ? await publishedClient(parts, id) : registeredClient(id);
  if (client && allowsRedirect(client, redirect_uri)) return client;
  throw new TollgateError(
    'invalid_request',
    client
      ? 'The redirect_uri of this request is not one that the client lists, so the request may be forged. Start again from the client.'
      : 'This server does not know that client_id. In the client, remove the server and add it again, with no client id of your own.',
  );
}

/** Returns the code. The client ends with it, unless it is exchanged in time. */
function allow(
  { db, clock }: ConsentParts,
  { caller, environment, client }: Question,
  { client_id, redirect_uri, code_challenge }: AuthorizationRequest,
): Promise<string> {
  const now = clock.now();
  const facts = { oauth_client_id: client_id, published_by: client.publishedBy, redirect_uri };
  const consent = { by: caller, environment, name: client.name, facts, expiresAt: now + LIFETIME_MS.code };
  return db.transaction().execute(async (trx) => {
    const code = newToken();
    await storeToken(
      trx,
      code,
      { key_id: await addClient(trx, consent, now), kind: 'code', code_challenge },
      now,
    );
    return code;
  });
}

/** `iss` lets a client that talks to several servers see which one answered (RFC 9207). */
function sendBack(
  { publicUrl }: Parts<'publicUrl'>,
  { redirect_uri, state }: AuthorizationRequest,
  answer: { code: string } | { error: string },
): Response {
  const query = new URLSearchParams({ ...answer, ...(state !== undefined && { state }), iss: publicUrl });
  return redirect(`${redirect_uri}${redirect_uri.includes('?') ? '&' : '?'}${query}`);
}
