import { z } from 'zod';
import { SECOND } from '../../base/clock.ts';
import type { ErrorCode } from '../../base/errors.ts';
import { TollgateError } from '../../base/errors.ts';
import { isLarge } from '../../base/large-json/pieces.ts';
import type { Parts } from '../../base/parts.ts';
import { holdingReplies } from '../../base/reply-memory.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { type Envelope, envelope, failure } from '../execution/envelope.ts';
import type { ToolOutcome } from '../execution/execute.ts';
import { once } from '../execution/once.ts';
import { streamedJson } from './large-reply.ts';

/** Composio's SDKs give up after a minute and send the call again, which would repeat a write. */
const ANSWER_WITHIN_MS = 55 * SECOND;

export const executionSchema = z
  .object({
    data: z.record(z.string(), z.unknown()),
    error: z.string().nullable(),
    successful: z.boolean(),
    error_code: (z.string() as z.ZodType<ErrorCode>).optional(),
    log_id: z.string(),
  })
  .meta({ id: 'Execution' });

export const proxyReplySchema = z
  .record(z.string(), z.unknown())
  .describe('{status, headers, data, binary_data?}');

export async function envelopeOf(outcome: ToolOutcome): Promise<Envelope> {
  return outcome instanceof TollgateError ? failure(outcome) : envelope(await outcome.whole());
}

/** For a route that sends to an app: it honours Idempotency-Key, and answers before an SDK would try again. */
export async function guarded<Reply>(
  parts: Parts<'db' | 'cipher' | 'clock' | 'limits' | 'log'>,
  { caller, request, body, params }: { caller: Caller; request: Request; body: unknown; params: unknown },
  work: () => Promise<Reply>,
): Promise<Reply | Response> {
  const path = new URL(request.url).pathname.replace(/^\/api\/[^/]+/, '');
  const call = {
    workspaceId: caller.workspaceId,
    key: request.headers.get('idempotency-key'),
    request: [path, body],
  };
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
