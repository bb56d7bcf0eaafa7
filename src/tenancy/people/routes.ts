import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { durably } from '../../base/database/database.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { displayName } from '../../base/wire.ts';
import { checkWatchedKeys } from '../key-watch.ts';
import { lockRevocations, requireAdminLeft } from '../revoke.ts';
import { ADMINS, PEOPLE, route } from '../route.ts';
import { resolveWorkspaceId, workspaceIdField as workspace_id } from '../workspaces.ts';
import { type Invitation, invite } from './invitations.ts';
import { addPerson, addPersonToHistory, getPerson, renamePerson } from './people.ts';
import { setRole } from './role.ts';
import type { PersonRow } from './rows.ts';
import {
  emailField,
  type InvitedPerson,
  invitedPersonSchema,
  personSchema,
  presentPerson,
  roleField,
} from './wire.ts';

/** Removing someone, and accepting an invitation, stop work, so those routes are in `platform/people/`. */
export function peopleRoutes(parts: Parts<'db' | 'clock' | 'log' | 'publicUrl'>) {
  const { db, clock, publicUrl } = parts;
  const presentInvited = (person: PersonRow, { token, expiresAt }: Invitation): InvitedPerson => ({
    ...presentPerson(person),
    invitation: { url: `${publicUrl}/invitations/${token}`, expires_at: isoTime(expiresAt) },
  });

  return [
    route({
      method: 'POST',
      path: '/v1/people',
      name: 'createPerson',
      summary: 'Add a person to the workspace, and make the link with which they sign in',
      keys: ADMINS,
      body: z.strictObject({
        email: emailField,
        role: roleField,
        name: displayName.optional(),
        workspace_id,
      }),
      status: 201,
      reply: invitedPersonSchema,
      async handle({ caller, body: { email, role, name = null, workspace_id } }) {
        const facts = { workspace_id: await resolveWorkspaceId(db, caller, workspace_id), email, role, name };
        return durably(db, async (trx) => {
          const person = await addPerson(trx, facts, clock.now());
          return presentInvited(person, await invite(trx, person, caller, clock.now()));
        });
      },
    }),
    route({
      method: 'GET',
      path: '/v1/people',
      name: 'listPeople',
      summary: "List the workspace's people",
      keys: PEOPLE,
      query: pageQuery.extend({ workspace_id }),
      reply: listOf(personSchema),
      async handle({ caller, query }) {
        const workspaceId = await resolveWorkspaceId(db, caller, query.workspace_id);
        const people = db.selectFrom('people').selectAll().where('workspace_id', '=', workspaceId);
        return mapList(await newestFirst(people.where('removed_at', 'is', null), query), presentPerson);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/people/{id}',
      name: 'getPerson',
      summary: 'Show a person, by their id or address',
      keys: PEOPLE,
      query: z.strictObject({ workspace_id }),
      reply: personSchema,
      handle: async ({ caller, params, query }) =>
        presentPerson(
          await getPerson(db, await resolveWorkspaceId(db, caller, query.workspace_id), params.id),
        ),
    }),
    route({
      method: 'PATCH',
      path: '/v1/people/{id}',
      name: 'updatePerson',
      summary: "Change a person's role or name. Their keys follow at once",
      keys: ADMINS,
      // An admin may make themselves a member, and still gets the reply.
      watchesKey: true,
      body: z.strictObject({ role: roleField.optional(), name: displayName.nullish(), workspace_id }),
      reply: personSchema,
      async handle({ caller, params, body: { role, name, workspace_id } }) {
        const workspaceId = await resolveWorkspaceId(db, caller, workspace_id);
        const changed = await durably(db, async (trx) => {
          await lockRevocations(trx);
          let person = await getPerson(trx, workspaceId, params.id);
          if (name !== undefined) person = await renamePerson(trx, person, name, clock.now());
          if (role === undefined || role === person.role) return person;
          person = await setRole(trx, person, role, clock.now());
          if (role === 'member') await requireAdminLeft(trx, caller, workspaceId, clock.now());
          return person;
        });
        await checkWatchedKeys(parts);
        return presentPerson(changed);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/people/{id}/invitations',
      name: 'invitePerson',
      summary:
        "Make a new invitation, in place of the person's last. Nothing else changes until it is accepted",
      keys: ADMINS,
      body: z.strictObject({ workspace_id }),
      status: 201,
      reply: invitedPersonSchema,
      async handle({ caller, params, body }) {
        const workspaceId = await resolveWorkspaceId(db, caller, body.workspace_id);
        return durably(db, async (trx) => {
          const person = await getPerson(trx, workspaceId, params.id);
          await addPersonToHistory(
            trx,
            person,
            { action: 'changed', details: ['invited again'] },
            clock.now(),
          );
          return presentInvited(person, await invite(trx, person, caller, clock.now()));
        });
      },
    }),
  ];
}
