import type { z } from 'zod';
import { listOf, mapList, newestFirst, pageQuery } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import { deletedSchema } from '../../../base/wire.ts';
import { withoutKnownValues } from '../../../credentials/known-values/refuse.ts';
import { ADMINS, route } from '../../../tenancy/route.ts';
import { ADMINS_AND_AGENTS } from '../access.ts';
import type { ArtifactRow } from '../rows.ts';
import type { VolumeParts } from '../volumes.ts';
import { createDataset, type DatasetParts, datasetSchema, presentDataset } from './datasets.ts';
import { modelSchema, packModel, presentModel } from './models.ts';
import { deleteArtifact, getArtifact } from './store.ts';
import { uploadIn } from './upload.ts';

export function artifactRoutes(parts: DatasetParts & Parts<'knownValues'>) {
  return [
    route({
      method: 'POST',
      path: '/v1/datasets',
      name: 'createDataset',
      summary: 'Upload a dataset',
      keys: ADMINS_AND_AGENTS,
      body: {
        mediaType: 'multipart/form-data',
        description: '"name" and a JSONL "file". A small dataset may instead be JSON: {name, rows}',
      },
      status: 201,
      reply: datasetSchema,
      async handle({ caller: { workspaceId }, request }) {
        const upload = await uploadIn(request, parts.limits);
        const file = withoutKnownValues(parts, workspaceId, upload.file);
        return presentDataset(await createDataset(parts, workspaceId, { ...upload, file }));
      },
    }),
    ...sharedRoutes(parts, 'dataset', 'Dataset', datasetSchema, presentDataset),
    ...sharedRoutes(parts, 'model', 'Model', modelSchema, presentModel),
    route({
      method: 'GET',
      path: '/v1/models/{id}/download',
      name: 'downloadModel',
      summary: "Download a model's files",
      keys: ADMINS,
      reply: { mediaType: 'application/x-tar', description: 'An uncompressed tar archive' },
      async handle({ caller, params, request }) {
        const { id } = await getArtifact(parts.db, caller.workspaceId, 'model', params.id);
        return new Response(ReadableStream.from(packModel(parts, id, request.signal)), {
          headers: {
            'content-type': 'application/x-tar',
            'content-disposition': `attachment; filename="${id}.tar"`,
          },
        });
      },
    }),
  ];
}

function sharedRoutes<Kind extends ArtifactRow['kind'], Wire>(
  parts: VolumeParts,
  kind: Kind,
  title: Capitalize<Kind>,
  schema: z.ZodType<Wire>,
  present: (row: ArtifactRow) => Wire,
) {
  const { db } = parts;
  return [
    route({
      method: 'GET',
      path: `/v1/${kind}s`,
      name: `list${title}s`,
      summary: `List ${kind}s, newest first`,
      keys: ADMINS_AND_AGENTS,
      query: pageQuery,
      reply: listOf(schema),
      async handle({ caller, query }) {
        const own = db.selectFrom('artifacts').selectAll().where('workspace_id', '=', caller.workspaceId);
        return mapList(
          await newestFirst(own.where('kind', '=', kind as ArtifactRow['kind']), query),
          present,
        );
      },
    }),
    route({
      method: 'GET',
      path: `/v1/${kind}s/{id}`,
      name: `get${title}`,
      summary: `Show a ${kind}, by its id or its name`,
      keys: ADMINS_AND_AGENTS,
      reply: schema,
      handle: async ({ caller, params }) =>
        present(await getArtifact(db, caller.workspaceId, kind, params.id)),
    }),
    route({
      method: 'DELETE',
      path: `/v1/${kind}s/{id}`,
      name: `delete${title}`,
      summary: `Delete a ${kind} and its files`,
      keys: ADMINS,
      reply: deletedSchema,
      async handle({ caller, params }) {
        const artifact = await getArtifact(db, caller.workspaceId, kind, params.id);
        await deleteArtifact(parts, artifact);
        return { id: artifact.id, deleted: true };
      },
    }),
  ];
}
