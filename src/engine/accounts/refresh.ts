import { setTimeout as sleep } from 'node:timers/promises';
import { durably } from '../../base/database/database.ts';
import { findRow, updateRows } from '../../base/database/queries.ts';
import { codeOf, TollgateError } from '../../base/errors.ts';
import { retryWrite } from '../../base/outage.ts';
import type { Parts } from '../../base/parts.ts';
import { providerIn } from '../../credentials/discovered-provider.ts';
import { clientTokens, OAUTH_TIMEOUT_MS, refreshTokens } from '../../credentials/oauth.ts';
import type { SecretFields } from '../../credentials/secret.ts';
import { refreshTimeOf, TokenRefusal, type Tokens } from '../../credentials/token-reply.ts';
import { enqueue } from '../../webhooks/outbox.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { NOT_REFRESHING } from './accounts.ts';
import { isDiscovered, methodOf } from './auth/methods.ts';
import { type OAuthAppParts, oauthAppOf } from './auth/oauth-app.ts';
import { howToConnect, notActiveError } from './connect-advice.ts';
import { type RevokeParts, revokeAtProvider } from './revoke.ts';
import type { AccountRow, AuthConfigRow } from './rows.ts';

export type RefreshParts = RevokeParts &
  Parts<'clock' | 'expiryMessageOf' | 'instance' | 'refreshes' | 'stop'>;

/** Longer than the request, so that only a dead server's claim runs out. */
const CLAIM_MS = 1.5 * OAUTH_TIMEOUT_MS;
const POLL_MS = 50;
/** A claim can also expire while the database is down. The claiming server gets this long to store its new tokens. */
const GRACE_MS = 3000;

/**
 * Returns the account with a newer credential than `stale` has. However many calls and servers ask at once, one
 * goes to the provider: a rotating refresh token that is spent twice can cost the whole grant.
 */
export function refreshAccount(
  parts: RefreshParts,
  toolkit: Toolkit,
  stale: AccountRow,
): Promise<AccountRow> {
  const key = `${stale.id}/${stale.credential_version}`;
  const running =
    parts.refreshes.get(key) ??
    parts.stop
      .finishFirst(() => refreshOrWait(parts, toolkit, stale))
      .finally(() => parts.refreshes.delete(key));
  parts.refreshes.set(key, running);
  return running;
}

async function refreshOrWait(parts: RefreshParts, toolkit: Toolkit, stale: AccountRow): Promise<AccountRow> {
  let lateSince: number | undefined;
  for (;;) {
    const account = await findRow(parts.db, 'accounts', { id: stale.id });
    if (!account) {
      throw new TollgateError(
        'no_connected_account',
        `The ${toolkit.name} account was disconnected. ${howToConnect(toolkit, stale.person_id !== null)}`,
      );
    }
    if (account.status !== 'ACTIVE') throw notActiveError(toolkit, account);
    if (account.credential_version !== stale.credential_version) return account;
    parts.stop.refuseIfStopping();
    if (await isClaimed(parts, account)) {
      const isLate = (account.refreshing_until ?? 0) <= parts.clock.now();
      lateSince = isLate ? (lateSince ?? performance.now()) : undefined;
      if (lateSince === undefined || performance.now() - lateSince < GRACE_MS) {
        await sleep(POLL_MS);
        continue;
      }
    }
    // Read first: the auth config may be deleted while the provider answers.
    const config = await parts.authConfigs.get(account.workspace_id, account.auth_config_id);
    if (await claim(parts, account)) await refresh(parts, toolkit, config, account);
  }
}

/** Whether another live server has claimed the refresh. A dead server's claim is taken over at once. */
export async function isClaimed({ instance }: Parts<'instance'>, account: AccountRow): Promise<boolean> {
  const { refreshing_by } = account;
  if (refreshing_by === null || refreshing_by === instance.id) return false;
  return (await instance.findLive(refreshing_by)) !== undefined;
}

/** False if another server claimed it first. The claim is stored before the token is sent, so a crash leaves a record. */
function claim(
  { db, clock, instance }: Parts<'db' | 'clock' | 'instance'>,
  account: AccountRow,
): Promise<boolean> {
  const { id, credential_version, refreshing_by, refreshing_until, refresh_sent_at } = account;
  const unchanged = { id, credential_version, status: 'ACTIVE', refreshing_by, refreshing_until } as const;
  return updateRows(db, 'accounts', unchanged, {
    refreshing_by: instance.id,
    refreshing_until: clock.now() + CLAIM_MS,
    refresh_sent_at: refresh_sent_at ?? clock.now(),
  });
}

/** Each write is on condition that the credential is still the one that was claimed. */
async function refresh(
  parts: RefreshParts,
  toolkit: Toolkit,
  config: AuthConfigRow,
  account: AccountRow,
): Promise<void> {
  const { accounts, clock, instance } = parts;
  const claimed = { id: account.id, credential_version: account.credential_version };
  const values = accounts.valuesOf(account);
  const tokens = await newTokens(parts, toolkit, config, account, values).catch(async (error) => {
    const mayHaveRotated =
      error instanceof TokenRefusal ? error.isOutage : codeOf(error) === 'upstream_unreachable';
    const released = {
      refreshing_by: null,
      refreshing_until: null,
      ...(!mayHaveRotated && { refresh_sent_at: account.refresh_sent_at }),
    };
    await retryWrite(() => accounts.update({ ...claimed, refreshing_by: instance.id }, released));
    throw error;
  });
  if (typeof tokens === 'string') return expire(parts, account, tokens);

  const { access_token, refresh_token } = tokens;
  const sealed_credential = accounts.seal(account, {
    ...values,
    access_token,
    ...(refresh_token && { refresh_token }),
  });
  const renewed = {
    sealed_credential,
    credential_version: account.credential_version + 1,
    refresh_at: refreshTimeOf(tokens, clock.now()),
    ...NOT_REFRESHING,
  };
  // The old refresh token is spent, so losing the new tokens would lose the account.
  const stored = await retryWrite(() => accounts.update(claimed, renewed));
  if (stored) return;
  // If the account was disconnected meanwhile, nothing else would ever revoke the new tokens.
  const present = await findRow(parts.db, 'accounts', { id: account.id });
  if ((present?.status ?? 'REVOKED') === 'REVOKED')
    await revokeAtProvider(parts, { ...account, sealed_credential }, config);
}

/** The new tokens, or why there will never be any. Throws on a temporary failure. */
async function newTokens(
  parts: OAuthAppParts,
  toolkit: Toolkit,
  config: AuthConfigRow,
  account: AccountRow,
  values: SecretFields,
): Promise<Tokens | string> {
  const method = methodOf(toolkit, account.auth_scheme);
  const isOwnClient = method.scheme === 'S2S_OAUTH2';
  const refreshToken = isOwnClient ? undefined : values.refresh_token;
  if (!isOwnClient && !(method.scheme === 'OAUTH2' && refreshToken)) return 'Its access token has expired.';
  const app = oauthAppOf(parts, { toolkit, config, method, values, scopes: account.scopes });
  try {
    return await (refreshToken ? refreshTokens(app, refreshToken) : clientTokens(app));
  } catch (error) {
    // No operator can repair a client that the account holds itself.
    const isRegistered = isDiscovered(method) && app.client.id === providerIn(values)?.clientId;
    const isFinal =
      error instanceof TokenRefusal &&
      (error.isGrantDead ||
        (error.reason === 'invalid_client' && (isOwnClient || isRegistered)) ||
        (error.reason === 'unauthorized_client' && isRegistered));
    if (isFinal) return `${toolkit.name} refused to renew its token (${error.reason}).`;
    throw error;
  }
}

/** Marks an account as expired and tells its webhooks, unless it has got another credential meanwhile. */
export async function expire(
  parts: Parts<'db' | 'clock' | 'expiryMessageOf'>,
  account: AccountRow,
  status_reason: string,
): Promise<void> {
  const { id, credential_version } = account;
  const now = parts.clock.now();
  const changes = { status: 'EXPIRED', status_reason, ...NOT_REFRESHING, updated_at: now } as const;
  const message = await parts.expiryMessageOf({ ...account, ...changes });
  await durably(parts.db, async (trx) => {
    const isExpired = await updateRows(
      trx,
      'accounts',
      { id, credential_version, status: 'ACTIVE' },
      changes,
    );
    // The workspace's webhooks hear nothing of a personal account.
    if (isExpired && account.person_id === null) await enqueue(trx, message, now);
  });
}
