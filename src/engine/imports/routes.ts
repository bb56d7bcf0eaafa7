import { wholeBody } from '../../base/limits.ts';
import { listOf, mapList, pageQuery } from '../../base/paging.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import { refuseStrayFields } from './auth-override.ts';
import { deleteImport, getImport, listImports } from './imports.ts';
import { importDescription } from './openapi.ts';
import { present, presentWithReport } from './present.ts';
import { withRemembered } from './remembered.ts';
import { type ImportParts, importFromSource } from './sources.ts';
import { importRequestSchema, importSchema, optionsSchema, removalSchema, reportedSchema } from './wire.ts';

export function importRoutes(parts: ImportParts) {
  return [
    route({
      method: 'POST',
      path: '/v1/toolkits',
      name: 'importToolkit',
      summary:
        'Import a toolkit from the URL of an OpenAPI description, a GraphQL endpoint or an MCP server. A known slug is updated, and alone imports it again',
      keys: ADMINS,
      body: importRequestSchema,
      status: 201,
      reply: reportedSchema,
      handle: async ({ caller, body }) =>
        presentWithReport(parts, await importFromSource(parts, caller.workspaceId, body)),
    }),
    route({
      method: 'POST',
      path: '/v1/toolkits/upload',
      name: 'uploadToolkit',
      summary:
        'Import a toolkit from the OpenAPI description or GraphQL schema in the body. A known slug is updated',
      keys: ADMINS,
      query: optionsSchema,
      body: {
        mediaType: 'application/octet-stream',
        description:
          'OpenAPI 2, 3.0 or 3.1, in JSON or YAML, or a zip or tar archive of its files. It may be gzipped',
      },
      status: 201,
      reply: reportedSchema,
      async handle({ caller: { workspaceId }, query, request }) {
        const options = await withRemembered(parts, workspaceId, query, true);
        refuseStrayFields(options);
        const bytes = await wholeBody(request, 'The description', parts.limits, 'description_bytes');
        return presentWithReport(
          parts,
          await importDescription(parts, { workspaceId, request: options }, bytes),
        );
      },
    }),
    route({
      method: 'GET',
      path: '/v1/toolkits',
      name: 'listImportedToolkits',
      summary: 'List the toolkits that the workspace imported',
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(importSchema),
      handle: async ({ caller, query }) =>
        mapList(await listImports(parts, caller.workspaceId, query), (row) => present(parts, row)),
    }),
    route({
      method: 'GET',
      path: '/v1/toolkits/{slug}',
      name: 'getImportedToolkit',
      summary: 'Show an imported toolkit, with what was skipped and why',
      keys: ADMINS,
      reply: reportedSchema,
      handle: async ({ caller, params }) =>
        presentWithReport(parts, await getImport(parts, caller.workspaceId, params.slug)),
    }),
    route({
      method: 'DELETE',
      path: '/v1/toolkits/{slug}',
      name: 'deleteImportedToolkit',
      summary: 'Delete an imported toolkit with its accounts and auth configs, and revoke what tokens can be',
      keys: ADMINS,
      reply: removalSchema,
      async handle({ caller: { workspaceId }, params }) {
        const row = await getImport(parts, workspaceId, params.slug);
        return { id: row.id, deleted: true, ...(await deleteImport(parts, workspaceId, row)) };
      },
    }),
  ];
}
