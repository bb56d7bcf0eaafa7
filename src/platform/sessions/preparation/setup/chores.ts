import { addAbortListener } from 'node:events';
import { daysAgo } from '../../../../base/clock.ts';
import type { Parts } from '../../../../base/parts.ts';
import type { Chore } from '../../../../base/work/chores.ts';
import { capture } from '../../../../sandbox/capture.ts';
import { HOUSEKEEPING } from '../../../../sandbox/volumes.ts';
import { PRELUDE } from '../../files/scripts/prelude.ts';
import { giveUp, quotaOfResult, requestSpare } from './results.ts';
import { volumesOfResult } from './rows.ts';
import { MAKE_SPARE, RESULT_DIR } from './scripts.ts';

type SetupChoreParts = Parts<'clock' | 'db' | 'limits' | 'log' | 'sandboxes'>;

/** What a setup installs without a lock file, such as Debian's packages, gets no older than this. */
const KEPT_DAYS = 7;
const STDERR_BYTES = 500;

export const setupChores: Chore<SetupChoreParts>[] = [
  { name: 'setup_results', until: 'draining', run: tendResults },
];

async function tendResults(parts: SetupChoreParts, until: AbortSignal): Promise<void> {
  const { db, clock, limits } = parts;
  const results = await db.selectFrom('setup_results').selectAll().orderBy('used_at', 'desc').execute();
  let room = limits.setup_cache_bytes;
  for (const { id, key, disk_bytes, created_at, needs_spare } of results) {
    if (until.aborted) return;
    if (key === null) await deleteIfUnused(parts, id);
    else if (disk_bytes > room || created_at < daysAgo(clock, KEPT_DAYS)) await giveUp(db, { id });
    else {
      room -= disk_bytes;
      if (needs_spare) await makeSpare(parts, id, until);
    }
  }
}

async function deleteIfUnused({ db, sandboxes }: SetupChoreParts, id: string): Promise<void> {
  const users = db.selectFrom('sessions').select('id').where('setup_result_id', '=', id);
  if (await users.limit(1).executeTakeFirst()) return;
  // A result that is being made has no key either. Its session lets go of it only once it has one.
  const unwanted = db.selectFrom('setup_results').select('id').where('id', '=', id).where('key', 'is', null);
  if (!(await unwanted.executeTakeFirst())) return;
  for (const volume of Object.values(volumesOfResult(id))) await sandboxes.deleteVolume(volume);
  await db.deleteFrom('setup_results').where('id', '=', id).execute();
}

/** Without a spare, the next session only has to wait for its own copy. So a failure is not tried again until then. */
async function makeSpare(parts: SetupChoreParts, id: string, until: AbortSignal): Promise<void> {
  const { db, limits, log, sandboxes } = parts;
  const claim = await db
    .updateTable('setup_results')
    .set({ needs_spare: 0 })
    .where('id', '=', id)
    .where('needs_spare', '=', 1)
    .executeTakeFirst();
  if (claim.numUpdatedRows === 0n) return;
  const process = await sandboxes.spawn({
    ...HOUSEKEEPING,
    command: ['/bin/bash', '-c', PRELUDE + MAKE_SPARE],
    volumes: { [RESULT_DIR]: volumesOfResult(id).files },
    disk: quotaOfResult(limits, id, 2),
    signal: until,
  });
  using _stopping = addAbortListener(until, process.stop);
  const { exitCode, stderr } = await capture(process, '', STDERR_BYTES);
  if (until.aborted) await requestSpare(db, id);
  else if (exitCode !== 0) {
    const cause = (await process.outOfDisk)?.message ?? stderr;
    log.warn({ result: id, cause }, "could not make a spare copy of a setup's result");
  }
}
