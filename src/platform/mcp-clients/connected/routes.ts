import { z } from 'zod';
import { isoTime } from '../../../base/clock.ts';
import type { Database } from '../../../base/database/database.ts';
import { notFound } from '../../../base/errors.ts';
import { listOf, newestFirst, pageQuery } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import { deletedSchema, timestamp } from '../../../base/wire.ts';
import { type Caller, memberIdOf } from '../../../tenancy/keys.ts';
import { PEOPLE, route } from '../../../tenancy/route.ts';
import { endClient } from './clients.ts';

const clientSchema = z
  .object({
    id: z.string().describe('Also the id of its key'),
    object: z.literal('mcp_client'),
    name: z.string().describe('What it calls itself'),
    published_by: z
      .string()
      .nullable()
      .describe(
        'The host that publishes its name. Null if it registered itself, so that nothing is verified',
      ),
    redirect_uri: z.string().describe('Where the browser was sent after the consent'),
    environment_id: z.string(),
    environment_name: z.string(),
    person_id: z.string().nullable().describe('Who connected it. Null for a key that belongs to nobody'),
    person_email: z.string().nullable(),
    created_at: timestamp,
    active_at: timestamp
      .nullable()
      .describe('When it last got a token, which it does every half hour of use'),
    expires_at: timestamp.nullable().describe('When it ends, unless it is used before then'),
  })
  .meta({ id: 'McpClient' });

export function connectedClientRoutes(parts: Parts<'db' | 'clock' | 'log'>) {
  const { db, clock } = parts;

  function visibleTo(caller: Caller) {
    const memberId = memberIdOf(caller);
    return db
      .selectFrom('mcp_clients')
      .select('id')
      .where('workspace_id', '=', caller.workspaceId)
      .where(({ exists, selectFrom }) => {
        const key = selectFrom('api_keys')
          .select('api_keys.id')
          .whereRef('api_keys.id', '=', 'mcp_clients.id')
          .where('expires_at', '>', clock.now());
        return exists(memberId ? key.where('person_id', '=', memberId) : key);
      });
  }

  return [
    route({
      method: 'GET',
      path: '/v1/mcp_clients',
      name: 'listMcpClients',
      summary: 'List connected MCP clients. A member sees only their own',
      keys: PEOPLE,
      query: pageQuery,
      reply: listOf(clientSchema),
      async handle({ caller, query }) {
        const page = await newestFirst(visibleTo(caller), query);
        return { ...page, data: await present(db, page.data) };
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/mcp_clients/{id}',
      name: 'deleteMcpClient',
      summary: 'Revoke a connected MCP client, and stop its running requests',
      keys: PEOPLE,
      reply: deletedSchema,
      async handle({ caller, params: { id } }) {
        if (!(await visibleTo(caller).where('id', '=', id).executeTakeFirst())) throw notFound('client', id);
        await endClient(parts, id);
        return { id, deleted: true };
      },
    }),
  ];
}

async function present(db: Database, page: { id: string }[]): Promise<z.infer<typeof clientSchema>[]> {
  if (page.length === 0) return [];
  const clients = await db
    .selectFrom('mcp_clients')
    .innerJoin('api_keys as keys', 'keys.id', 'mcp_clients.id')
    .innerJoin('environments', 'environments.id', 'subject_id')
    .leftJoin('people', 'people.id', 'person_id')
    .select(['keys.id', 'keys.name', 'published_by', 'redirect_uri'])
    .select(['environments.id as environment_id', 'environments.name as environment_name'])
    .select(['person_id', 'email as person_email', 'keys.created_at', 'active_at', 'expires_at'])
    .where(
      'keys.id',
      'in',
      page.map(({ id }) => id),
    )
    .orderBy('keys.id', 'desc')
    .execute();
  return clients.map((client) => ({
    ...client,
    object: 'mcp_client',
    created_at: isoTime(client.created_at),
    active_at: isoTime(client.active_at),
    expires_at: isoTime(client.expires_at),
  }));
}
