import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { holdLease } from '../leases.ts';
import { environmentOf } from '../placeholders.ts';
import type { LeaseRow, SessionRow } from '../rows.ts';
import { requireLive } from '../status.ts';
import { type Change, leasesTopic } from '../store.ts';

type TurnParts = Parts<'notifier' | 'sessions'>;

export function isPrepared(session: SessionRow): boolean {
  const { image, repositories, setup } = environmentOf(session);
  return session.prepared_at !== null || !(image || repositories?.length || setup?.length);
}

/**
 * Until a session is prepared, one thing at a time changes its files. A turn lasts as long as its lease, so neither a
 * failure nor a crash leaves the session blocked.
 */
export async function takeTurn(parts: TurnParts, lease: LeaseRow, signal?: AbortSignal): Promise<SessionRow> {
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

/** For an upload. Files that arrived during a setup would be taken for its result, and reach other sessions. */
export async function turnBeforeSetup(
  parts: TurnParts,
  session: SessionRow,
): Promise<AsyncDisposable | undefined> {
  if (isPrepared(session)) return undefined;
  await using held = new AsyncDisposableStack();
  await takeTurn(
    parts,
    held.use(await holdLease(parts, session.id, 'files', (change) => requireLive(change.session))),
  );
  return held.move();
}
