import { requireNotRemoved } from '../../../tenancy/people/people.ts';
import type { Change } from '../store.ts';

/** Notes who starts a run or a command. Call it before anything else is written. */
export async function actAs(change: Change, personId: string | null): Promise<void> {
  await requireNotRemoved(change.trx, personId);
  const { sandbox_people } = change.session;
  change.update({ acting_person_id: personId });
  if (personId && !sandbox_people.includes(personId))
    change.update({ sandbox_people: `${sandbox_people} ${personId}`.trim() });
}
