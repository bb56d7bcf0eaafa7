import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { baseVersion } from '../../base/conflicts.ts';
import { invalidField } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { deletedSchema, timestamp } from '../../base/wire.ts';
import { pastedSecret } from '../../credentials/secret.ts';
import { bindingSchema } from '../../egress/bindings.ts';
import { placeholderShapeSchema } from '../../egress/placeholders.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import { awsCredentialsSchema } from './aws.ts';
import type { SecretRow } from './rows.ts';
import { variableName } from './secrets.ts';

const secretSchema = z
  .object({
    id: z.string(),
    object: z.literal('secret'),
    name: z.string(),
    version: z.int(),
    bindings: z.array(bindingSchema),
    placeholder: placeholderShapeSchema,
    created_at: timestamp,
    updated_at: timestamp,
  })
  .meta({ id: 'Secret' });

export type SecretInfo = z.infer<typeof secretSchema>;

export function secretRoutes({ db, secrets }: Parts<'db' | 'secrets'>) {
  return [
    route({
      method: 'POST',
      path: '/v1/secrets',
      name: 'setSecret',
      summary: 'Store a secret, or rotate the one of that name. Its value is never read back',
      keys: ADMINS,
      body: z.strictObject({
        name: variableName,
        value: pastedSecret.optional(),
        aws: awsCredentialsSchema
          .optional()
          .describe('In place of value: AWS credentials, with which the proxy signs requests'),
        bindings: z.array(bindingSchema).max(100).optional(),
        placeholder: placeholderShapeSchema.optional(),
        base_version: baseVersion,
      }),
      status: 201,
      reply: secretSchema,
      async handle({ caller, body }) {
        const value = body.value ?? body.aws;
        if (!value) throw invalidField('value', 'is missing. Give it, or AWS credentials under aws.');
        if (body.value && body.aws)
          throw invalidField('aws', 'takes the place of value. Remove one of them.');
        return present(await secrets.set(caller.workspaceId, body.name, value, body));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/secrets',
      name: 'listSecrets',
      summary: 'List secrets and their bindings',
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(secretSchema),
      async handle({ caller, query }) {
        const own = db.selectFrom('secrets').selectAll().where('workspace_id', '=', caller.workspaceId);
        return mapList(await newestFirst(own, query), present);
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/secrets/{id}',
      name: 'deleteSecret',
      summary: 'Delete a secret, by id or name. Its placeholders stop working at once',
      keys: ADMINS,
      reply: deletedSchema,
      async handle({ caller, params }) {
        const { id } = await secrets.delete(caller.workspaceId, params.id);
        return { id, deleted: true };
      },
    }),
  ];
}

function present({ id, name, version, bindings, placeholder, ...row }: SecretRow): SecretInfo {
  return {
    id,
    object: 'secret',
    name,
    version,
    bindings: readJson(bindings),
    placeholder: readJson(placeholder),
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}
