import { TollgateError } from '../../base/errors.ts';
import { type Actor, revokeKeysOf } from '../../tenancy/keys.ts';
import { ADMINS } from '../../tenancy/route.ts';
import { AGENT_WORK, leasesOf, requestStop, SANDBOX_WORK, type StopReason } from './leases.ts';
import type { SessionRow } from './rows.ts';
import { renewSessionKey } from './session-key.ts';
import type { Change } from './store.ts';

type Status = SessionRow['status'];

/** Why a session can be paused for good. */
const FINAL_PAUSES = {
  person_removed: 'Its person was removed from the workspace',
  person_invited_again: 'The personal accounts that it used ended with a new invitation',
};

/** The status that the session has, or will have as soon as its run has stopped. */
function targetStatus({ status, next_status }: SessionRow): Status {
  return next_status ?? status;
}

function isAwake(session: SessionRow): boolean {
  return ['idle', 'running'].includes(targetStatus(session));
}

function isOver(session: SessionRow): boolean {
  return ['ended', 'failed'].includes(targetStatus(session));
}

/** Throws unless the session is awake or paused. */
export function requireLive(session: SessionRow): void {
  if (isAwake(session) || targetStatus(session) === 'paused') return;
  const fix = isOver(session)
    ? 'Its transcript can still be read. Start a new session.'
    : 'Wait until it is idle.';
  throw new TollgateError('session_not_active', `Session ${session.id} is ${targetStatus(session)}. ${fix}`);
}

export function requireAwake(session: SessionRow): void {
  if (isAwake(session)) return;
  requireLive(session);
  requireWakeable(session);
  throw new TollgateError(
    'session_paused',
    `The session is paused. Resume it with: tollgate sessions resume ${session.id}`,
  );
}

export async function pause(
  change: Change,
  reason: Extract<StopReason, 'session_paused' | 'tool_call_cap'>,
): Promise<void> {
  if (!isAwake(change.session)) return;
  change.update({ failure_code: reason === 'tool_call_cap' ? reason : null });
  await requestStop(change, [...AGENT_WORK, 'workbench'], reason);
  moveTo(change, 'paused');
}

/** The session loses its keys and never works again, but keeps its files until someone ends it. */
export async function pauseForGood(change: Change, reason: keyof typeof FINAL_PAUSES): Promise<void> {
  if (isOver(change.session)) return;
  change.update({ failure_code: reason, held_at: change.now });
  await revokeKeysOf(change.trx, change.session.id, change.now);
  await requestStop(change, [...AGENT_WORK, 'workbench'], reason);
  moveTo(change, 'paused');
}

function requireWakeable({ id, failure_code }: SessionRow): void {
  const cause = FINAL_PAUSES[failure_code as keyof typeof FINAL_PAUSES];
  if (!cause) return;
  throw new TollgateError(
    'session_not_active',
    `${cause}, so this session cannot go on. Start a new one. Get its files with: tollgate sessions files ${id}`,
  );
}

/** A person has paused the session or stopped its run. Nothing starts in it by itself until a person wakes it. */
export function markHeld(change: Change, { kind }: Actor): void {
  change.update({ held_at: change.now, ...(ADMINS.includes(kind) && { is_held_by_admin: 1 }) });
}

export function requireNotHeld({ id, held_at }: SessionRow): void {
  if (held_at === null) return;
  throw new TollgateError(
    'session_paused',
    `A person has paused the session or stopped its run. Resume it with: tollgate sessions resume ${id}`,
  );
}

export async function wake(change: Change): Promise<void> {
  requireWakeable(change.session);
  change.update({ held_at: null, is_held_by_admin: 0 });
  await renewSessionKey(change);
  if (change.session.status !== 'paused') return;
  change.update({ failure_code: null });
  change.setStatus('idle');
}

/** Ends the session, or with a `failureCode` fails it. */
export async function close(change: Change, failureCode?: string): Promise<void> {
  if (isOver(change.session)) return;
  if (failureCode) change.update({ failure_code: failureCode });
  await revokeKeysOf(change.trx, change.session.id, change.now);
  await requestStop(change, SANDBOX_WORK, 'session_ended');
  moveTo(change, failureCode ? 'failed' : 'ended');
}

/** While a run is still stopping, the session stays `running`: nobody sees a paused session with a live run. */
function moveTo(change: Change, status: 'paused' | 'ended' | 'failed'): void {
  if (change.session.run_id) change.update({ next_status: status });
  else change.setStatus(status);
}

/** Pauses a session that is at its cap, once the tools already sent have finished. */
export async function pauseIfCapped(change: Change): Promise<void> {
  const { id, tool_calls, tool_call_cap: cap } = change.session;
  if (tool_calls < cap || !isAwake(change.session)) return;
  if ((await leasesOf(change.trx, id, ['tool_calls'])).length > 0) return;
  change.emit({ type: 'session.tool_call_cap_reached', data: { tool_calls, cap } });
  await pause(change, 'tool_call_cap');
}
