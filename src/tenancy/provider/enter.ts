import { type Database, durably, lock } from '../../base/database/database.ts';
import { updateRows } from '../../base/database/queries.ts';
import { TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import type { Parts } from '../../base/parts.ts';
import { asPerson } from '../history/history.ts';
import { checkWatchedKeys } from '../key-watch.ts';
import type { Caller } from '../keys.ts';
import { setAccessEnd } from '../people/access-end.ts';
import { withdrawInvitation } from '../people/invitations.ts';
import { addPerson, addPersonToHistory, admitPerson, getPerson, renamePerson } from '../people/people.ts';
import { setRole } from '../people/role.ts';
import type { PersonRow } from '../people/rows.ts';
import { revokeKeysWhere } from '../revoke.ts';
import type { Identity } from './claims.ts';
import { type Place, placesOf } from './places.ts';
import { verdictOn } from './rules.ts';
import { accessEndAfter, type SignInSettings } from './settings.ts';

const BY_GROUPS = ["as the provider's groups say"];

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
    for (const { lapsed, reason } of refusals)
      if (lapsed) await turnAway(trx, settings, lapsed, reason, parts.clock.now());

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
  settings: SignInSettings,
  { issuer, subject, email, name }: Identity,
  { workspaceId: workspace_id, person: known, ruledRole }: Place,
  now: number,
): Promise<Caller> {
  const id = known?.id ?? newId('per');
  const person = await asPerson(id, async () => {
    const person = known
      ? await getPerson(trx, workspace_id, id)
      : await addPerson(trx, { workspace_id, email, name, role: ruledRole ?? 'member' }, now, id);
    if (!known?.isTied) {
      await distrustEarlierKeys(trx, id, now);
      await withdrawInvitation(trx, person);
      await noteChange(trx, person, `first signed in at ${issuer}`, now);
    } else if (hasAccessEnded(person, now)) await noteChange(trx, person, 'let in again', now);
    return person;
  });
  await setAccessEnd(trx, id, accessEndAfter(settings, now));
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
  if (ruledRole && settings.admin_groups.length > 0) await setRole(trx, person, ruledRole, now, BY_GROUPS);
  await renamePerson(trx, person, person.name ?? name, now);
  if (email !== person.email) await followAddress(trx, person, email, now);
  return admitPerson(trx, person, now);
}

/** Their keys are only suspended, and their personal accounts stay, since a mistake in the provider's settings looks the same from here. */
async function turnAway(
  trx: Database,
  settings: SignInSettings,
  lapsed: PersonRow,
  reason: string,
  now: number,
): Promise<void> {
  const person = await getPerson(trx, lapsed.workspace_id, lapsed.id);
  if (settings.admin_groups.length > 0) await setRole(trx, person, 'member', now, BY_GROUPS);
  await endSignInsOf(trx, person.id, now);
  if (hasAccessEnded(person, now)) return;
  await setAccessEnd(trx, person.id, now);
  await noteChange(trx, person, `turned away: ${reason}`, now);
}

function hasAccessEnded({ access_ends_at }: PersonRow, now: number): boolean {
  return access_ends_at !== null && access_ends_at <= now;
}

function noteChange(trx: Database, person: PersonRow, line: string, now: number): Promise<void> {
  return addPersonToHistory(trx, person, { action: 'changed', details: [line] }, now);
}

/** The person has a new address at the provider. They keep the old one here if someone else has the new one. */
async function followAddress(trx: Database, person: PersonRow, email: string, now: number): Promise<void> {
  const { id, workspace_id } = person;
  const people = trx.selectFrom('people').select('id').where('removed_at', 'is', null);
  if (await people.where((row) => row.and({ workspace_id, email })).executeTakeFirst()) return;
  await updateRows(trx, 'people', { id }, { email });
  await updateRows(trx, 'api_keys', { person_id: id, origin: 'sign_in' }, { name: email });
  await noteChange(trx, person, `email: ${person.email} → ${email}`, now);
}

/** Until now the person was whoever had an invitation, and that may have been the admin who made it. */
async function distrustEarlierKeys(trx: Database, personId: string, now: number): Promise<void> {
  await endSignInsOf(trx, personId, now);
  await trx
    .updateTable('api_keys')
    .set({ standing: 'given' })
    .where((key) => key.and({ person_id: personId, standing: 'own' }))
    .execute();
}

/** Ends what signing in again brings back: browsers, logins and connected clients. */
async function endSignInsOf(trx: Database, person_id: string, now: number): Promise<void> {
  await revokeKeysWhere(trx, { person_id, origin: 'sign_in' }, now);
  await revokeKeysWhere(trx, { person_id, origin: 'login' }, now);
  await revokeKeysWhere(trx, { person_id, kind: 'mcp_client' }, now);
}
