import type { Database } from '../../base/database/database.ts';
import { invalidField, TollgateError } from '../../base/errors.ts';
import { type Caller, type Holder, type KeyKind, memberIdOf, NOBODY } from '../keys.ts';
import { getPerson } from './people.ts';

/** Whose a key that the caller asks for will be. `named` is a person's id or address. It locks that person. */
export async function holderOfNewKey(
  trx: Database,
  caller: Caller,
  { workspaceId, kind }: { workspaceId: string; kind: KeyKind },
  named = memberIdOf(caller),
): Promise<Holder> {
  if (named === undefined) return NOBODY;
  const { id, email, role } = await getPerson(trx, workspaceId, named);
  if (memberIdOf(caller) && (id !== caller.personId || kind !== 'member')) {
    const message = 'A member makes only keys of their own, of kind "member". Ask an admin for any other.';
    throw new TollgateError('permission_denied', message);
  }
  if (kind === 'operator')
    throw invalidField('person_id', 'must be left out: an operator key belongs to nobody.');
  if (kind === 'admin' && role === 'member')
    throw invalidField('kind', `must be "member", since that is the role of ${email}.`);
  if (id === caller.personId) return { personId: id, standing: caller.standing };
  return { personId: id, standing: 'given' };
}
