import { z } from 'zod';
import { isoTime } from '../base/clock.ts';
import { durably } from '../base/database/database.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../base/paging.ts';
import type { Parts } from '../base/parts.ts';
import { displayName, timestamp } from '../base/wire.ts';
import { checkWatchedKeys } from './key-watch.ts';
import { createKey, memberIdOf, requireKind } from './keys.ts';
import { holderOfNewKey } from './people/keys.ts';
import { emailsOf, getPerson } from './people/people.ts';
import { personSchema, presentPerson } from './people/wire.ts';
import { isIssuedBy, revokeKey } from './revoke.ts';
import { MEMBERS, OPERATORS, PEOPLE, route } from './route.ts';
import {
  keySchema,
  newKeySchema,
  newWorkspaceSchema,
  presentKey,
  presentNewKey,
  presentWorkspace,
  revokedKeySchema,
  workspaceSchema,
} from './wire.ts';
import {
  createWorkspace,
  resolveWorkspaceId,
  workspaceIdField as workspace_id,
  workspaceName,
} from './workspaces.ts';

export function tenancyRoutes(parts: Parts<'db' | 'clock' | 'log'>) {
  const { db, clock } = parts;
  return [
    route({
      method: 'GET',
      path: '/v1/me',
      name: 'getMe',
      summary: 'Show the calling key and its workspace',
      keys: [...MEMBERS, 'session_key'],
      reply: z.object({
        workspace: z.object({ id: z.string(), name: z.string() }),
        key: z.object({
          id: z.string(),
          name: z.string(),
          kind: z.string(),
          expires_at: timestamp.nullable(),
        }),
        person: personSchema.nullable().describe('Whose the key is. Null if it belongs to nobody'),
      }),
      handle: async ({ caller }) => ({
        workspace: { id: caller.workspaceId, name: await workspaceName(db, caller.workspaceId) },
        key: {
          ...(await db
            .selectFrom('api_keys')
            .select(['id', 'name'])
            .where('id', '=', caller.keyId)
            .executeTakeFirstOrThrow()),
          kind: caller.kind,
          expires_at: isoTime(caller.expiresAt),
        },
        person: caller.personId
          ? presentPerson(await getPerson(db, caller.workspaceId, caller.personId))
          : null,
      }),
    }),
    route({
      method: 'POST',
      path: '/v1/api_keys',
      name: 'createApiKey',
      summary: 'Make a key. Only an operator can make an operator key, and a member makes only their own',
      keys: PEOPLE,
      body: z.strictObject({
        name: displayName,
        kind: z.enum(['operator', 'admin', 'member']),
        person_id: z
          .string()
          .optional()
          .describe(
            "Whose it is, by id or address. If omitted, a member's is their own, and any other belongs to nobody",
          ),
        workspace_id,
      }),
      status: 201,
      reply: newKeySchema,
      async handle({ caller, body }) {
        if (body.kind === 'operator') requireKind(caller, OPERATORS);
        const request = {
          name: body.name,
          kind: body.kind,
          workspaceId: await resolveWorkspaceId(db, caller, body.workspace_id),
        };
        const made = await durably(db, async (trx) => {
          const holder = await holderOfNewKey(trx, caller, request, body.person_id);
          return createKey(trx, { ...request, holder }, clock.now());
        });
        return presentNewKey(made, await emailsOf(db, [made.row.person_id]));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/api_keys',
      name: 'listApiKeys',
      summary: "List a workspace's keys, without their values. A member gets their own",
      keys: PEOPLE,
      query: pageQuery.extend({
        workspace_id,
        person_id: z.string().optional().describe("Only this person's, by id or address"),
        of_sessions: z
          .stringbool()
          .default(false)
          .describe(
            'List the keys that the proxy holds for sessions, in place of those that people and programs hold',
          ),
        issued_by: z
          .string()
          .optional()
          .describe(
            'Only the keys that this key issued, itself or through others. For an operator, in any workspace',
          ),
      }),
      reply: listOf(keySchema),
      async handle({ caller, query }) {
        const workspaceId = await resolveWorkspaceId(db, caller, query.workspace_id);
        let keys = db.selectFrom('api_keys').selectAll().where('origin', '!=', 'sign_in');
        const named =
          query.person_id === undefined ? undefined : await getPerson(db, workspaceId, query.person_id);
        for (const id of [named?.id, memberIdOf(caller)]) if (id) keys = keys.where('person_id', '=', id);
        keys =
          query.issued_by === undefined
            ? keys.where('is_of_session', '=', query.of_sessions ? 1 : 0)
            : keys.where(isIssuedBy(query.issued_by));
        // An operator sees all that `with_issued` would revoke.
        if (query.issued_by === undefined || caller.kind !== 'operator')
          keys = keys.where('workspace_id', '=', workspaceId);
        const list = await newestFirst(keys, query);
        const emails = await emailsOf(
          db,
          list.data.map(({ person_id }) => person_id),
        );
        return mapList(list, (key) => presentKey(key, emails));
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/api_keys/{id}',
      name: 'deleteApiKey',
      summary: "Revoke a key, unless it is a workspace's last admin key",
      keys: PEOPLE,
      query: z.strictObject({
        workspace_id,
        with_issued: z
          .stringbool()
          .default(false)
          .describe(
            'Also revoke the keys that it issued, itself or through others. The key itself may be gone already',
          ),
      }),
      reply: revokedKeySchema,
      async handle({ caller, params: { id }, query }) {
        const workspaceId = await resolveWorkspaceId(db, caller, query.workspace_id);
        const target = { id, workspaceId, withIssued: query.with_issued };
        const revoked_issued = await durably(db, (trx) => revokeKey(trx, caller, target, clock.now()));
        await checkWatchedKeys(parts);
        return { id, deleted: true, revoked_issued };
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
