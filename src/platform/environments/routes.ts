import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { baseVersion } from '../../base/conflicts.ts';
import { readJson } from '../../base/json.ts';
import { listOf, mapList, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { deletedSchema, timestamp } from '../../base/wire.ts';
import { ADMINS, MEMBERS, route } from '../../tenancy/route.ts';
import { checkEnvironment } from './check-environment.ts';
import { environmentConfigSchema } from './config.ts';
import { type PreviewRouteParts, previewRoutes } from './preview/routes.ts';
import type { EnvironmentRow } from './rows.ts';

type EnvironmentRouteParts = PreviewRouteParts & Parts<'environments'>;

const environmentSchema = z
  .object({
    id: z.string(),
    object: z.literal('environment'),
    name: z.string(),
    version: z.int(),
    config: environmentConfigSchema,
    created_at: timestamp,
    updated_at: timestamp,
  })
  .meta({ id: 'Environment' });

export type Environment = z.infer<typeof environmentSchema>;

const baseQuery = z.object({
  base_version: baseVersion,
  base_id: z
    .string()
    .optional()
    .describe('The environment that had that version, since a name can be used again'),
});

export function environmentRoutes(parts: EnvironmentRouteParts) {
  const { environments } = parts;
  return [
    route({
      method: 'POST',
      path: '/v1/environments',
      name: 'saveEnvironment',
      summary: 'Save an environment. A known name gets a new version',
      keys: ADMINS,
      query: baseQuery,
      body: environmentConfigSchema,
      acceptsToml: true,
      hasVariables: true,
      status: 201,
      reply: environmentSchema,
      async handle({ caller, query: { base_id: id, base_version: version }, body }) {
        await checkEnvironment(parts, caller.workspaceId, body);
        const base = (id ?? version) === undefined ? undefined : { id, version: version ?? 0 };
        return present(await environments.save(caller.workspaceId, body, base));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/environments',
      name: 'listEnvironments',
      summary: 'List environments',
      keys: MEMBERS,
      query: pageQuery,
      reply: listOf(environmentSchema),
      handle: async ({ caller, query }) =>
        mapList(await environments.list(caller.workspaceId, query), present),
    }),
    route({
      method: 'GET',
      path: '/v1/environments/{id}',
      name: 'getEnvironment',
      summary: 'Show an environment, by id or name',
      keys: MEMBERS,
      reply: environmentSchema,
      handle: async ({ caller, params }) => present(await environments.get(caller.workspaceId, params.id)),
    }),
    route({
      method: 'DELETE',
      path: '/v1/environments/{id}',
      name: 'deleteEnvironment',
      summary: 'Delete an environment. Its sessions carry on',
      keys: ADMINS,
      reply: deletedSchema,
      async handle({ caller, params }) {
        const { id } = await environments.get(caller.workspaceId, params.id);
        await environments.delete(id);
        return { id, deleted: true };
      },
    }),
    ...previewRoutes(parts),
  ];
}

function present({ id, name, version, config, created_at, updated_at }: EnvironmentRow): Environment {
  return {
    id,
    object: 'environment',
    name,
    version,
    config: readJson(config),
    created_at: isoTime(created_at),
    updated_at: isoTime(updated_at),
  };
}
