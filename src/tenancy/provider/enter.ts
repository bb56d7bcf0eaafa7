import { type Database, durably, lock } from '../../base/database/database.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { checkWatchedKeys } from '../key-watch.ts';
import type { Caller } from '../keys.ts';
import { addPerson, admitPerson, getPerson } from '../people/people.ts';
import type { PersonRow } from '../people/rows.ts';
import type { Identity } from './claims.ts';
import { type Place, placesOf } from './places.ts';
import { verdictOn } from './rules.ts';
import type { SignInSettings } from './settings.ts';

type Entry = { caller: Caller } | { workspaceIds: string[] } | { refusal: string };

/** Lets someone in whom the provider has identified. If several workspaces are open to them, it lists those instead. */
export async function enter(
  parts: Parts<'db' | 'clock' | 'log'>,
  settings: SignInSettings,
  identity: Identity,
  wantedWorkspaceId: string | undefined,
): Promise<Exclude<Entry, { refusal: string }>> {
  const entry = await durably(parts.db, async (trx): Promise<Entry> => {
    // Two tabs must not both add the person, nor two accounts both claim one address.
    await lock(trx, 'signing in through the provider');
    const { places, refusals } = await placesOf(trx, identity, await verdictOn(trx, settings, identity));
    for (const { lapsedId } of refusals) if (lapsedId) await endSignInsOf(trx, lapsedId);

    const isWanted = ({ workspaceId }: Place): boolean => workspaceId === (wantedWorkspaceId ?? workspaceId);
    const [place, ...others] = places.filter(isWanted);
    if (others.length > 0) return { workspaceIds: places.map(({ workspaceId }) => workspaceId) };
    if (place) return { caller: await takePlace(trx, settings, identity, place, parts.clock.now()) };
    const unknown = `Nobody has added ${identity.email} here. Ask an admin to run: tollgate people add ${identity.email}`;
    return { refusal: refusals.find(isWanted)?.reason ?? unknown };
  });
  await checkWatchedKeys(parts);
  if ('refusal' in entry) throw new TollgateError('permission_denied', entry.refusal);
  return entry;
}

async function takePlace(
  trx: Database,
  { admin_groups }: SignInSettings,
  { issuer, subject, email, name }: Identity,
  { workspaceId: workspace_id, person: known, ruledRole }: Place,
  now: number,
): Promise<Caller> {
  const person = known
    ? await getPerson(trx, workspace_id, known.id)
    : await addPerson(trx, { workspace_id, email, name, role: ruledRole ?? 'member' }, now);
  if (known && !known.isTied) await distrustEarlierKeys(trx, person.id);
  const has_qualified = ruledRole ? 1 : 0;
  await trx
    .insertInto('identities')
    .values({ person_id: person.id, issuer, subject, has_qualified })
    .onConflict((conflict) =>
      ruledRole
        ? conflict.columns(['person_id', 'issuer']).doUpdateSet({ has_qualified })
        : conflict.doNothing(),
    )
    .execute();

  // Without admin groups, nothing at the provider says who is an admin, so the workspace's admins do.
  const role = (admin_groups.length > 0 && ruledRole) || person.role;
  const isEmailFree = !(await isTaken(trx, workspace_id, email));
  await update(trx, person, { role, name: person.name ?? name, email: isEmailFree ? email : person.email });
  return admitPerson(trx, person, now);
}

async function isTaken(trx: Database, workspace_id: string, email: string): Promise<boolean> {
  const people = trx.selectFrom('people').select('id').where('removed_at', 'is', null);
  return Boolean(await people.where((row) => row.and({ workspace_id, email })).executeTakeFirst());
}

async function update(
  trx: Database,
  person: PersonRow,
  facts: Pick<PersonRow, 'role' | 'name' | 'email'>,
): Promise<void> {
  await trx.updateTable('people').set(facts).where('id', '=', person.id).execute();
  if (facts.role === person.role) return;
  let keys = trx.updateTable('api_keys').set({ kind: facts.role }).where('person_id', '=', person.id);
  keys =
    facts.role === 'member'
      ? keys.where('kind', '=', 'admin')
      : keys.where('origin', 'in', ['sign_in', 'login']);
  await keys.execute();
}

/** Until now the person was whoever had an invitation, and that may have been the admin who made it. */
async function distrustEarlierKeys(trx: Database, personId: string): Promise<void> {
  await endSignInsOf(trx, personId);
  await trx
    .updateTable('api_keys')
    .set({ standing: 'given' })
    .where((key) => key.and({ person_id: personId, standing: 'own' }))
    .execute();
}

/** Ends what signing in again brings back: browsers, logins and connected clients. */
async function endSignInsOf(trx: Database, personId: string): Promise<void> {
  await trx.deleteFrom('api_keys').where('person_id', '=', personId).where('origin', '!=', 'made').execute();
}
