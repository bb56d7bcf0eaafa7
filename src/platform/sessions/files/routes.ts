import { z } from 'zod';
import { TollgateError } from '../../../base/errors.ts';
import { boundedBody } from '../../../base/limits.ts';
import type { Parts } from '../../../base/parts.ts';
import { responseBody } from '../../../base/response-body.ts';
import { MEMBERS, type Media, route } from '../../../tenancy/route.ts';
import { type Session, sessionSchema, showSession } from '../wire.ts';
import { CURRENT_FILE, ORIGINAL_FILE, PACK_FOLDER } from './scripts/changes.ts';
import { EXIT } from './scripts/prelude.ts';
import { requireBaseline } from './survey.ts';
import { syncFiles, syncQuerySchema, syncSchema } from './sync.ts';
import { streamTask, type Task } from './task.ts';
import { putFiles, type UploadParts } from './upload.ts';
import { type LeftOut, pathInFolder } from './wire.ts';

export type FileRouteParts = UploadParts & Parts<'instance'>;

const TAR = {
  mediaType: 'application/x-tar',
  description: 'The working folder, as an uncompressed tar archive',
};
const BYTES = { mediaType: 'application/octet-stream', description: "The file's bytes, or a link's target" };

/** Answers with a task's output. An agent wrote it, so a browser must save it and never show it. */
export async function download(
  parts: FileRouteParts,
  sessionId: string,
  { mediaType }: Media,
  task: Task,
): Promise<Response> {
  return new Response(responseBody(await streamTask(parts, sessionId, task)), {
    headers: {
      'content-type': mediaType,
      'content-disposition': 'attachment',
      'x-content-type-options': 'nosniff',
    },
  });
}

export function explainMissing(what: string): NonNullable<Task['explain']> {
  return (exitCode) =>
    exitCode === EXIT.noSuchThing ? new TollgateError('not_found', `The session has no ${what}.`) : undefined;
}

/** The routes that move a session's files in and out. */
export function fileRoutes(parts: FileRouteParts) {
  const { limits, sessions } = parts;
  return [
    route({
      method: 'PUT',
      path: '/v1/sessions/{id}/files',
      name: 'putFiles',
      summary:
        'Add files to the working folder, over any of the same name. One that holds a stored value is left out',
      keys: MEMBERS,
      body: TAR,
      reply: sessionSchema as z.ZodType<Session & { left_out: LeftOut[] }>,
      async handle({ caller, params, request }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        const archive = boundedBody(request, 'The folder', limits, 'folder_bytes');
        const left_out = await putFiles(parts, session, archive);
        return { ...(await showSession(parts, caller, session.id)), left_out };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/files/sync',
      name: 'syncFiles',
      summary: "Merge newer files with the agent's changes, and count them as copied in",
      keys: MEMBERS,
      query: syncQuerySchema,
      body: {
        ...TAR,
        description:
          'The changed files. `.git/deleted` lists paths, each ended by a NUL. `.git/tips` has a line "ID REF" for HEAD and each ref, and `.git/objects/pack` their new objects',
      },
      reply: syncSchema,
      async handle({ caller, params, query, request }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        return syncFiles(parts, session, query, boundedBody(request, 'The folder', limits, 'folder_bytes'));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/files',
      name: 'getFiles',
      summary: 'Fetch the working folder',
      keys: MEMBERS,
      query: z.object({ git: z.stringbool().default(true).describe('False leaves out each .git') }),
      reply: TAR,
      async handle({ caller, params, query, request: { signal } }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        const args = query.git ? [] : ['--exclude=.git'];
        return download(parts, id, TAR, { script: PACK_FOLDER, args, signal });
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/files/content',
      name: 'getFile',
      summary: 'Fetch one file, as it is now or as it was copied in',
      keys: MEMBERS,
      query: z.strictObject({
        path: pathInFolder,
        version: z.enum(['current', 'original']).default('current'),
      }),
      reply: BYTES,
      async handle({ caller, params, query: { path, version }, request: { signal } }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        if (version === 'original') requireBaseline(session);
        return download(parts, session.id, BYTES, {
          script: version === 'original' ? ORIGINAL_FILE : CURRENT_FILE,
          args: [path],
          signal,
          explain: explainMissing(`${version} file ${JSON.stringify(path)}`),
        });
      },
    }),
  ];
}
