import { findRow } from '../../base/database/queries.ts';
import { type ErrorCode, TollgateError } from '../../base/errors.ts';
import { digest } from '../../base/ids.ts';
import { readInPieces } from '../../base/large-json/read.ts';
import { explain } from '../../base/log.ts';
import { retryWrite } from '../../base/outage.ts';
import type { Parts } from '../../base/parts.ts';
import { openChunks, sealInChunks } from '../results/chunks.ts';
import type { ResultParts } from '../results/results.ts';

/** Temporary refusals that come before anything is sent. They leave the key free for a repeat. */
const NOT_SENT: ErrorCode[] = [
  'approval_pending',
  'approval_denied',
  'no_connected_account',
  'tool_not_allowed',
  'tool_call_cap',
  'daily_tool_call_cap',
  'insufficient_credits',
  'mcp_tool_denied',
  'session_paused',
  'server_draining',
  'account_not_chosen',
  'rate_limited',
];

interface KeyedCall {
  workspaceId: string;
  /** Each person's keys are their own, so nobody is given another's reply. */
  personId: string | null;
  /** The Idempotency-Key header. Without one, the work is simply done. */
  key: string | null | undefined;
  /** Everything that identifies the call. A repeat of the key must match it. */
  request: unknown;
  /** The work does nothing if it fails, so any error leaves the key free. */
  failsWhole?: boolean;
}

/** Does the work for the first call with a key, and gives a repeat within a day the same reply. */
export async function once<Reply>(
  parts: ResultParts,
  call: KeyedCall,
  work: () => Promise<Reply>,
): Promise<Reply> {
  if (!call.key) return work();
  const { db, clock, log } = parts;
  const id = digest(`${call.personId ?? call.workspaceId} ${call.key}`);
  const request_hash = digest(JSON.stringify(call.request));
  const { numInsertedOrUpdatedRows } = await db
    .insertInto('keyed_calls')
    .values({ id, request_hash, created_at: clock.now() })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  if (numInsertedOrUpdatedRows === 0n) return repeat(parts, id, request_hash);

  const outcome = await work().then(
    (reply) => ({ reply }),
    (error) => ({ error: explain(error, log) }),
  );
  const stored =
    'error' in outcome ? { error: { code: outcome.error.code, message: outcome.error.message } } : outcome;
  const isFreed = call.failsWhole
    ? 'error' in outcome
    : codesOf(outcome).every((code) => NOT_SENT.includes(code as ErrorCode));
  const close = (): Promise<unknown> =>
    isFreed ? db.deleteFrom('keyed_calls').where('id', '=', id).execute() : keep(parts, id, stored);
  // The reply does not wait out an outage, but a repeat is refused until this is stored.
  await close().catch(() => {
    retryWrite(close).catch((err) =>
      log.error({ err }, 'could not store the reply to a call with an Idempotency-Key'),
    );
  });
  if ('error' in outcome) throw outcome.error;
  return outcome.reply;
}

async function keep(parts: Parts<'db' | 'cipher'>, id: string, stored: unknown): Promise<void> {
  const { first, storeRest } = await sealInChunks(parts, { table: 'keyed_calls', id }, stored);
  await storeRest();
  await parts.db.updateTable('keyed_calls').set({ sealed_reply: first }).where('id', '=', id).execute();
}

/** The outcome's error code, or for a batch the code of each item. */
function codesOf(outcome: { reply: unknown } | { error: TollgateError }): unknown[] {
  if ('error' in outcome) return [outcome.error.code];
  const { error, error_code, data } = Object(outcome.reply);
  const isBatch = error && !error_code && Array.isArray(data?.results);
  return isBatch ? data.results.map((item: unknown) => Object(item).error_code) : [error_code];
}

async function repeat<Reply>(parts: ResultParts, id: string, requestHash: string): Promise<Reply> {
  const first = await findRow(parts.db, 'keyed_calls', { id });
  if (first && first.request_hash !== requestHash) {
    throw new TollgateError(
      'idempotency_key_reused',
      'This Idempotency-Key was used for another call. Use a new key for each call.',
    );
  }
  const json =
    first?.sealed_reply && (await openChunks(parts, { table: 'keyed_calls', id }, first.sealed_reply));
  if (!json) {
    throw new TollgateError(
      'call_in_progress',
      'The call with this Idempotency-Key has not finished, or its server stopped before it did. Ask again later, or check whether it took effect.',
    );
  }
  const { reply, error } = Object(await readInPieces(json));
  if (error) throw new TollgateError(error.code, error.message);
  return reply;
}
