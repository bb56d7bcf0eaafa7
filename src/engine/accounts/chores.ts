import { explain } from '../../base/log.ts';
import type { Chore } from '../../base/work/chores.ts';
import { expireLinks } from './links/links.ts';
import { isClaimed, type RefreshParts, refreshAccount } from './refresh.ts';
import { type RevokeLaterParts, revokeDue } from './revoke-later.ts';
import type { AccountRow } from './rows.ts';

export const accountChores: Chore<RefreshParts & RevokeLaterParts>[] = [
  { name: 'engine', until: 'stopping', alsoAt: 'start', run: resumeRefreshes },
  { name: 'engine', until: 'stopping', run: expireLinks },
  { name: 'engine', until: 'stopping', run: revokeDue },
];

const MAX_AT_ONCE = 50;

/**
 * Repeats each refresh whose answer was lost, to a crash or on the network, without waiting for the account's next use.
 * The provider may have rotated the token, and many accept the old one again for only a short time.
 */
async function resumeRefreshes(parts: RefreshParts): Promise<void> {
  const unanswered = await parts.db
    .selectFrom('accounts')
    .selectAll()
    .where('refresh_sent_at', 'is not', null)
    .where('status', '=', 'ACTIVE')
    .orderBy('refresh_sent_at', 'desc')
    .execute();
  for (const account of unanswered) {
    if (parts.refreshes.size >= MAX_AT_ONCE) return;
    if (!isDue(account, parts.clock.now()) || (await isClaimed(parts, account))) continue;
    const toolkit = (await parts.catalogs.of(account.workspace_id)).findToolkit(account.toolkit);
    if (!toolkit) continue;
    // Not awaited, so that a provider which hangs holds up no other.
    refreshAccount(parts, toolkit, account).catch((error) => {
      const { code } = explain(error, parts.log);
      parts.log.info({ account: account.id, error: code }, 'a repeated refresh failed');
    });
  }
}

/** An interrupted refresh is repeated at once. A failed refresh waits half of the time since its first try. */
function isDue({ refreshing_by, refresh_sent_at, updated_at }: AccountRow, now: number): boolean {
  return refreshing_by !== null || now - updated_at > (updated_at - (refresh_sent_at ?? 0)) / 2;
}
