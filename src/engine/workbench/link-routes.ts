import { basename } from 'node:path';
import { z } from 'zod';
import { boundedBody } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';
import { responseBody } from '../../base/response-body.ts';
import { withoutKnownValues } from '../../credentials/known-values/refuse.ts';
import { publicRoute } from '../../tenancy/route.ts';
import { finishUpload } from '../execution/uploads.ts';
import { LINK_PATH, openFileLink } from './file-links.ts';

type FileLinkRouteParts = Parts<
  'db' | 'cipher' | 'clock' | 'knownValues' | 'limits' | 'toolSessions' | 'transitCipher' | 'workbenches'
>;

const BYTES = { mediaType: 'application/octet-stream', description: "The file's bytes" };

/** The token in the address is the permission. */
export function fileLinkRoutes(parts: FileLinkRouteParts) {
  const { files } = parts.workbenches;

  return [
    publicRoute({
      method: 'GET',
      path: `${LINK_PATH}/{token}`,
      name: 'downloadToolFile',
      summary: 'Download the file that this address was made for',
      reply: BYTES,
      madeBy: ({ token }) => openFileLink(parts, 'GET', token).maker,
      async handle({ params }) {
        const { workspaceId, toolSessionId, path } = openFileLink(parts, 'GET', params.token).target;
        const session = await parts.toolSessions.get(workspaceId, toolSessionId);
        const name = encodeURIComponent(basename(path).toWellFormed()).replace(/['()*]/g, '_');
        // An agent wrote it, so a browser must never show it as a page of this server.
        const headers = {
          'content-type': BYTES.mediaType,
          'content-disposition': `attachment; filename*=UTF-8''${name}`,
          'x-content-type-options': 'nosniff',
          'cache-control': 'no-store',
        };
        return new Response(responseBody(await files.read(session, path)), { headers });
      },
    }),
    publicRoute({
      method: 'PUT',
      path: `${LINK_PATH}/{token}`,
      name: 'uploadToolFile',
      summary: 'Upload the file that this address was made for',
      body: BYTES,
      reply: z.object({}),
      madeBy: ({ token }) => openFileLink(parts, 'PUT', token).maker,
      async handle({ params, request }) {
        const { target } = openFileLink(parts, 'PUT', params.token);
        if ('uploadId' in target) {
          await finishUpload(
            parts,
            target.uploadId,
            boundedBody(request, 'The file', parts.limits, 'attachment_bytes'),
          );
        } else {
          const session = await parts.toolSessions.get(target.workspaceId, target.toolSessionId);
          await files.write(
            session,
            target.path,
            withoutKnownValues(
              parts,
              target.workspaceId,
              boundedBody(request, 'The file', parts.limits, 'workbench_file_bytes'),
            ),
          );
        }
        return {};
      },
    }),
  ];
}
