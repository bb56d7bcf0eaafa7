import { basename } from 'node:path';
import { z } from 'zod';
import { HOUR, isoTime } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { boundedBody } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';
import { responseBody } from '../../base/response-body.ts';
import { withoutKnownValues } from '../../credentials/known-values/refuse.ts';
import type { Access } from '../../tenancy/keys.ts';
import { publicRoute } from '../../tenancy/route.ts';
import { finishUpload } from '../execution/uploads.ts';

const LINK_PATH = '/tool_files';
const LIFETIME_MS = HOUR;

export interface MountedFile {
  workspaceId: string;
  toolSessionId: string;
  path: string;
}

/** What an address may be for, by its method. */
interface Targets {
  GET: MountedFile;
  PUT: MountedFile | { uploadId: string };
}

type FileLinkRouteParts = Parts<
  'db' | 'cipher' | 'clock' | 'knownValues' | 'limits' | 'toolSessions' | 'transitCipher' | 'workbenches'
>;

const BYTES = { mediaType: 'application/octet-stream', description: "The file's bytes" };

/** An address that lets whoever has it download, or upload, this one file for a while, or until `maker` ends. Nothing is stored. */
export function fileLink<Method extends keyof Targets>(
  { transitCipher, clock, publicUrl }: Parts<'transitCipher' | 'clock' | 'publicUrl'>,
  method: Method,
  target: Targets[Method],
  maker: Access | undefined,
): { url: string; expires_at: string } {
  const expiresAt = clock.now() + LIFETIME_MS;
  const token = transitCipher.seal(
    JSON.stringify({ target, expiresAt, maker: maker && { keyId: maker.keyId, signInId: maker.signInId } }),
    `file_links/${method}`,
  );
  return { url: `${publicUrl}${LINK_PATH}/${token}`, expires_at: isoTime(expiresAt) };
}

function openFileLink<Method extends keyof Targets>(
  { transitCipher, clock }: Parts<'transitCipher' | 'clock'>,
  method: Method,
  token: string,
): { target: Targets[Method]; maker: Access | undefined } {
  try {
    const { expiresAt, ...link } = readJson(transitCipher.open(token, `file_links/${method}`));
    if (expiresAt > clock.now()) return link;
  } catch {
    // A token that does not open is refused as an old one is.
  }
  throw new TollgateError(
    'not_found',
    `This address has expired, is incomplete, or is not for ${method}. Ask for a new one.`,
  );
}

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
        const { target, maker } = openFileLink(parts, 'GET', params.token);
        const { workspaceId, toolSessionId, path } = target;
        const session = await parts.toolSessions.get({ workspaceId, keyId: maker?.keyId }, toolSessionId);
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
        const { target, maker } = openFileLink(parts, 'PUT', params.token);
        if ('uploadId' in target) {
          const content = boundedBody(request, 'The file', parts.limits, 'attachment_bytes');
          await finishUpload(parts, target.uploadId, content);
        } else {
          const session = await parts.toolSessions.get(
            { workspaceId: target.workspaceId, keyId: maker?.keyId },
            target.toolSessionId,
          );
          const content = boundedBody(request, 'The file', parts.limits, 'workbench_file_bytes');
          await files.write(session, target.path, withoutKnownValues(parts, target.workspaceId, content));
        }
        return {};
      },
    }),
  ];
}
