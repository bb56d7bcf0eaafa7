import { z } from 'zod';
import { isoTime } from '../base/clock.ts';
import { type Database, durably, lock } from '../base/database/database.ts';
import type { ApiKeyRow, WorkspaceRow } from '../base/database/tables.ts';
import { notFound, TollgateError } from '../base/errors.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../base/paging.ts';
import type { Services } from '../base/services.ts';
import { deletedSchema, displayName, timestamp } from '../base/wire.ts';
import { type Caller, createKey, type NewKey, requireKind } from './keys.ts';
import { ADMINS, MEMBERS, OPERATORS, type Route, route } from './route.ts';
import { createWorkspace } from './workspaces.ts';

const keySchema = z
  .object({
    id: z.string(),
    object: z.literal('api_key'),
    name: z.string(),
    kind: z.string(),
    created_at: timestamp,
    expires_at: timestamp.nullable(),
  })
  .meta({ id: 'ApiKey' });
const newKeySchema = keySchema.extend({ key: z.string().describe('Shown only in this reply') });

const workspaceSchema = z
  .object({ id: z.string(), object: z.literal('workspace'), name: z.string(), created_at: timestamp })
  .meta({ id: 'Workspace' });
const newWorkspaceSchema = workspaceSchema.extend({ api_key: newKeySchema });

export type ApiKey = z.infer<typeof keySchema>;
export type NewApiKey = z.infer<typeof newKeySchema>;
export type Workspace = z.infer<typeof workspaceSchema>;
export type NewWorkspace = z.infer<typeof newWorkspaceSchema>;

export function tenancyRoutes({ db, clock }: Services): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/me',
      name: 'getMe',
      summary: 'Show the workspace and the kind of the calling key',
      keys: [...MEMBERS, 'session_key'],
      reply: z.object({
        workspace: z.object({ id: z.string(), name: z.string() }),
        key: z.object({ kind: z.string(), expires_at: timestamp.nullable() }),
      }),
      handle: async ({ caller }) => ({
        workspace: await db
          .selectFrom('workspaces')
          .select(['id', 'name'])
          .where('id', '=', caller.workspaceId)
          .executeTakeFirstOrThrow(),
        key: { kind: caller.kind, expires_at: isoTime(caller.expiresAt) },
      }),
    }),
    route({
      method: 'POST',
      path: '/v1/api_keys',
      name: 'createApiKey',
      summary: 'Make a key. Only an operator can make an operator key',
      keys: ADMINS,
      body: z.strictObject({ name: displayName, kind: z.enum(['operator', 'admin', 'member']) }),
      status: 201,
      reply: newKeySchema,
      async handle({ caller, body }) {
        if (body.kind === 'operator') requireKind(caller, OPERATORS);
        const request = { ...body, workspaceId: caller.workspaceId };
        return presentNewKey(await durably(db, (trx) => createKey(trx, request, clock.now())));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/api_keys',
      name: 'listApiKeys',
      summary: "List the workspace's keys, without their values",
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(keySchema),
      async handle({ caller, query }) {
        const keys = db
          .selectFrom('api_keys')
          .selectAll()
          .where('workspace_id', '=', caller.workspaceId)
          .where('subject_id', 'is', null);
        return mapList(await newestFirst(keys, query), presentKey);
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/api_keys/{id}',
      name: 'deleteApiKey',
      summary: 'Revoke a key',
      keys: ADMINS,
      reply: deletedSchema,
      async handle({ caller, params: { id } }) {
        await durably(db, (trx) => revokeKey(trx, caller, id));
        return { id, deleted: true };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/workspaces',
      name: 'createWorkspace',
      summary: 'Make a workspace, with its first admin key',
      keys: OPERATORS,
      body: z.strictObject({ name: displayName }),
      status: 201,
      reply: newWorkspaceSchema,
      async handle({ body }) {
        const made = await durably(db, (trx) =>
          createWorkspace(trx, body.name, { kind: 'admin' }, clock.now()),
        );
        return { ...presentWorkspace(made.workspace), api_key: presentNewKey(made.key) };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/workspaces',
      name: 'listWorkspaces',
      summary: 'List every workspace',
      keys: OPERATORS,
      query: pageQuery,
      reply: listOf(workspaceSchema),
      handle: async ({ query }) =>
        mapList(await newestFirst(db.selectFrom('workspaces').selectAll(), query), presentWorkspace),
    }),
  ];
}

/** Throwing after the delete rolls it back. */
async function revokeKey(trx: Database, caller: Caller, id: string): Promise<void> {
  // Or two operators who revoke each other's key would each see the other as the one that is left.
  await lock(trx, 'revoking keys');
  const revoked = await trx
    .deleteFrom('api_keys')
    .where('id', '=', id)
    .where('workspace_id', '=', caller.workspaceId)
    .where('subject_id', 'is', null)
    .returning('kind')
    .executeTakeFirst();
  if (!revoked) throw notFound('API key', id);
  if (revoked.kind !== 'operator') return;
  requireKind(caller, OPERATORS);
  const another = await trx
    .selectFrom('api_keys')
    .select('id')
    .where('kind', '=', 'operator')
    .where('subject_id', 'is', null)
    .executeTakeFirst();
  if (!another) {
    throw new TollgateError(
      'last_operator_key',
      'This is the only operator key. Make another before revoking it.',
    );
  }
}

function presentKey({ id, name, kind, created_at, expires_at }: ApiKeyRow): ApiKey {
  return {
    id,
    object: 'api_key',
    name,
    kind,
    created_at: isoTime(created_at),
    expires_at: isoTime(expires_at),
  };
}

function presentNewKey({ row, value }: NewKey): NewApiKey {
  return { ...presentKey(row), key: value.reveal() };
}

function presentWorkspace({ id, name, created_at }: WorkspaceRow): Workspace {
  return { id, object: 'workspace', name, created_at: isoTime(created_at) };
}
