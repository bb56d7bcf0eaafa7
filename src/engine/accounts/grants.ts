import { LRUCache } from 'lru-cache';
import { MINUTE, SECOND } from '../../base/clock.ts';
import type { AccountRow } from '../../base/database/tables.ts';
import { methodOf } from '../auth/methods.ts';
import type { Engine } from '../engine.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { Credential, fixedGrant, type Grant } from './credential.ts';
import { refreshAccount } from './refresh.ts';

const NO_CREDENTIAL = fixedGrant({ scheme: 'NO_AUTH' });

/** A token is refreshed a minute early, so it outlasts a short outage of its provider. */
const STILL_GOOD_MS = 50 * SECOND;

interface Opened {
  credential: Credential;
  canRefresh: boolean;
}

/** By ciphertext, so an entry is never out of date. Decrypting and building a scrubber cost a tenth of a call. */
const recentlyOpened = new LRUCache<string, Opened>({ max: 1000, ttl: MINUTE, ttlAutopurge: true });

/** An account's credential, refreshed when it is due or when the app rejects it. */
export function grantOf(engine: Engine, toolkit: Toolkit, given: AccountRow | undefined): Grant {
  if (!given) return engine.operatorAuth.get(toolkit.slug)?.grant ?? NO_CREDENTIAL;
  let held = open(engine, toolkit, given);
  let isMakingDo = false;

  async function refresh(): Promise<Credential> {
    held = open(engine, toolkit, await refreshAccount(engine, toolkit, held.account));
    return held.credential;
  }
  const isDue = (sinceMs = 0): boolean =>
    (held.account.refresh_at ?? Number.POSITIVE_INFINITY) + sinceMs <= engine.clock.now();

  return {
    accountId: given.id,
    async current() {
      if (!held.canRefresh || !isDue() || isMakingDo) return held.credential;
      return refresh().catch((error) => {
        isMakingDo = error.code !== 'no_connected_account' && !isDue(STILL_GOOD_MS);
        if (isMakingDo) return held.credential;
        throw error;
      });
    },
    async renew(stale) {
      if (stale !== held.credential) return held.credential;
      // With nothing to refresh it by, a token past its time is marked as expired.
      return held.canRefresh || isDue() ? refresh() : undefined;
    },
  };
}

function open({ accounts }: Engine, toolkit: Toolkit, account: AccountRow): Opened & { account: AccountRow } {
  const key = `${account.id} ${account.sealed_credential}`;
  let opened = recentlyOpened.get(key);
  if (!opened) {
    const [method, values] = [methodOf(toolkit, account.auth_scheme), accounts.valuesOf(account)];
    const canRefresh = method.scheme === 'S2S_OAUTH2' || values.refresh_token !== undefined;
    opened = { credential: new Credential(method, values), canRefresh };
    recentlyOpened.set(key, opened);
  }
  return { ...opened, account };
}
