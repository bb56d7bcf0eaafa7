import { hash } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { TollgateError } from '../../../base/errors.ts';
import { folderOf } from '../../environments/repositories.ts';
import { runTask } from '../files/task.ts';
import { personalMarksOf } from '../personal-accounts.ts';
import { environmentOf } from '../placeholders.ts';
import type { Preparation, PreparationParts } from '../preparation/preparation.ts';
import {
  beginResult,
  publishResult,
  quotaOfResult,
  requestSpare,
  takeResult,
  takeSpare,
} from '../preparation/setup/results.ts';
import { volumesOfResult } from '../preparation/setup/rows.ts';
import { RESULT_DIR } from '../preparation/setup/scripts.ts';
import type { SessionRow } from '../rows.ts';
import { volumesOf } from '../sandbox.ts';
import { KEEP_CLONE, LANDING } from './clone-scripts.ts';

// A fresh clone is kept as a setup's result is. A later session then fetches only what is new, with its own access.

/** Undefined unless the working folder is one whole repository. */
async function keyOf({ db }: PreparationParts, session: SessionRow): Promise<string | undefined> {
  const { repositories = [] } = environmentOf(session);
  const [only] = repositories;
  if (!only || repositories.length > 1 || only.depth || folderOf(only, repositories) !== '.')
    return undefined;
  const marks = await personalMarksOf(db, session);
  return hash('sha256', JSON.stringify(['clone', only.url, only.account, only.secret, ...marks]));
}

/** Puts the spare copy of a kept clone where `CLONE` looks for one. False if no clone is kept. */
export async function takeKeptClone(parts: PreparationParts, session: SessionRow): Promise<boolean> {
  const key = await keyOf(parts, session);
  const kept = key && (await parts.sessions.change(session.id, (change) => takeResult(change, [key])));
  if (!kept) return false;
  await takeSpare(parts, kept, 'workspace', { volume: volumesOf(session.id).workspace, name: LANDING });
  await requestSpare(parts.db, kept.id);
  return true;
}

/** Call it before anything has run in the clone. One that cannot be kept is simply cloned again next time. */
export async function keepClone(parts: PreparationParts, { session, signal }: Preparation): Promise<void> {
  const key = await keyOf(parts, session);
  if (!key) return;
  const id = await parts.sessions.change(session.id, (change) => beginResult(change, 'clone'));
  try {
    const { files } = volumesOfResult(id);
    await parts.sandboxes.createVolume(files);
    const task = {
      script: KEEP_CLONE,
      volumes: { [RESULT_DIR]: files },
      disk: quotaOfResult(parts.limits, id, 1),
      signal,
    };
    const isKept = await runTask(parts, session.id, task, text);
    if (isKept) await publishResult(parts, session.id, id, key);
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
  } finally {
    await parts.sessions.change(session.id, (change) => change.update({ setup_result_id: null }));
  }
}
