import { z } from 'zod';
import { durably } from '../../base/database/database.ts';
import type { Parts } from '../../base/parts.ts';
import { deletedSchema } from '../../base/wire.ts';
import { emailsOf, getPerson } from '../../tenancy/people/people.ts';
import { isIssuedByPerson, lockRevocations, requireAdminLeft } from '../../tenancy/revoke.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import { type ApiKey, keySchema, presentKey } from '../../tenancy/wire.ts';
import { resolveWorkspaceId, workspaceIdField as workspace_id } from '../../tenancy/workspaces.ts';
import { removePerson } from './end-access.ts';
import { type StopWorkParts, stopWork } from './stop-work.ts';

const removedPersonSchema = z.object({
  ...deletedSchema.shape,
  remaining_keys: z
    .array(keySchema)
    .describe(
      'Keys that they made for nobody or for others. These still work, and they may know their values',
    ),
});

export function removalRoutes(parts: StopWorkParts) {
  const { db, clock } = parts;
  return [
    route({
      method: 'DELETE',
      path: '/v1/people/{id}',
      name: 'deletePerson',
      summary:
        "Remove a person, and end their sign-ins, keys, work and personal accounts. Their sessions' files stay",
      keys: ADMINS,
      query: z.strictObject({ workspace_id }),
      reply: removedPersonSchema,
      async handle({ caller, params, query }) {
        const workspaceId = await resolveWorkspaceId(db, caller, query.workspace_id);
        const order = await durably(db, async (trx) => {
          await lockRevocations(trx);
          const person = await getPerson(trx, workspaceId, params.id);
          const order = await removePerson(trx, person, clock.now());
          if (person.role === 'admin') await requireAdminLeft(trx, caller, workspaceId, clock.now());
          return order;
        });
        await stopWork(parts, order);
        const id = order.person_id;
        return { id, deleted: true, remaining_keys: await keysMadeBy(parts, workspaceId, id) };
      },
    }),
  ];
}

async function keysMadeBy({ db }: Parts<'db'>, workspaceId: string, personId: string): Promise<ApiKey[]> {
  const keys = await db
    .selectFrom('api_keys')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where('subject_id', 'is', null)
    .where(isIssuedByPerson(personId))
    .orderBy('id', 'desc')
    .execute();
  const emails = await emailsOf(
    db,
    keys.map(({ person_id }) => person_id),
  );
  return keys.map((key) => presentKey(key, emails));
}
