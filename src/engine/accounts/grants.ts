import type { AccountRow } from '../../base/database/tables.ts';
import { methodOf } from '../auth/methods.ts';
import type { Engine } from '../engine.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { Credential, fixedGrant, type Grant } from './credential.ts';
import { refreshAccount } from './refresh.ts';

const NO_CREDENTIAL = fixedGrant({ scheme: 'NO_AUTH' });

/** An account's credential, refreshed when it is due or when the app rejects it. */
export function grantOf(engine: Engine, toolkit: Toolkit, given: AccountRow | undefined): Grant {
  if (!given) return engine.operatorAuth.get(toolkit.slug)?.grant ?? NO_CREDENTIAL;
  const method = methodOf(toolkit, given.auth_scheme);
  const open = (
    account: AccountRow,
  ): { account: AccountRow; credential: Credential; canRefresh: boolean } => {
    const values = engine.accounts.valuesOf(account);
    const canRefresh = method.scheme === 'S2S_OAUTH2' || values.refresh_token !== undefined;
    return { account, credential: new Credential(method, values), canRefresh };
  };
  let held = open(given);

  async function refresh(): Promise<Credential> {
    held = open(await refreshAccount(engine, toolkit, held.account));
    return held.credential;
  }
  const isDue = (): boolean => (held.account.refresh_at ?? Number.POSITIVE_INFINITY) <= engine.clock.now();

  return {
    accountId: given.id,
    current: async () => (held.canRefresh && isDue() ? refresh() : held.credential),
    async renew(stale) {
      if (stale !== held.credential) return held.credential;
      // With nothing to refresh it by, a token past its time is marked as expired.
      return held.canRefresh || isDue() ? refresh() : undefined;
    },
  };
}
