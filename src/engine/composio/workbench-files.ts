import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { beginUpload } from '../execution/uploads.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { serveRemoteCells } from '../workbench/cells.ts';
import { fileLink, type MountedFile } from '../workbench/file-links.ts';
import { filePath, mountPath } from '../workbench/files.ts';
import type { HelperParts } from '../workbench/helpers.ts';
import { MOUNT } from '../workbench/host.ts';
import { paged, pageParams } from './pages.ts';
import { adminRoute } from './wire.ts';

const FILES = '/tool_router/session/{id}/mounts/files';

const fileSchema = z.object({ mount_relative_path: filePath });
const placeSchema = z.object({ mount_relative_path: z.string(), sandbox_mount_prefix: z.string() });

function placeOf(path: string): z.infer<typeof placeSchema> {
  return { mount_relative_path: path, sandbox_mount_prefix: MOUNT };
}

function fileOf({ workspaceId, id }: ToolSession, path: string): MountedFile {
  return { workspaceId, toolSessionId: id, path };
}

export function workbenchRoutes(parts: HelperParts) {
  serveRemoteCells(parts);
  return [...mountRoutes(parts), uploadRoute(parts)];
}

function mountRoutes(parts: Parts<'clock' | 'publicUrl' | 'toolSessions' | 'transitCipher' | 'workbenches'>) {
  const { files } = parts.workbenches;
  const sessionOf = (caller: Caller, id: string): Promise<ToolSession> => parts.toolSessions.get(caller, id);

  return [
    adminRoute({
      method: 'GET',
      path: `${FILES}/items`,
      name: 'listToolSessionFiles',
      summary: `List the files that the workbench has under ${MOUNT}`,
      query: pageParams.extend({ mount_relative_prefix: mountPath.optional() }),
      reply: z.object({
        items: z.array(placeSchema.extend({ size: z.int(), last_modified: z.string() })),
        next_cursor: z.string().optional(),
      }),
      async handle({ caller, params, query }) {
        const all = await files.list(await sessionOf(caller, params.id), query.mount_relative_prefix ?? '');
        const { items, next_cursor } = paged(all, query, {
          defaultSize: 100,
          placeOf: ({ path }) => [path],
          present: ({ path, size, modifiedAt }) => ({
            ...placeOf(path),
            size,
            last_modified: isoTime(modifiedAt),
          }),
        });
        return { items, next_cursor: next_cursor ?? undefined };
      },
    }),
    adminRoute({
      method: 'POST',
      path: `${FILES}/upload_url`,
      name: 'createToolSessionUploadUrl',
      summary: 'Make an address to PUT a file to',
      body: fileSchema,
      reply: placeSchema.extend({ upload_url: z.string(), expires_at: z.string() }),
      async handle({ caller, params, body: { mount_relative_path: path } }) {
        const session = await sessionOf(caller, params.id);
        const { url, expires_at } = fileLink(parts, 'PUT', fileOf(session, path), caller);
        return { ...placeOf(path), upload_url: url, expires_at };
      },
    }),
    adminRoute({
      method: 'POST',
      path: `${FILES}/download_url`,
      name: 'createToolSessionDownloadUrl',
      summary: 'Make an address to GET a file from',
      body: fileSchema,
      reply: placeSchema.extend({ download_url: z.string(), expires_at: z.string() }),
      async handle({ caller, params, body: { mount_relative_path: path } }) {
        const session = await sessionOf(caller, params.id);
        await files.check(session, path);
        const { url, expires_at } = fileLink(parts, 'GET', fileOf(session, path), caller);
        return { ...placeOf(path), download_url: url, expires_at };
      },
    }),
    adminRoute({
      method: 'POST',
      path: `${FILES}/delete`,
      name: 'deleteToolSessionFile',
      summary: 'Delete a file',
      body: fileSchema,
      reply: placeSchema,
      async handle({ caller, params, body: { mount_relative_path: path } }) {
        await files.delete(await sessionOf(caller, params.id), path);
        return placeOf(path);
      },
    }),
  ];
}

function uploadRoute(parts: Parts<'db' | 'clock' | 'publicUrl' | 'transitCipher'>) {
  return adminRoute({
    method: 'POST',
    path: '/files/upload/request',
    name: 'requestFileUpload',
    summary: 'Make an address to PUT a file to, and a key under which tools take it as `s3key`',
    body: z.object({ filename: z.string().min(1).max(255) }),
    reply: z.object({
      id: z.string(),
      key: z.string(),
      type: z.literal('new'),
      new_presigned_url: z.string(),
      metadata: z
        .object({ storage_backend: z.literal('s3') })
        .describe('Tells an SDK that a plain PUT will do'),
    }),
    async handle({ caller, body }) {
      const id = await beginUpload(parts, caller.workspaceId, null, body.filename);
      const { url } = fileLink(parts, 'PUT', { uploadId: id }, caller);
      const metadata = { storage_backend: 's3' } as const;
      return { id, key: id, type: 'new' as const, new_presigned_url: url, metadata };
    },
  });
}
