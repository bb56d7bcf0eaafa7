import { LRUCache } from 'lru-cache';
import { MINUTE, SECOND } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import { Credential, type CredentialSource, fixedCredential } from '../../credentials/credential.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { isUnchecked } from './accounts.ts';
import { methodOf } from './auth/methods.ts';
import { operatorAuthFor } from './auth/operator-settings.ts';
import { NEVER_ACCEPTED } from './defaults.ts';
import { isDead } from './identify.ts';
import { expire, type RefreshParts, refreshAccount } from './refresh.ts';
import type { AccountRow } from './rows.ts';

export type CredentialSourceParts = RefreshParts & Parts<'apps'>;

const NO_CREDENTIAL = fixedCredential({ scheme: 'NO_AUTH' });

/** A refresh is due a minute before the token expires, so the old token still works through a short outage. */
const VALID_PAST_DUE_MS = 50 * SECOND;

interface Opened {
  credential: Credential;
  canRefresh: boolean;
}

type OpenedAccount = Opened & { account: AccountRow };

/** By ciphertext, so an entry is never out of date. Decrypting and building a scrubber cost a tenth of a call. */
const recentlyOpened = new LRUCache<string, Opened>({ max: 1000, ttl: MINUTE, ttlAutopurge: true });

/** An account's credential, refreshed when it is due or when the app rejects it. */
export function credentialSourceOf(
  parts: CredentialSourceParts,
  toolkit: Toolkit,
  given: AccountRow | undefined,
): CredentialSource {
  if (!given) return operatorAuthFor(parts, toolkit)?.operatorKey ?? NO_CREDENTIAL;
  let latest = open(parts, toolkit, given);
  let hasRefreshFailed = false;
  let isUnconfirmed = isUnchecked(given);

  async function refresh(): Promise<Credential> {
    latest = open(parts, toolkit, await refreshAccount(parts, toolkit, latest.account));
    return latest.credential;
  }
  const isDue = (sinceMs = 0): boolean =>
    (latest.account.refresh_at ?? Number.POSITIVE_INFINITY) + sinceMs <= parts.clock.now();

  return {
    accountId: given.id,
    connectedAt: given.connected_at,
    storedScrubber: latest.credential.scrubber,
    async current() {
      if (!latest.canRefresh || !isDue() || hasRefreshFailed) return latest.credential;
      return refresh().catch((error) => {
        hasRefreshFailed = error.code !== 'no_connected_account' && !isDue(VALID_PAST_DUE_MS);
        if (hasRefreshFailed) return latest.credential;
        throw error;
      });
    },
    async renew(stale, refusal) {
      if (stale !== latest.credential) return latest.credential;
      if (!latest.canRefresh) {
        if (!isDue() && !(await isDead(parts, toolkit, latest.account, refusal))) return undefined;
        const why = isUnconfirmed ? NEVER_ACCEPTED : `${toolkit.name} no longer accepts its credential.`;
        await expire(parts, latest.account, why);
      }
      // For an account that has just expired, this throws the advice to connect it again.
      return refresh();
    },
    async confirm() {
      if (!isUnconfirmed) return;
      isUnconfirmed = false;
      await parts.accounts
        .markChecked(latest.account)
        .catch((err) => parts.log.warn({ err }, 'could not mark an account as checked'));
    },
  };
}

function open({ accounts }: Parts<'accounts'>, toolkit: Toolkit, account: AccountRow): OpenedAccount {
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
