import type { ErrorCode } from '../../base/errors.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import type { Attempt, CallRecord, Origin } from './record.ts';
import type { NewCall } from './statements.ts';

/** `unanswered`: it was sent, and no answer says how it went. `unsent`: its host could not be reached. */
export type CallResult = 'succeeded' | 'failed' | 'unanswered' | 'unsent';

/** Stores a call's outcome. Only the first result counts, and it never throws. */
export type EndCall = (result: CallResult) => Promise<void>;

const CODES: Record<CallResult, ErrorCode | null> = {
  succeeded: null,
  failed: 'app_error',
  unanswered: 'upstream_unreachable',
  unsent: 'upstream_unreachable',
};

/** Puts calls that no meter counts on record, just before they are sent. If it throws, none may be sent. */
export async function admitAll(
  { callRecord, log }: Parts<'callRecord' | 'log'>,
  origin: Origin,
  attempts: Attempt[],
): Promise<EndCall[]> {
  const calls = await Promise.all(attempts.map((attempt) => callRecord.describe(origin, attempt)));
  await callRecord.admit(calls).catch(async (error) => {
    const refusal = explain(error, log);
    await Promise.all(calls.map((call) => callRecord.refuse(call, refusal)));
    throw refusal;
  });
  return calls.map((call) => startCall(callRecord, call));
}

export async function admitOne(
  parts: Parts<'callRecord' | 'log'>,
  origin: Origin,
  attempt: Attempt,
): Promise<EndCall> {
  return (await admitAll(parts, origin, [attempt]))[0] as EndCall;
}

/** For an admitted call that is about to be sent by another way than the door, such as the proxy. */
export function startCall(callRecord: CallRecord, { row: { id, is_write } }: NewCall): EndCall {
  const startedAt = performance.now();
  let ending: Promise<void> | undefined;
  return (result) => {
    const failure = result === 'unanswered' && is_write ? 'unknown' : 'failed';
    ending ??= callRecord.end({
      id,
      outcome: result === 'succeeded' ? result : failure,
      code: CODES[result],
      duration_ms: result === 'unsent' ? null : performance.now() - startedAt,
    });
    return ending;
  };
}

/** What a status of 300 or more says of a call. A gateway gives 502 or 504 when the app behind it has not answered. */
export function resultOfErrorStatus(status: number): CallResult {
  return status === 502 || status === 504 ? 'unanswered' : 'failed';
}
