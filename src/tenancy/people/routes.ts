import { z } from 'zod';
import { durably } from '../../base/database/database.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { displayName } from '../../base/wire.ts';
import { ADMINS, PEOPLE, route } from '../route.ts';
import { addPerson } from './people.ts';
import { emailField, personSchema, presentPerson, roleField } from './wire.ts';

export function peopleRoutes({ db, clock }: Parts<'db' | 'clock'>) {
  return [
    route({
      method: 'POST',
      path: '/v1/people',
      name: 'createPerson',
      summary: 'Add a person to the workspace',
      keys: ADMINS,
      body: z.strictObject({ email: emailField, role: roleField, name: displayName.optional() }),
      status: 201,
      reply: personSchema,
      async handle({ caller, body: { email, role, name = null } }) {
        const facts = { workspace_id: caller.workspaceId, email, role, name };
        return presentPerson(await durably(db, (trx) => addPerson(trx, facts, clock.now())));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/people',
      name: 'listPeople',
      summary: "List the workspace's people",
      keys: PEOPLE,
      query: pageQuery,
      reply: listOf(personSchema),
      async handle({ caller, query }) {
        const people = db.selectFrom('people').selectAll().where('workspace_id', '=', caller.workspaceId);
        return mapList(await newestFirst(people.where('removed_at', 'is', null), query), presentPerson);
      },
    }),
  ];
}
