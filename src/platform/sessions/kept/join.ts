import { once } from 'node:events';
import { SECOND } from '../../../base/clock.ts';
import { codeOf, TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import type { SandboxSpec } from '../../../sandbox/driver.ts';
import { acquireLease, COMMANDS, leasesOf, requestStop } from '../leases.ts';
import { environmentOf } from '../placeholders.ts';
import type { LeaseRow, SessionRow } from '../rows.ts';
import { quotaOf } from '../sandbox.ts';
import { requireAwake } from '../status.ts';
import { type Change, leasesTopic } from '../store.ts';
import { harnessAddition, type ManualSandboxParts } from '../terminal/manual-sandbox.ts';
import { KeptSandbox, type KeptSandboxParts, mountsOf } from './kept-sandbox.ts';

export type JoinParts = KeptSandboxParts & ManualSandboxParts & Parts<'keptSandboxes'>;

/** Long enough for the replicas to notice that one of them has died. */
const TIME_TO_JOIN_MS = 60 * SECOND;

/** Finds the session's kept sandbox, on whichever replica, or starts one here that suits the command of `spec`. */
export async function joinKeptSandbox(
  parts: JoinParts,
  session: SessionRow,
  spec: SandboxSpec,
  signal: AbortSignal,
): Promise<{ lease: LeaseRow; memoryKills: number }> {
  const { db, keptSandboxes, notifier } = parts;
  const deadline = performance.now() + TIME_TO_JOIN_MS;
  const givenUp = once(signal, 'abort').then(() => null);
  let problem: unknown = new TollgateError(
    'sandbox_unavailable',
    "The session's last sandbox has not stopped yet. Try again.",
  );
  for await (const _ of notifier.watch(leasesTopic(session.id), signal)) {
    if (performance.now() > deadline) break;
    const lease = (await leasesOf(db, session.id, ['kept']))[0] ?? (await keep(parts, session, spec));
    if (!lease || lease.stop_reason) continue;
    const state = await Promise.race([keptSandboxes.visit(lease, signal), givenUp]).catch((error) => {
      if (codeOf(error) !== 'replica_unreachable') throw error;
      problem = error;
    });
    if (!state) continue;
    if (mountsOf(spec).every((name) => state.mounts.includes(name))) return { lease, ...state };
    await parts.sessions.change(session.id, stopOutdated);
  }
  throw problem;
}

/** Undefined if other work has just started one. */
async function keep(parts: JoinParts, session: SessionRow, spec: SandboxSpec): Promise<LeaseRow | undefined> {
  const { limits } = parts;
  // It will serve runs and shells alike, whichever comes first.
  const { programs, etcFiles } = harnessAddition(parts, session);
  const shared = {
    ...spec,
    programs: { ...programs, ...spec.programs },
    etcFiles: { ...spec.etcFiles, ...etcFiles },
    disk: quotaOf(limits, session.id),
  };
  const lease = await parts.sessions.change(session.id, async (change) => {
    requireAwake(change.session);
    if ((await leasesOf(change.trx, session.id, ['kept'])).length > 0) return undefined;
    await requireRoom(change, limits.kept_sandboxes);
    change.update({ kept_since: change.now });
    return acquireLease(change, 'kept');
  });
  const minutes = Math.min(environmentOf(session).keep_alive_minutes ?? 0, limits.keep_alive_minutes);
  if (lease) parts.keptSandboxes.add(new KeptSandbox(parts, lease, shared, minutes));
  return lease;
}

async function requireRoom({ trx, session }: Change, most: number): Promise<void> {
  // The lock keeps two sessions from both taking the last place.
  await trx
    .selectFrom('workspaces')
    .select('id')
    .where('id', '=', session.workspace_id)
    .forNoKeyUpdate()
    .execute();
  const kept = await trx
    .selectFrom('leases')
    .innerJoin('sessions', 'sessions.id', 'session_id')
    .select(['session_id', 'person_id'])
    .where((row) => row.and({ kind: 'kept', workspace_id: session.workspace_id }))
    .orderBy('updated_at')
    .execute();
  if (kept.length < most) return;
  const own = kept.find(({ person_id }) => person_id === session.person_id);
  const fix = own
    ? `Stop one, as with "tollgate sessions stop ${own.session_id}"`
    : 'Ask an admin to stop one';
  throw new TollgateError(
    'too_many_sandboxes',
    `This workspace has reached its limit of ${most} kept sandboxes. ${fix}, or have the operator raise limits.kept_sandboxes.`,
  );
}

async function stopOutdated(change: Change): Promise<void> {
  const { trx, session } = change;
  if ((await leasesOf(trx, session.id, COMMANDS)).length <= 1)
    return requestStop(change, ['kept'], 'outdated');
  throw new TollgateError(
    'in_use',
    `The session's sandbox started before its harness was installed, and other commands are using it. End them, or run: tollgate sessions stop ${session.id}`,
  );
}
