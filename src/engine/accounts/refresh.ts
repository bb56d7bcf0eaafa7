import { setTimeout as sleep } from 'node:timers/promises';
import { durably } from '../../base/database/database.ts';
import type { AccountRow } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import { persistently } from '../../base/outage.ts';
import { enqueue } from '../../base/outbox/outbox.ts';
import { presentAccounts } from '../api/account-wire.ts';
import { methodOf } from '../auth/methods.ts';
import { clientTokens, OAUTH_TIMEOUT_MS, refreshTokens } from '../auth/oauth.ts';
import { oauthAppOf } from '../auth/oauth-app.ts';
import { refreshTimeOf, TokenRefusal, type Tokens } from '../auth/token-reply.ts';
import type { Engine } from '../engine.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { accountExpiredMessage } from '../triggers/messages.ts';
import { howToConnect, lapsedError } from './choose.ts';
import { revokeAtProvider } from './revoke.ts';

/** Longer than the request, so that only a dead server's claim runs out. */
const CLAIM_MS = 1.5 * OAUTH_TIMEOUT_MS;
const POLL_MS = 50;
/** A claim can also run out while the database is down. Its holder gets this long to store the tokens that it has. */
const LAST_CHANCE_MS = 3000;

/**
 * Returns the account with a newer credential than `stale` has. However many calls and servers ask at once, one
 * goes to the provider: a rotating refresh token that is spent twice can cost the whole grant.
 */
export function refreshAccount(engine: Engine, toolkit: Toolkit, stale: AccountRow): Promise<AccountRow> {
  const key = `${stale.id}/${stale.credential_version}`;
  const running =
    engine.refreshes.get(key) ??
    refreshOrWait(engine, toolkit, stale).finally(() => engine.refreshes.delete(key));
  engine.refreshes.set(key, running);
  return running;
}

async function refreshOrWait(engine: Engine, toolkit: Toolkit, stale: AccountRow): Promise<AccountRow> {
  for (;;) {
    const account = await engine.db
      .selectFrom('accounts')
      .selectAll()
      .where('id', '=', stale.id)
      .executeTakeFirst();
    if (!account) {
      throw new TollgateError(
        'no_connected_account',
        `The ${toolkit.name} account was disconnected. ${howToConnect(toolkit)}`,
      );
    }
    if (account.status !== 'ACTIVE') throw lapsedError(toolkit, account);
    if (account.credential_version !== stale.credential_version) return account;
    if (account.refreshing_until !== null && account.refreshing_until <= engine.clock.now()) {
      await sleep(LAST_CHANCE_MS);
    }
    if (await claim(engine, account)) await refresh(engine, toolkit, account);
    else await sleep(POLL_MS);
  }
}

async function claim({ db, clock }: Engine, { id, credential_version }: AccountRow): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('accounts')
    .set({ refreshing_until: clock.now() + CLAIM_MS })
    .where((row) => row.and({ id, credential_version, status: 'ACTIVE' }))
    .where((row) => row('refreshing_until', 'is', null).or('refreshing_until', '<=', clock.now()))
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** Each write is on condition that the credential is still the one that was claimed. */
async function refresh(engine: Engine, toolkit: Toolkit, account: AccountRow): Promise<void> {
  const { accounts, clock } = engine;
  const claimed = { id: account.id, credential_version: account.credential_version };
  const values = accounts.valuesOf(account);
  const tokens = await newTokens(engine, toolkit, account, values).catch(async (error) => {
    await persistently(() => accounts.update(claimed, { refreshing_until: null }));
    throw error;
  });
  if (typeof tokens === 'string') return expire(engine, account, tokens);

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
    refreshing_until: null,
  };
  // The old refresh token is spent, so these are the only ones left.
  const stored = await persistently(() => accounts.update(claimed, renewed));
  if (stored) return;
  // Disconnected meanwhile: these tokens would otherwise live on, with nobody to revoke them.
  const present = await engine.db
    .selectFrom('accounts')
    .select('status')
    .where('id', '=', account.id)
    .executeTakeFirst();
  if ((present?.status ?? 'REVOKED') === 'REVOKED')
    await revokeAtProvider(engine, { ...account, sealed_credential });
}

async function expire(engine: Engine, account: AccountRow, status_reason: string): Promise<void> {
  const { id, workspace_id, credential_version } = account;
  const now = engine.clock.now();
  const changes = { status: 'EXPIRED', status_reason, refreshing_until: null, updated_at: now } as const;
  const [expired = {}] = await presentAccounts(engine, [{ ...account, ...changes }]);
  await durably(engine.db, async (trx) => {
    const { numUpdatedRows } = await trx
      .updateTable('accounts')
      .set(changes)
      .where((row) => row.and({ id, credential_version, status: 'ACTIVE' }))
      .executeTakeFirst();
    if (numUpdatedRows > 0) await enqueue(trx, accountExpiredMessage(workspace_id, expired, now), now);
  });
}

/** The new tokens, or why there will never be any. Throws on a failure that may pass. */
async function newTokens(
  engine: Engine,
  toolkit: Toolkit,
  account: AccountRow,
  values: Record<string, string>,
): Promise<Tokens | string> {
  const method = methodOf(toolkit, account.auth_scheme);
  const isOwnClient = method.scheme === 'S2S_OAUTH2';
  if (!isOwnClient && !(method.scheme === 'OAUTH2' && values.refresh_token))
    return 'Its access token has expired.';
  const config = await engine.authConfigs.get(account.workspace_id, account.auth_config_id);
  const app = oauthAppOf(engine, { toolkit, config, method, values, scopes: account.scopes });
  try {
    return await (isOwnClient ? clientTokens(app) : refreshTokens(app, values.refresh_token ?? ''));
  } catch (error) {
    const isFinal =
      error instanceof TokenRefusal &&
      (error.isGrantDead || (isOwnClient && error.reason === 'invalid_client'));
    if (isFinal) return `${toolkit.name} refused to renew its token (${error.reason}).`;
    throw error;
  }
}
