import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { baseVersion } from '../../base/conflicts.ts';
import { parseToml } from '../../base/documents.ts';
import { TollgateError } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { wholeBody } from '../../base/limits.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { validate } from '../../base/validation.ts';
import { deletedSchema, timestamp } from '../../base/wire.ts';
import { ADMINS, MEMBERS, route } from '../../tenancy/route.ts';
import { type CheckEnvironmentParts, checkEnvironment } from './check-environment.ts';
import { type EnvironmentConfig, environmentConfigSchema } from './config.ts';
import { deleteEnvironment, environmentMcpPath, getEnvironment, saveEnvironment } from './environments.ts';
import { grantsOf } from './preview/grants.ts';
import { lineOf } from './preview/line.ts';
import { type Preview, previewSchema } from './preview/wire.ts';
import type { EnvironmentRow } from './rows.ts';

const environmentSchema = z
  .object({
    id: z.string(),
    object: z.literal('environment'),
    name: z.string(),
    version: z.int(),
    config: environmentConfigSchema,
    mcp_url: z.string().nullable().describe('Gives its tools to any MCP client. Null if it has none'),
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

type RouteParts = CheckEnvironmentParts & Parts<'publicUrl' | 'toolchains' | 'workbenches'>;

export function environmentRoutes(parts: RouteParts) {
  const { db } = parts;
  const present = (row: EnvironmentRow): Environment => presentEnvironment(parts.publicUrl, row);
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
        return present(await saveEnvironment(parts, caller.workspaceId, body, base));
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
      async handle({ caller, query }) {
        const own = db.selectFrom('environments').selectAll().where('workspace_id', '=', caller.workspaceId);
        return mapList(await newestFirst(own, query), present);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/environments/{id}',
      name: 'getEnvironment',
      summary: 'Show an environment, by id or name',
      keys: MEMBERS,
      reply: environmentSchema,
      handle: async ({ caller, params }) => present(await getEnvironment(db, caller.workspaceId, params.id)),
    }),
    route({
      method: 'DELETE',
      path: '/v1/environments/{id}',
      name: 'deleteEnvironment',
      summary: 'Delete an environment. Its sessions carry on',
      keys: ADMINS,
      reply: deletedSchema,
      async handle({ caller, params }) {
        return { id: await deleteEnvironment(parts, caller.workspaceId, params.id), deleted: true };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/environments/preview',
      name: 'previewEnvironment',
      summary: 'Check an environment as saving it would, and show what it grants. Nothing is saved',
      keys: ADMINS,
      query: z.object({
        grants: z.stringbool().default(true).describe('False only reads and checks the file'),
      }),
      body: { mediaType: 'application/toml', description: 'An environment.toml' },
      reply: previewSchema,
      async handle({ caller, query, request }) {
        const file = await wholeBody(request, 'The file', parts.limits, 'toml_bytes');
        return preview(parts, caller.workspaceId, file, query.grants);
      },
    }),
  ];
}

function presentEnvironment(publicUrl: string, row: EnvironmentRow): Environment {
  const { id, name, version, created_at, updated_at } = row;
  const config: EnvironmentConfig = readJson(row.config);
  return {
    id,
    object: 'environment',
    name,
    version,
    config,
    mcp_url: config.tools?.composio ? publicUrl + environmentMcpPath(name) : null,
    created_at: isoTime(created_at),
    updated_at: isoTime(updated_at),
  };
}

async function preview(
  parts: RouteParts,
  workspaceId: string,
  file: Buffer,
  withGrants: boolean,
): Promise<Preview> {
  let config: EnvironmentConfig | null = null;
  let problem: Preview['problem'] = null;
  try {
    config = validate(environmentConfigSchema, parseToml(file));
    await checkEnvironment(parts, workspaceId, config);
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    const { code, message, param } = error;
    problem = { code, message, param, line: lineOf(file.toString(), param, message) };
    // A missing secret is no fault of the file, so what it would grant is still known.
    if (code !== 'missing_secret') config = null;
  }
  const grants = config && withGrants ? await grantsOf(parts, workspaceId, config) : null;
  return { object: 'environment_preview', problem, config, grants };
}
