import { z } from 'zod';
import { listOf, pageLimit, toList } from '../../../base/paging.ts';
import { MEMBERS, route } from '../../../tenancy/route.ts';
import { requireLive } from '../status.ts';
import { receiptsFor, saveReceipt } from './receipts.ts';
import { download, explainMissing, type FileRouteParts } from './routes.ts';
import { DIFF, PACK_COMMITS, PACK_TREES } from './scripts/changes.ts';
import { explainTooLarge, requireBaseline, survey } from './survey.ts';
import { changeSchema, objectId, pathInFolder, receiptSchema, summarySchema } from './wire.ts';

const PATCH = { mediaType: 'text/x-diff', description: "A diff in git's format" };
const PACK = { mediaType: 'application/x-git-packed-objects', description: 'A git pack' };

/** The routes that tell what an agent changed, and hand it over for a merge. */
export function changeRoutes(parts: FileRouteParts) {
  const { db, limits, sessions } = parts;
  return [
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/changes',
      name: 'listChanges',
      summary: 'List the files that changed since they were copied in, by path',
      keys: MEMBERS,
      query: z.strictObject({
        limit: pageLimit,
        after: z.string().default('').describe('The path of the last item of the previous page'),
      }),
      reply: listOf(changeSchema),
      async handle({ caller, params, query, request }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        const { changes, problem } = await survey(parts, session, request);
        if (problem) throw problem;
        const rest = changes.filter(({ path }) => path > query.after);
        return toList(rest, query.limit);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/changes/summary',
      name: 'getChangeSummary',
      summary: 'Count the changed files and new commits, and tell whether they were fetched',
      keys: MEMBERS,
      reply: summarySchema,
      handle: async ({ caller, params, request }) =>
        (await survey(parts, await sessions.get(caller.workspaceId, params.id), request)).summary,
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/changes/diff',
      name: 'getDiff',
      summary: 'Show what changed since the files were copied in',
      keys: MEMBERS,
      query: z.strictObject({
        path: pathInFolder.optional().describe('Only this file or folder'),
        old_path: pathInFolder.optional().describe('And this one, so that a rename shows as one'),
        binary: z.stringbool().default(false).describe('Whether binary files come too, as git apply needs'),
      }),
      reply: PATCH,
      async handle({ caller, params, query: { path, old_path, binary }, request: { signal } }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        requireBaseline(session);
        const paths = [path, old_path].filter((one) => one !== undefined);
        return download(parts, session.id, PATCH, {
          script: DIFF,
          args: [limits.folder_bytes, binary ? '--binary' : '--abbrev=7', ...paths],
          signal,
          explain: explainTooLarge(limits),
        });
      },
    }),
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/changes/snapshots',
      name: 'createSnapshot',
      summary: 'Keep the files as they are now, until the session ends, so that a pack can be made of them',
      keys: MEMBERS,
      status: 201,
      reply: summarySchema,
      async handle({ caller, params, request: { signal } }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        return (await survey(parts, session, { isKept: true, signal })).summary;
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/changes/pack',
      name: 'getChangePack',
      summary: 'Fetch two kept trees as a git pack, with only the files in which they differ',
      keys: MEMBERS,
      query: z.strictObject({ from: objectId, to: objectId }),
      reply: PACK,
      async handle({ caller, params, query: { from, to }, request: { signal } }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        const explain = explainMissing('such snapshot');
        return download(parts, id, PACK, { script: PACK_TREES, args: [from, to], signal, explain });
      },
    }),
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/changes/commits',
      name: 'getCommitPack',
      summary: "Fetch commits of one of the session's repositories as a git pack",
      keys: MEMBERS,
      body: z.strictObject({
        repository: z.literal('').or(pathInFolder),
        want: z.array(objectId),
        have: z.array(objectId).describe('What these lead to is left out'),
      }),
      reply: PACK,
      async handle({ caller, params, body: { repository, want, have }, request: { signal } }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        return download(parts, id, PACK, {
          script: PACK_COMMITS,
          args: [repository],
          input: [...want, ...have.map((commit) => `^${commit}`)].map((line) => `${line}\n`).join(''),
          signal,
          explain: explainMissing(`repository at ${JSON.stringify(repository)}`),
        });
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/changes/receipts',
      name: 'listReceipts',
      summary: "List where the session's files came from and where its work was taken, newest first",
      keys: MEMBERS,
      reply: listOf(receiptSchema),
      async handle({ caller, params }) {
        const receipts = await receiptsFor(db, params.id, caller.personId);
        return toList(receipts, receipts.length);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/changes/receipts',
      name: 'createReceipt',
      summary:
        'Record that work arrived somewhere, so that it counts as fetched and the next merge starts from it',
      keys: MEMBERS,
      body: receiptSchema,
      status: 201,
      reply: receiptSchema,
      async handle({ caller, params, body }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        await sessions.change(id, ({ trx, session }) => {
          requireLive(session);
          return saveReceipt(trx, id, caller.personId, body);
        });
        return body;
      },
    }),
  ];
}
