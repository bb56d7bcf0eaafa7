import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import { SECOND } from '../../../base/clock.ts';
import { codeOf, TollgateError } from '../../../base/errors.ts';
import type { SandboxProcess, SandboxSpec } from '../../../sandbox/driver.ts';
import { type KeeperCommand, startCommand } from '../../../sandbox/keeper/command.ts';
import type { Failure } from '../../harnesses/harness.ts';
import { leasesOf, requestStopOf } from '../leases.ts';
import { environmentOf } from '../placeholders.ts';
import type { LeaseRow, SessionRow } from '../rows.ts';
import { leasesTopic } from '../store.ts';
import type { Starter } from '../supervise.ts';
import { lastEnd } from './ending.ts';
import { type JoinParts, joinKeptSandbox } from './join.ts';

export type ShareParts = JoinParts;

const KILLED = 137;
/** A sandbox that is ending by itself gets this long to say why, before it is stopped. */
const TIME_TO_END_MS = 3 * SECOND;
const TIME_TO_STOP_MS = 10 * SECOND;

const UNREACHABLE = { code: 'sandbox_lost', message: 'The server that holds it does not answer.' };

/** How a run or a command starts: in the session's kept sandbox if its environment asks for one, or else in its own. */
export function sharedIfKept(
  parts: ShareParts,
  session: SessionRow,
  spec: SandboxSpec,
): SandboxSpec | Starter {
  if (!environmentOf(session).keep_alive_minutes) return spec;
  return async (signal) => {
    try {
      const { lease, memoryKills } = await joinKeptSandbox(parts, session, spec, signal);
      const command = await startCommand((path) => parts.keptSandboxes.open(lease, path), spec);
      return withOutcome(parts, lease, command, memoryKills);
    } catch (error) {
      // No sandbox is kept for files that are over their limit, but a command must still be able to delete some.
      if (codeOf(error) !== 'out_of_disk' || !spec.disk?.mayStartOverLimit) throw error;
      return parts.sandboxes.spawn({ ...spec, signal });
    }
  };
}

/** Adds what only the sandbox's holder knows: whether a limit was passed, and why the sandbox ended, if it did. */
function withOutcome(
  parts: ShareParts,
  lease: LeaseRow,
  { exitCode, ...command }: KeeperCommand,
  memoryKillsBefore: number,
): SandboxProcess {
  const end = exitCode.then((code) =>
    code === undefined ? untilEnded(parts, lease).catch(() => UNREACHABLE) : undefined,
  );
  const stderr = command.stderr.pipe(new PassThrough(), { end: false });
  stderr.once('close', () => command.stderr.destroy());
  void Promise.all([end, finished(command.stderr).catch(() => {})]).then(([cause]) => {
    const isReportedElsewhere = !cause || ['out_of_disk', 'out_of_memory'].includes(cause.code);
    stderr.end(isReportedElsewhere ? undefined : `tollgate: The sandbox stopped. ${cause.message}\n`);
  });
  const ranOutOfMemory = end.then(async (cause) => {
    if (cause) return cause.code === 'out_of_memory';
    const state = await parts.keptSandboxes.visit(lease).catch(() => null);
    return (state?.memoryKills ?? 0) > memoryKillsBefore;
  });
  return {
    ...command,
    stderr,
    exited: end.then(async () => (await exitCode) ?? KILLED),
    dial: (port) => parts.keptSandboxes.open(lease, `/port/${port}`),
    ranOutOfMemory,
    outOfDisk: end.then((cause) =>
      cause?.code === 'out_of_disk' ? new TollgateError('out_of_disk', cause.message) : undefined,
    ),
  };
}

/** The command may still be running, so its sandbox must end if it is not ending already. Returns why it did. */
async function untilEnded({ db, notifier }: ShareParts, { id, session_id }: LeaseRow): Promise<Failure> {
  const topic = leasesTopic(session_id);
  async function endsWithin(ms: number): Promise<boolean> {
    for await (const _ of notifier.watch(topic, AbortSignal.timeout(ms))) {
      if ((await leasesOf(db, session_id, ['kept'])).every((lease) => lease.id !== id)) return true;
    }
    return false;
  }
  if (await endsWithin(TIME_TO_END_MS)) return lastEnd(db, session_id);
  await requestStopOf(db, { id }, 'sandbox_lost');
  notifier.notify(topic);
  return (await endsWithin(TIME_TO_STOP_MS)) ? lastEnd(db, session_id) : UNREACHABLE;
}
