import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../base/clock.ts';
import { updateRows } from '../../../base/database/queries.ts';
import { TollgateError } from '../../../base/errors.ts';
import { digest } from '../../../base/ids.ts';
import type { Parts } from '../../../base/parts.ts';
import {
  authorizationUrl,
  OAUTH_TIMEOUT_MS,
  type OAuthApp,
  redeemCode,
  usesPkce,
  withSiteId,
} from '../../../credentials/oauth.ts';
import { Secret, type SecretFields } from '../../../credentials/secret.ts';
import { adviceFor } from '../../../credentials/token-reply.ts';
import type { OAuthMethod } from '../../toolkit/auth.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { isDiscovered } from '../auth/methods.ts';
import { type ConnectOption, oauthAppOf, redirectUriOf, registeredAs } from '../auth/oauth-app.ts';
import { operatorAuthFor } from '../auth/operator-settings.ts';
import { CHECK_MS, valuesFor, withTokens } from '../connect.ts';
import { type Identified, identified } from '../identify.ts';
import type { LinkRow } from '../rows.ts';
import { deadLink, findLink } from './links.ts';
import { discoverSignIn, type VendorSignInParts } from './vendor-sign-in.ts';

export type OAuthFlowParts = VendorSignInParts & Parts<'clock' | 'firstToolsOf' | 'vault'>;

const POLL_MS = 50;
const LONGEST_EXCHANGE_MS = OAUTH_TIMEOUT_MS + 2 * CHECK_MS + SECOND;

/** One submission of a link's form. */
export interface Tap {
  /** The same for a double tap: a hash of the browser's cookie and the form. */
  id: string;
  /** A hash of the cookie alone. */
  browser: string;
  /** The person wants the credential stored even if the app cannot confirm it. */
  isInsisting: boolean;
}

interface Flow {
  tap: Tap;
  state: string;
  verifier: Secret;
  values: SecretFields;
  /** The provider's callback has arrived. */
  isSpent?: boolean;
}

/**
 * Returns where to send the browser, or undefined if a vendor's server turns out to have no sign-in. A double tap joins
 * the first tap's flow; any other submission replaces the flow.
 */
export async function startFlow(
  parts: OAuthFlowParts,
  link: LinkRow,
  way: ConnectOption<OAuthMethod>,
  tap: Tap,
  typed: Record<string, unknown>,
): Promise<string | undefined> {
  const earlier = flowOf(parts, link);
  const joined = earlier?.tap.id === tap.id && link.problem === null ? earlier : undefined;
  const values =
    joined?.values ??
    (isDiscovered(way.method) ? await discoverSignIn(parts, way) : valuesFor(parts, way, typed));
  if (!values) return undefined;
  const app = oauthAppOf(parts, { ...way, values });
  const redirectUri = redirectUriOf(parts, registeredAs(parts, way));
  requireUsableRedirect(parts, way.toolkit, app);
  if (joined) return authorizationUrl(app, { ...joined, redirectUri });

  const random = (): string => randomBytes(32).toString('base64url');
  const [state, verifier] = [random(), new Secret(random())];
  const url = authorizationUrl(app, { redirectUri, state, verifier });
  if (await replaceFlow(parts, link, { tap, state, verifier, values })) return url;
  const now = await findLink(parts, { id: link.id });
  if (now.used_by !== null && (now.used_by !== tap.id || now.problem !== null)) throw deadLink();
  return startFlow(parts, now, way, tap, typed);
}

/** The provider would refuse the redirect on its own error page, which does not name the fix. */
function requireUsableRedirect(
  parts: Parts<'operatorAuth' | 'publicUrl'>,
  toolkit: Toolkit,
  app: OAuthApp<OAuthMethod>,
): void {
  const isMoved = operatorAuthFor(parts, toolkit)?.authorize_url !== undefined;
  if (isMoved || usesPkce(app) || parts.publicUrl.startsWith('https:')) return;
  throw new TollgateError(
    'invalid_request',
    `${toolkit.name} redirects only to HTTPS for an OAuth app that has a secret, and this server is at ${parts.publicUrl}. ` +
      'Set public_url to an HTTPS address. Or, on localhost, turn on PKCE for the app and give Tollgate its client id alone.',
  );
}

/** The flow that a callback belongs to. Throws unless this browser started it. */
export function flowFor(parts: Parts<'vault'>, link: LinkRow, browserId: string): Flow {
  const flow = flowOf(parts, link);
  if (flow?.tap.browser === digest(browserId)) return flow;
  throw new TollgateError(
    'permission_denied',
    'This was started in another browser. Open the Connect Link in this one.',
  );
}

/** True for the first callback of a flow, which alone may redeem its code. */
export async function spendFlow(parts: Parts<'db' | 'vault'>, link: LinkRow, flow: Flow): Promise<boolean> {
  return !flow.isSpent && replaceFlow(parts, link, { ...flow, isSpent: true });
}

/** Returns the connection, or the reason why there is none. */
export async function finishFlow(
  parts: OAuthFlowParts,
  way: ConnectOption<OAuthMethod>,
  { verifier, values }: Flow,
  answer: URLSearchParams,
): Promise<Identified | string> {
  const code = answer.get('code');
  if (!code) {
    const reason = /^\w{1,40}/.exec(answer.get('error') ?? '') ?? 'no code';
    const advice = adviceFor(`${reason} ${answer.get('error_description')}`) ?? '';
    return `${way.toolkit.name} did not grant access (${reason}). ${advice}`.trim();
  }
  try {
    const app = oauthAppOf(parts, { ...way, values });
    const tokens = await redeemCode(app, code, redirectUriOf(parts, registeredAs(parts, way)), verifier);
    return await identified(
      parts,
      way,
      withTokens(parts, way, await withSiteId(app, tokens.access_token), tokens),
    );
  } catch (error) {
    if (error instanceof TollgateError) return error.message;
    throw error;
  }
}

/** Ends a flow that connected nothing, and leaves its link open for another try. */
export async function abandonFlow({ db }: Parts<'db'>, link: LinkRow, problem: string): Promise<void> {
  const { id, state_hash } = link;
  await updateRows(db, 'links', { id, state_hash, used_by: null, problem: null }, { problem });
}

/** A repeated callback waits here until the first callback, which may be on another server, has finished. */
export async function untilFlowEnds(parts: Parts<'db' | 'clock'>, link: LinkRow): Promise<LinkRow> {
  const timeout = AbortSignal.timeout(LONGEST_EXCHANGE_MS);
  for (;;) {
    if (timeout.aborted) await abandonFlow(parts, link, 'The sign-in was interrupted. Try again.');
    const now = await findLink(parts, { state_hash: link.state_hash ?? '' });
    if (now.used_by !== null || now.problem !== null) return now;
    await sleep(POLL_MS);
  }
}

function flowOf({ vault }: Parts<'vault'>, { id, sealed_flow }: LinkRow): Flow | undefined {
  return sealed_flow ? vault.openFields(sealed_flow, `links/${id}/flow`) : undefined;
}

/** False if the link has changed since it was read. */
function replaceFlow({ db, vault }: Parts<'db' | 'vault'>, link: LinkRow, flow: Flow): Promise<boolean> {
  const { id, sealed_flow } = link;
  const sealed = vault.sealFields(flow, `links/${id}/flow`);
  const changes = { state_hash: digest(flow.state), sealed_flow: sealed, problem: null };
  return updateRows(db, 'links', { id, sealed_flow, used_by: null }, changes);
}
