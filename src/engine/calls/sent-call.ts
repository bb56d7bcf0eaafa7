import type { ErrorCode } from '../../base/errors.ts';
import type { CallRecord } from './record.ts';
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
