import pMap, { pMapSkip } from 'p-map';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import { revokeTokens } from '../../credentials/oauth.ts';
import { deleteAccount } from './accounts.ts';
import { type OAuthAppParts, oauthAppOf } from './auth/oauth-app.ts';
import type { AccountRow, AuthConfigRow } from './rows.ts';

export type RevokeParts = OAuthAppParts & Parts<'clock' | 'db' | 'accounts' | 'catalogs' | 'log'>;

export const REVOCATIONS_AT_ONCE = 8;

export interface Revocation {
  /** The names of the tokens that the provider revoked. */
  tokens: string[];
  /** Why no token was revoked, as a sentence. */
  problem?: string;
  /** Asking again might work. */
  canRetry?: boolean;
}

/**
 * Asks the provider to end an account's grant. Stores nothing, and never throws.
 * Pass the account's auth config as `known` if the config may have been deleted.
 */
export async function revokeAtProvider(
  parts: RevokeParts,
  account: AccountRow,
  known?: AuthConfigRow,
): Promise<Revocation> {
  const toolkit = (await parts.catalogs.of(account.workspace_id)).findToolkit(account.toolkit);
  const fix = `It works until you revoke it at ${toolkit?.name ?? account.toolkit}.`;
  const method = toolkit?.auth.find(({ scheme }) => scheme === account.auth_scheme);
  if (!account.sealed_credential) return { tokens: [] };
  if (!toolkit || method?.scheme !== 'OAUTH2') {
    return { tokens: [], problem: `Tollgate cannot revoke a pasted credential. ${fix}` };
  }
  try {
    const config = known ?? (await parts.authConfigs.get(account.workspace_id, account.auth_config_id));
    const values = parts.accounts.valuesOf(account);
    const tokens = await revokeTokens(oauthAppOf(parts, { toolkit, config, method, values }));
    return tokens.length > 0
      ? { tokens }
      : { tokens, problem: `${toolkit.name} has no way to revoke a token. ${fix}` };
  } catch (error) {
    const { code, message } = explain(error, parts.log);
    return { tokens: [], problem: `${message} ${fix}`, canRetry: code !== 'oauth_app_missing' };
  }
}

/** Disconnects its accounts one by one first, so that a removal which is cut short can be repeated for the rest. */
export async function removeAuthConfig(
  parts: RevokeParts,
  config: AuthConfigRow,
): Promise<(Revocation & { account: AccountRow })[]> {
  const { db, authConfigs } = parts;
  await authConfigs.update(config, { isEnabled: false });
  const connected = await db
    .selectFrom('accounts')
    .select('id')
    .where('auth_config_id', '=', config.id)
    .where('connected_at', 'is not', null)
    .orderBy('id')
    .execute();
  const revocations = await pMap(
    connected,
    async ({ id }) => {
      const account = await db.transaction().execute((trx) => deleteAccount(trx, id, parts.clock.now()));
      return account ? { account, ...(await revokeAtProvider(parts, account, config)) } : pMapSkip;
    },
    { concurrency: REVOCATIONS_AT_ONCE },
  );
  await authConfigs.delete(config);
  return revocations;
}
