import { ReadableStream } from 'node:stream/web';
import { z } from 'zod';
import { SECOND } from '../../base/clock.ts';
import { type ErrorCode, TollgateError } from '../../base/errors.ts';
import { isLarge } from '../../base/large-json/pieces.ts';
import { writeInPieces } from '../../base/large-json/write.ts';
import { holdingReplies, type ReplyClaim } from '../../base/reply-memory.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { type Envelope, envelope, failure } from '../execution/envelope.ts';
import type { ToolOutcome } from '../execution/execute.ts';
import { once } from '../execution/once.ts';
import type { ResultParts } from '../results/results.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { jsonObject } from './wire.ts';

/** Composio's SDKs give up after a minute and send the call again, which would repeat a write. */
const ANSWER_WITHIN_MS = 55 * SECOND;

export const executionSchema = z
  .object({
    data: z.record(z.string(), z.unknown()),
    error: z.string().nullable(),
    successful: z.boolean(),
    error_code: (z.string() as z.ZodType<ErrorCode>).optional(),
    log_id: z
      .string()
      .describe(
        'The id of the call in /v1/tool_calls: of one call of a batch, and empty if no app tool was called',
      ),
  })
  .meta({ id: 'Execution' });

export const proxyReplySchema = jsonObject.describe('{status, headers, data, binary_data?}');

export async function envelopeOf(outcome: ToolOutcome): Promise<Envelope> {
  return outcome instanceof TollgateError ? failure(outcome) : envelope(await outcome.whole());
}

/** Adds the id under which `work` put its first call on record. */
export async function withLogId(
  session: ToolSession,
  work: (session: ToolSession) => Promise<Envelope>,
): Promise<Envelope & { log_id: string }> {
  const ids: string[] = [];
  const reply = await work({ ...session, onRecorded: (id) => ids.push(id) });
  return { ...reply, log_id: ids[0] ?? '' };
}

/** For a route that sends to an app: it honours Idempotency-Key, and answers before an SDK would try again. */
export async function answerOnce<Reply>(
  parts: ResultParts,
  { caller, request, body, params }: { caller: Caller; request: Request; body: unknown; params: unknown },
  work: () => Promise<Reply>,
): Promise<Reply | Response> {
  const path = new URL(request.url).pathname.replace(/^\/api\/[^/]+/, '');
  const key = request.headers.get('idempotency-key');
  const call = { workspaceId: caller.workspaceId, personId: caller.personId, key, request: [path, body] };
  const answer = Promise.withResolvers<Reply | Response>();
  const message =
    'The app has not answered yet. The change may or may not be made: check before repeating it.';
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    answer.reject(new TollgateError('upstream_unreachable', message));
  }, ANSWER_WITHIN_MS);
  holdingReplies(parts.limits, Object(params).id ?? caller.workspaceId, async (claim) => {
    claim.isUrgent = true;
    const reply = await once(parts, call, work);
    if (isLate || !isLarge(reply)) return answer.resolve(reply);
    const { response, sent } = streamedJson(reply, request.signal, claim);
    answer.resolve(response);
    await sent;
  }).catch(answer.reject);
  return answer.promise.finally(() => clearTimeout(timer));
}

/** JSON that is written as the client reads it. `sent` settles once all has been read, or the client is gone. */
function streamedJson(
  value: unknown,
  hungUp: AbortSignal,
  claim: ReplyClaim,
): { response: Response; sent: Promise<void> } {
  const sent = Promise.withResolvers<void>();
  const pieces = writeInPieces(value);
  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      const giveUp = (): void => {
        stream.error(new Error('The client did not read its reply.'));
        void pieces.return(undefined);
        sent.resolve();
      };
      claim.onOverdue = giveUp;
      if (hungUp.aborted) sent.resolve();
      else hungUp.addEventListener('abort', () => sent.resolve());
    },
    async pull(stream) {
      const { done, value: piece } = await pieces.next();
      if (!done) return stream.enqueue(Buffer.from(piece));
      sent.resolve();
      stream.close();
    },
    cancel: () => sent.resolve(),
  });
  const response = new Response(body, { headers: { 'content-type': 'application/json' } });
  return { response, sent: sent.promise };
}
