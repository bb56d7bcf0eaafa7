import type { Parts } from '../../base/parts.ts';
import { nameInApp } from './accounts.ts';
import { expire } from './refresh.ts';
import { type Revocation, type RevokeParts, revokeAtProvider } from './revoke.ts';
import type { AccountRow } from './rows.ts';
import { endedWith } from './shared-grants.ts';

export type DisconnectParts = RevokeParts & Parts<'expiryMessageOf'>;

/** Deletes the account first, so that it stops working here however long the provider takes. */
export async function disconnect(parts: DisconnectParts, account: AccountRow): Promise<Revocation> {
  return revokeRemoved(parts, await parts.accounts.remove(account));
}

/** Revokes a deleted account's tokens, and expires the accounts that shared them. */
export async function revokeRemoved(parts: DisconnectParts, removed: AccountRow): Promise<Revocation> {
  const revocation = await revokeAtProvider(parts, removed);
  const name = nameInApp(removed);
  if (revocation.tokens.length === 0 || name === undefined) return revocation;
  // An account that names nobody may be someone else's, so its next call has to find out.
  for (const other of await endedWith(parts, removed))
    if (nameInApp(other) === name)
      await expire(
        parts,
        other,
        `Its sign-in was revoked with the ${removed.toolkit} account that shared it.`,
      );
  return revocation;
}
