import { text } from 'node:stream/consumers';
import { isoTime } from '../../../../base/clock.ts';
import { codeOf, messageOf, TAKES_NEW_SESSION, TollgateError } from '../../../../base/errors.ts';
import { HOME_DIR, type SandboxSpec } from '../../../../sandbox/driver.ts';
import { EXIT, newLandingName } from '../../files/scripts/prelude.ts';
import { runTask, type Task } from '../../files/task.ts';
import { environmentOf } from '../../placeholders.ts';
import type { SessionRow } from '../../rows.ts';
import { agentSandbox, quotaOf, type SessionSandboxParts, volumesOf } from '../../sandbox.ts';
import type { Preparation, PreparationParts } from '../preparation.ts';
import { keysOf } from './key.ts';
import { marksOf } from './marks.ts';
import {
  beginResult,
  giveUp,
  publishResult,
  quotaOfResult,
  requestSpare,
  takeResult,
  takeSpare,
} from './results.ts';
import { type SetupResultRow, volumesOfResult } from './rows.ts';
import {
  AFTER_SETUP,
  BEFORE_SETUP,
  KEEP_RESULT,
  PARTS,
  RESULT_DIR,
  UNDO_SETUP,
  USE_RESULT,
} from './scripts.ts';

export type SetupParts = PreparationParts & SessionSandboxParts;

/** With a CR on its first line, a script names an interpreter that does not exist. */
const WINDOWS_SCRIPT = /\.sh: not found|\\r['’]: |: \r: not found/;
const NEEDS_ROOT = /are you root|superuser|sudo: |Read-only file system|Could not open lock file/i;

/**
 * Gives a session the result of its environment's `setup`: an earlier one if that fits, or else a new one. A result is
 * taken before any agent has run, and each session gets a copy, so no agent can change it for another.
 */
export async function setUp(parts: SetupParts, preparation: Preparation): Promise<void> {
  const { session } = preparation;
  if (!environmentOf(session).setup?.length) return;
  const sandbox = await agentSandbox(parts, session, { command: [] });
  // With what an earlier try left in the folders, a result would be neither whole nor safe to add.
  const keys = session.has_begun_setup ? undefined : await keysOf(parts, preparation, sandbox);
  const earlier = await parts.sessions.change(session.id, async (change) => {
    const result = keys && (await takeResult(change, [keys.own, keys.ofDefaultBranch]));
    change.update({ has_begun_setup: 1, ...(result && { setup_result_id: result.id }) });
    return result;
  });
  const update = (patch: Partial<SessionRow>): Promise<void> =>
    parts.sessions.change(session.id, (change) => change.update(patch));
  try {
    if (!earlier || !(await startFrom(parts, preparation, earlier))) {
      await makeResult(parts, preparation, sandbox, keys?.own);
    }
  } catch (error) {
    await update({ setup_result_id: null });
    throw error;
  }
  // Only changes to an image stay in the result. The session has its own copy of the rest.
  if (!sandbox.image) await update({ setup_result_id: null });
}

/** False if the result does not fit, as when the project now has a file that the setup made. */
async function startFrom(
  parts: SetupParts,
  preparation: Preparation,
  result: SetupResultRow,
): Promise<boolean> {
  const { session, signal } = preparation;
  const { id, created_at } = result;
  const landing = newLandingName();
  for (const part of PARTS) {
    await takeSpare(parts, result, part, { volume: volumesOf(session.id)[part], name: landing });
  }
  try {
    await runScript(parts, session, id, {
      script: USE_RESULT,
      args: [landing],
      input: marksOf(session)
        .map(({ mark, placeholder }) => `${mark} ${placeholder}\n`)
        .join(''),
      disk: quotaOf(parts.limits, session.id),
      signal,
      explain: (exitCode) =>
        exitCode === EXIT.clash ? new TollgateError('in_use', 'It does not fit.') : undefined,
    });
  } catch (error) {
    if (codeOf(error) === 'in_use') return false;
    // Its files may be lost or damaged, and the next session must not fail on them too.
    if (!signal.aborted && codeOf(error) === 'files_unreadable') await giveUp(parts.db, { id });
    throw error;
  }
  await requestSpare(parts.db, id);
  const made = `${isoTime(created_at).slice(0, 16).replace('T', ' ')} UTC`;
  await preparation.announce(`Starting from the setup of ${made}. To run it anew: tollgate setups clear`);
  return true;
}

/** Without a `key`, the result is this session's alone. */
async function makeResult(
  parts: SetupParts,
  preparation: Preparation,
  sandbox: SandboxSpec,
  key: string | undefined,
): Promise<void> {
  const { session, signal } = preparation;
  const id = await parts.sessions.change(session.id, (change) => beginResult(change, 'setup'));
  for (const volume of Object.values(volumesOfResult(id))) await parts.sandboxes.createVolume(volume);
  await runScript(parts, session, id, { script: BEFORE_SETUP, signal });
  try {
    await runCommands(parts, preparation, sandbox, volumesOfResult(id).system);
    await runScript(parts, session, id, { script: AFTER_SETUP, signal });
    if (key) await keepResult(parts, preparation, id, key);
  } catch (error) {
    // If this fails too, the session stays marked, and its next try keeps no result.
    await undo(parts, session, id, key !== undefined).catch(() => {});
    throw error;
  }
}

async function keepResult(
  parts: SetupParts,
  preparation: Preparation,
  id: string,
  key: string,
): Promise<void> {
  const { session, signal } = preparation;
  try {
    await runScript(parts, session, id, {
      script: KEEP_RESULT,
      input: marksOf(session)
        .map(({ mark, placeholder }) => `${placeholder} ${mark}\n`)
        .join(''),
      disk: quotaOfResult(parts.limits, id, 1),
      signal,
    });
    await publishResult(parts, session.id, id, key);
  } catch (error) {
    if (signal.aborted || !(error instanceof TollgateError)) throw error;
    await parts.sandboxes.deleteVolume(volumesOfResult(id).files);
    await preparation.announce(
      `The result was not kept, so the next session runs the setup again. ${messageOf(error)}`,
    );
  }
}

async function runCommands(
  { limits, sandboxes }: SetupParts,
  preparation: Preparation,
  sandbox: SandboxSpec,
  system: string,
): Promise<void> {
  const { session } = preparation;
  const quota = quotaOf(limits, session.id);
  for (const command of environmentOf(session).setup ?? []) {
    await preparation.announce(`$ ${command}`);
    await preparation.run({
      spec: {
        ...sandbox,
        command: ['/bin/sh', '-ec', command],
        image: sandbox.image && { ...sandbox.image, changes: { volume: system, areWritable: true } },
        disk: { ...quota, volumes: [system, ...quota.volumes], remedy: 'Have the setup make less' },
      },
      what: `The setup command "${command}"`,
      code: 'setup_failed',
      advise: (tail) => `${adviceOn(tail, sandbox, sandboxes.cluster !== undefined)} ${TAKES_NEW_SESSION}`,
    });
  }
}

function adviceOn(output: string, { image }: SandboxSpec, isOnCluster: boolean): string {
  if (output.includes('source: not found')) {
    return 'Commands are run by sh, which has "." for "source". Each has a shell of its own, so put variables under env.';
  }
  if (WINDOWS_SCRIPT.test(output)) {
    return 'Check that the script is there, and that its lines end in LF and not in the CRLF of Windows.';
  }
  if (!NEEDS_ROOT.test(output)) return "Fix the project, or the environment's setup.";
  if (isOnCluster) return 'A pod cannot install system packages. Put them in the image.';
  return image
    ? 'With an image, setup is root already. Leave out sudo.'
    : 'System packages need an image: set one in the environment, and leave out sudo.';
}

async function undo(
  parts: SetupParts,
  session: SessionRow,
  resultId: string,
  wasClean: boolean,
): Promise<void> {
  await runScript(parts, session, resultId, { script: UNDO_SETUP });
  if (wasClean) await parts.sessions.change(session.id, (change) => change.update({ has_begun_setup: 0 }));
}

function runScript(parts: SetupParts, session: SessionRow, resultId: string, task: Task): Promise<string> {
  const volumes = { [HOME_DIR]: volumesOf(session.id).home, [RESULT_DIR]: volumesOfResult(resultId).files };
  return runTask(parts, session.id, { ...task, volumes }, text);
}
