import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { TollgateError } from '../../../base/errors.ts';
import { readHead } from '../../../sandbox/capture.ts';
import type { SessionRow } from '../rows.ts';
import { EXIT, newLandingName } from './scripts/prelude.ts';
import { SYNC, SYNC_HISTORY } from './scripts/sync.ts';
import { explainTooLarge, requireBaseline } from './survey.ts';
import { runTask, type Task } from './task.ts';
import { type UploadParts, withUpload } from './upload.ts';
import { leftOutSchema, objectId } from './wire.ts';

export const syncQuerySchema = z.strictObject({
  baseline: objectId.describe("The session's baseline that the files were compared with"),
  applied: objectId.optional().describe('The snapshot that the folder last received'),
  has_all_applied: z
    .stringbool()
    .default(false)
    .describe('Whether it kept all of that. Its own version then settles a conflict with that snapshot'),
  previous_commit: objectId.optional().describe('The commit that the folder was at before'),
  branch: z
    .string()
    .regex(/^refs\/heads\/\P{Cc}+$/u, 'must be a ref such as refs/heads/main.')
    .optional()
    .describe("The folder's branch now"),
});

const historySchema = z
  .enum(['current', 'moved', 'merged', 'not_merged', 'left_out'])
  .describe(
    "The agent's HEAD had the commits; moved to them; got a merge of them; did not; or they did not arrive",
  );

export const syncSchema = z
  .object({
    object: z.literal('sync'),
    conflicts: z.array(z.string()).describe('If there are any, nothing was changed'),
    applied: objectId.nullable().describe("`applied` with the folder's changes, for its receipt"),
    history: historySchema.nullable().describe('Null if no commits were sent'),
    left_out: z.array(leftOutSchema),
  })
  .meta({ id: 'Sync' });

export type Sync = z.infer<typeof syncSchema>;

const OUTCOME_BYTES = 100;

/** Merges the user's newer files with the agent's work, and counts them as copied in. */
export async function syncFiles(
  parts: UploadParts,
  session: SessionRow,
  query: z.output<typeof syncQuerySchema>,
  archive: AsyncIterable<Uint8Array>,
): Promise<Sync> {
  requireBaseline(session);
  if (session.run_id) {
    throw new TollgateError(
      'run_in_progress',
      `The agent is at work on these files. Wait for ${session.run_id}, or stop it with: tollgate sessions interrupt ${session.id}`,
    );
  }
  const { baseline, applied = '', has_all_applied, previous_commit, branch = '' } = query;
  const landing = newLandingName();
  const explain: Task['explain'] = (exitCode, firstError) =>
    exitCode === EXIT.clash || exitCode === EXIT.noSuchThing
      ? new TollgateError(
          'version_conflict',
          "The session's files are not those that were compared. Sync again.",
        )
      : explainTooLarge(parts.limits)(exitCode, firstError);

  let printed = '';
  const left_out = await withUpload(parts, session, archive, async (staging) => {
    const trust = applied && has_all_applied ? 'yes' : '';
    const args = [
      staging,
      parts.limits.folder_bytes,
      baseline,
      applied,
      trust,
      previous_commit ? landing : '',
    ];
    printed = await runTask(parts, session.id, { script: SYNC, args, explain }, text);
  });
  const [next, rebased, ...conflicts] = printed.split('\0').slice(0, -1);

  let history: Sync['history'] = null;
  if (next && previous_commit) {
    const task = { script: SYNC_HISTORY, args: [landing, previous_commit, branch], lacksBaseline: true };
    // The files have arrived, so a broken repository must not make the whole sync look failed.
    const outcome = await runTask(parts, session.id, task, (output) => readHead(output, OUTCOME_BYTES)).catch(
      () => undefined,
    );
    history = historySchema.catch('left_out').parse(outcome?.text);
  }
  return { object: 'sync', conflicts, applied: rebased || null, history, left_out };
}
