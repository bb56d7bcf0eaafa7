import { cloneRepositories } from '../git/clone.ts';
import { hasLostImage, pullImage } from '../image.ts';
import { withCleanEnvironment } from '../input.ts';
import type { LeaseRow, SessionRow } from '../rows.ts';
import { leasesTopic, selectSession } from '../store.ts';
import { untilStopRequested } from '../supervise.ts';
import { Preparation } from './preparation.ts';
import { type SetupParts, setUp } from './setup/setup.ts';
import { isPrepared, takeTurn } from './turns.ts';

export type PrepareParts = SetupParts;

/** In order. Each does nothing if the environment does not ask for it, and can be repeated after a failure. */
const STEPS: ((parts: PrepareParts, preparation: Preparation) => Promise<void>)[] = [
  pullImage,
  cloneRepositories,
  setUp,
];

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
  if (isPrepared(session) && !(await hasLostImage(parts, session)))
    return withCleanEnvironment(parts, session);
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(unwanted ? [unwanted] : [])]);
  const giveUp = (): void => over.abort();
  void untilStopRequested(parts, lease, signal).then(giveUp, giveUp);
  try {
    const current = await takeTurn(parts, lease, signal);
    if (isPrepared(current)) await pullImage(parts, new Preparation(parts, current, lease, signal));
    else await takeSteps(parts, current, lease, signal);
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
