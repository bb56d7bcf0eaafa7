import { text } from 'node:stream/consumers';
import { TAKES_NEW_SESSION } from '../../../base/errors.ts';
import { folderOf } from '../../environments/repositories.ts';
import { type Access, howToSignIn } from '../../environments/repository-access.ts';
import { saveReceipt } from '../files/receipts.ts';
import { PRELUDE } from '../files/scripts/prelude.ts';
import { runTask } from '../files/task.ts';
import { receiptSchema } from '../files/wire.ts';
import { environmentOf } from '../placeholders.ts';
import type { Preparation, PreparationParts } from '../preparation/preparation.ts';
import { quotaOf, type SessionSandboxParts, volumesOf } from '../sandbox.ts';
import { CLONE, CLONED_COMMIT, DELIVER, FAILED, SETTLE } from './clone-scripts.ts';
import { repositoriesOf } from './grants.ts';
import { keepClone, takeKeptClone } from './kept-clone.ts';
import { gitSandbox } from './sandbox.ts';

type CloneParts = PreparationParts & SessionSandboxParts;

const NO_ACCESS = /Authentication failed|could not read Username|not found|error: 40[134]/i;

/** Fills the working folder from the environment's repositories, unless a folder was copied in. All or nothing. */
export async function cloneRepositories(parts: CloneParts, preparation: Preparation): Promise<void> {
  const { session } = preparation;
  const [first] = environmentOf(session).repositories ?? [];
  if (session.is_cloned || !first) return;
  const settle = (): Promise<string> => runTask(parts, session.id, { script: SETTLE }, text);
  const state = await settle();
  if (state === 'copied') return;
  if (state === 'empty') {
    const isKept = await takeKeptClone(parts, session);
    await cloneAll(parts, preparation).catch(async (error) => {
      // If this fails too, the next try clears up.
      await settle().catch(() => {});
      throw error;
    });
    if (!isKept) await keepClone(parts, preparation);
  }
  // As for a copied folder, a branch of the work starts from this commit, and a sync compares with it.
  const commits = (await runTask(parts, session.id, { script: CLONED_COMMIT }, text)).match(/\w+/g) ?? [];
  const origin = receiptSchema.parse({ kind: 'origin', place: first.url, snapshot: null, commits });
  await parts.sessions.change(session.id, async (change) => {
    await saveReceipt(change.trx, session.id, session.person_id, origin);
    change.update({ is_cloned: 1, setup_result_id: null });
  });
  // The setup, which comes next, reads it from this row.
  session.is_cloned = 1;
}

async function cloneAll(parts: CloneParts, preparation: Preparation): Promise<void> {
  const { session } = preparation;
  const all = await repositoriesOf(parts, session);
  const configs = all.map(({ repository }) => repository);
  const quota = quotaOf(parts.limits, session.id);
  const disk = {
    ...quota,
    volumes: [volumesOf(session.id).baseline, ...quota.volumes],
    files: 'The repositories',
    remedy: 'Set depth = 1 under [[repositories]]',
  };
  for (const access of all) {
    const { url, ref = '', depth = '', submodules, lfs } = access.repository;
    await preparation.announce(`Cloning ${url}${ref && ` at ${ref}`}`);
    const script = PRELUDE + CLONE + (access === all.at(-1) ? DELIVER : '');
    const wishes = [submodules, lfs].map((setting) => (setting === false ? '' : 'yes'));
    const args = [url, folderOf(access.repository, configs), ref, String(depth), ...wishes];
    await preparation.run({
      spec: {
        ...(await gitSandbox(parts, session, { writesBaseline: true })),
        disk,
        command: ['/bin/bash', '-c', script, 'clone', ...args],
      },
      what: `The clone of ${url}`,
      code: 'clone_failed',
      advise: (output) => adviceOn(output, access),
    });
  }
}

function adviceOn(output: string, access: Access): string {
  const inEnvironment = (fix: string): string => `${fix} under [[repositories]]. ${TAKES_NEW_SESSION}`;
  if (output.includes(FAILED.ref)) {
    return inEnvironment(`It has no branch, tag or commit "${access.repository.ref}". Correct ref`);
  }
  if (output.includes(FAILED.submodules)) {
    return inEnvironment(
      'A submodule on another host needs that host in network.allow, or a secret. For one on the same host, list its URL with submodules = ["URL"], or set submodules = false,',
    );
  }
  if (output.includes(FAILED.noLfs))
    return inEnvironment('Install git-lfs on the server, or set lfs = false');
  if (output.includes(FAILED.lfs)) return inEnvironment('Try again, or set lfs = false');
  return NO_ACCESS.test(output) ? howToSignIn(access) : 'Check the URL, and try again.';
}
