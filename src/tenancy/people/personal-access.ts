// Which keys open a person's personal accounts. An admin can make a key for anyone, so being that person's is not enough.

import type { Database } from '../../base/database/database.ts';
import { prepared } from '../../base/database/prepared.ts';
import { updateRows } from '../../base/database/queries.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Caller } from '../keys.ts';
import type { ApiKeyRow } from '../rows.ts';

/** Whose accounts: one user of one workspace. The user may be the workspace itself, an application's user, or a person. */
export interface User {
  workspaceId: string;
  userId: string;
  /** The key that asks. Without it, a person's accounts stay shut. */
  keyId?: string | undefined;
}

const personWithKey = prepared((db, workspaceId: string, personId: string, keyId: string) =>
  db
    .selectFrom('people')
    .leftJoin('api_keys', (join) => join.onRef('person_id', '=', 'people.id').on('api_keys.id', '=', keyId))
    .select(['email', 'standing'])
    .where('people.id', '=', personId)
    .where('people.workspace_id', '=', workspaceId),
);

/**
 * The one guard of personal accounts. If the user is a person, it throws unless the key opens their accounts at this
 * moment. Whatever reads a user's accounts, catalog or tool session calls it. Returns whether the user is a person.
 */
export async function guardUser(db: Database, { workspaceId, userId, keyId = '' }: User): Promise<boolean> {
  if (!userId.startsWith('per_')) return false;
  const [person] = await personWithKey(db, workspaceId, userId, keyId);
  // An application may call its own users whatever it likes.
  if (!person) return false;
  if (person.standing === 'barred') throw barredKey();
  if (person.standing) return true;
  throw new TollgateError(
    'permission_denied',
    `That belongs to the personal accounts of ${person.email}, which ${keyId ? 'nobody else can use' : 'this route cannot use'}. Use an account of the workspace's instead.`,
  );
}

/** The caller as the user of their own personal accounts. Throws for a key of nobody, or a barred one. */
export function personalUser(
  { workspaceId, personId, keyId, standing }: Caller,
  why = 'Personal accounts belong to a person',
): User {
  if (standing === 'barred') throw barredKey();
  if (personId && standing) return { workspaceId, userId: personId, keyId };
  throw new TollgateError(
    'permission_denied',
    `${why}, and this key belongs to nobody. Sign in as yourself with: tollgate login URL`,
  );
}

function barredKey(): TollgateError {
  return new TollgateError(
    'permission_denied',
    'Someone else made this key, or the key that it came from, so it does not open your personal accounts. ' +
      'Sign in as yourself with "tollgate login URL", and start any session anew.',
  );
}

/**
 * Call it in the transaction that connects a personal account. It bars each key that someone else made for the person,
 * but for the connecting key's own family.
 */
export async function claimPersonalAccounts(trx: Database, user: User): Promise<void> {
  // This locks the person's row, so a key that is being given now is either found below or born barred.
  await updateRows(trx, 'people', { id: user.userId }, { has_personal_accounts: 1 });
  await guardUser(trx, user);
  // On PostgreSQL, a round misses a key that was being issued while it ran.
  for (;;) {
    const given = await trx
      .selectFrom('api_keys')
      .select(['id', 'issuers'])
      .where((key) => key.and({ person_id: user.userId, standing: 'given' }))
      .execute();
    const ids = new Set(given.map(({ id }) => id));
    const connecting = given.find(({ id }) => id === user.keyId);
    const family = connecting && firstOfFamily(connecting, ids);
    const others = given.filter((key) => firstOfFamily(key, ids) !== family);
    if (others.length === 0) return;
    for (const { id } of others) await updateRows(trx, 'api_keys', { id }, { standing: 'barred' });
  }
}

/** Follows a key's issuers for as long as they are `given` keys of the same person. Anyone else's key ends the family. */
function firstOfFamily({ id, issuers }: Pick<ApiKeyRow, 'id' | 'issuers'>, given: Set<string>): string {
  let first = id;
  for (const issuer of issuers.split(' ')) {
    if (!given.has(issuer)) break;
    first = issuer;
  }
  return first;
}
