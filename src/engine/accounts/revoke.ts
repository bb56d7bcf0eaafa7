import type { AccountRow } from '../../base/database/tables.ts';
import { explain } from '../../base/log.ts';
import { revokeTokens } from '../auth/oauth.ts';
import { oauthAppOf } from '../auth/oauth-app.ts';
import type { Engine } from '../engine.ts';

export interface Revocation {
  /** The names of those that the provider revoked. */
  tokens: string[];
  /** Why it revoked none, as a sentence. */
  problem?: string;
  /** Asking again might work. */
  mayPass?: boolean;
}

/** Asks the provider to end an account's grant. It changes nothing here, and never throws. */
export async function revokeAtProvider(engine: Engine, account: AccountRow): Promise<Revocation> {
  const toolkit = (await engine.catalogs.of(account.workspace_id)).findToolkit(account.toolkit);
  const fix = `It works until you revoke it at ${toolkit?.name ?? account.toolkit}.`;
  const method = toolkit?.auth.find(({ scheme }) => scheme === account.auth_scheme);
  if (!account.sealed_credential) return { tokens: [] };
  if (!toolkit || method?.scheme !== 'OAUTH2') {
    return { tokens: [], problem: `Tollgate cannot revoke a pasted credential. ${fix}` };
  }
  try {
    const config = await engine.authConfigs.get(account.workspace_id, account.auth_config_id);
    const values = engine.accounts.valuesOf(account);
    const tokens = await revokeTokens(oauthAppOf(engine, { toolkit, config, method, values }), values);
    return tokens.length > 0
      ? { tokens }
      : { tokens, problem: `${toolkit.name} has no way to revoke a token. ${fix}` };
  } catch (error) {
    const { code, message } = explain(error, engine.log);
    return { tokens: [], problem: `${message} ${fix}`, mayPass: code !== 'oauth_app_missing' };
  }
}

/** Deletes the account first, so that it stops working here however long the provider takes. */
export async function disconnect(engine: Engine, account: AccountRow): Promise<Revocation> {
  return revokeAtProvider(engine, await engine.accounts.remove(account));
}
