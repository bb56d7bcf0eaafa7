import { DAY } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import { deleteRows } from '../../base/database/queries.ts';
import { digest } from '../../base/ids.ts';
import { randomKey } from '../../credentials/known-values/issued-keys.ts';
import { reveal } from '../../credentials/reveal.ts';
import { type Access, lockIssuer, requireIssuable } from '../keys.ts';
import { getPerson } from './people.ts';
import type { PersonRow } from './rows.ts';

const LIFETIME_MS = 7 * DAY;

export interface Invitation {
  token: string;
  expiresAt: number;
}

/** Replaces the person's earlier invitation. Call it in a transaction that has locked the person. */
export async function invite(
  trx: Database,
  person: PersonRow,
  inviter: Access,
  now: number,
): Promise<Invitation> {
  requireIssuable(await lockIssuer(trx, inviter), 'admin');
  const token = reveal(randomKey());
  const expiresAt = now + LIFETIME_MS;
  await withdrawInvitation(trx, person);
  await trx
    .insertInto('invitations')
    .values({ id: digest(token), person_id: person.id, key_id: inviter.keyId, expires_at: expiresAt })
    .execute();
  return { token, expiresAt };
}

/** Whom the token invites. Undefined if it was used, replaced or has expired. */
export function findInvited(db: Database, token: string, now: number): Promise<PersonRow | undefined> {
  return db
    .selectFrom('invitations')
    .innerJoin('people', 'people.id', 'person_id')
    .selectAll('people')
    .where('invitations.id', '=', digest(token))
    .where('expires_at', '>', now)
    .executeTakeFirst();
}

/** Uses the invitation up, and returns its person, locked. Call it in a transaction. */
export async function takeInvitation(
  trx: Database,
  token: string,
  now: number,
): Promise<PersonRow | undefined> {
  const invited = await findInvited(trx, token, now);
  if (!invited) return undefined;
  const person = await getPerson(trx, invited.workspace_id, invited.id);
  return (await deleteRows(trx, 'invitations', { id: digest(token) })) ? person : undefined;
}

export async function withdrawInvitation(trx: Database, { id }: Pick<PersonRow, 'id'>): Promise<void> {
  await trx.deleteFrom('invitations').where('person_id', '=', id).execute();
}
