import { TollgateError } from '../../../base/errors.ts';
import { withCleanEnvironment } from '../input.ts';
import { environmentOf } from '../placeholders.ts';
import type { LeaseRow, SessionRow } from '../rows.ts';
import { type Change, leasesTopic, selectSession } from '../store.ts';
import { untilStopRequested } from '../supervise.ts';
import { Preparation } from './preparation.ts';
import { runSetup, type SetupParts } from './setup.ts';

export type PrepareParts = SetupParts;

/** In order. Each does nothing if the environment does not ask for it, and can be repeated after a failure. */
const STEPS: ((parts: PrepareParts, preparation: Preparation) => Promise<void>)[] = [
  // Pulls the image.

  // Clones the repositories.

  runSetup,
];

export function isPrepared(session: SessionRow): boolean {
  const { image, repositories, setup } = environmentOf(session);
  return session.prepared_at !== null || !(image || repositories?.length || setup?.length);
}

/**
 * Gets a session ready for its first run or command, and gives it as its sandbox may see it. This waits until then, since
 * only then is it known what was copied in. Work that starts meanwhile waits its turn. `unwanted` gives up.
 */
export async function prepared(
  parts: PrepareParts,
  session: SessionRow,
  lease: LeaseRow,
  unwanted?: AbortSignal,
): Promise<SessionRow> {
  if (isPrepared(session)) return withCleanEnvironment(parts, session);
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(unwanted ? [unwanted] : [])]);
  const giveUp = (): void => over.abort();
  void untilStopRequested(parts, lease, signal).then(giveUp, giveUp);
  try {
    const current = await takeTurn(parts, lease, signal);
    if (!isPrepared(current)) await takeSteps(parts, current, lease, signal);
    return await withCleanEnvironment(
      parts,
      await selectSession(parts.db, session.id).executeTakeFirstOrThrow(),
    );
  } finally {
    giveUp();
  }
}

async function takeSteps(
  parts: PrepareParts,
  session: SessionRow,
  lease: LeaseRow,
  signal: AbortSignal,
): Promise<void> {
  const preparation = new Preparation(parts, await withCleanEnvironment(parts, session), lease, signal);
  for (const step of STEPS) await step(parts, preparation);
  await parts.sessions.change(session.id, (change) => {
    change.update({ prepared_at: change.now, preparing_by: null });
    change.topics.add(leasesTopic(session.id));
  });
}

/** A turn lasts as long as its lease, so neither a failure nor a crash leaves the session blocked. */
async function takeTurn(parts: PrepareParts, lease: LeaseRow, signal: AbortSignal): Promise<SessionRow> {
  async function claim(change: Change): Promise<SessionRow | undefined> {
    const { trx, session } = change;
    if (isPrepared(session)) return session;
    const holder = trx.selectFrom('leases').select('id').where('id', '=', session.preparing_by);
    if (await holder.executeTakeFirst()) return undefined;
    change.update({ preparing_by: lease.id });
    return session;
  }
  for await (const _ of parts.notifier.follow(leasesTopic(lease.session_id), signal)) {
    const session = await parts.sessions.change(lease.session_id, claim);
    if (session) return session;
  }
  throw new TollgateError('setup_failed', 'The work was stopped before its session was ready.');
}
