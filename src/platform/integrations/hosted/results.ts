import { z } from 'zod';
import type { TollgateError } from '../../../base/errors.ts';
import { isJsonObject, type JsonObject } from '../../../base/json.ts';
import { encodeInPieces } from '../../../base/large-json/pieces.ts';
import { jsonInReply } from '../../../base/large-json/reply.ts';
import { writeInPieces } from '../../../base/large-json/write.ts';
import type { Limits } from '../../../base/limits.ts';
import { type Envelope, envelope } from '../../../engine/execution/envelope.ts';
import { type Call, isBatch } from './calls.ts';

// Composio's results, and in the same form what the proxy tells an agent about tools that it did not send.

/** The tools of a batch from `sent` on were refused. */
export interface Trimming {
  slugs: string[];
  sent: number;
  refusal: TollgateError;
}

const batchSchema = z.looseObject({
  data: z.looseObject({ results: z.array(z.unknown()), success_count: z.int().min(0) }),
});

const verdictSchema = z.object({
  successful: z.boolean().optional(),
  data: z.object({ success_count: z.int().optional() }).optional().catch(undefined),
});

/** How many of the `sent` tools worked, by Composio's account. */
export async function successesIn(
  result: JsonObject,
  call: Call,
  sent: number,
  limits: Limits,
): Promise<number> {
  const [first] = Array.isArray(result.content) ? result.content : [];
  const told = verdictSchema.safeParse(await jsonInBlock(first, limits)).data;
  const counted = isBatch(call) ? told?.data?.success_count : undefined;
  return counted ?? (result.isError || told?.successful === false ? 0 : sent);
}

export function refusedCall(id: unknown, refusal: TollgateError): JsonObject {
  return failure(id, envelope({}, refusal.message));
}

export function refusedBatch(id: unknown, trimming: Trimming): JsonObject {
  return failure(id, completed({ data: { results: [], success_count: 0 } }, trimming));
}

/** Adds the refused tools to Composio's result, or, if that has a form that is not known, a note beside it. */
export async function withRefused(
  result: JsonObject,
  trimming: Trimming,
  limits: Limits,
): Promise<JsonObject> {
  const [first, ...rest] = Array.isArray(result.content) ? result.content : [];
  const told = batchSchema.safeParse(await jsonInBlock(first, limits)).data;
  const structured = batchSchema.safeParse(result.structuredContent).data;
  const note = `Only the first ${trimming.sent} tools were sent. ${trimming.refusal.message}`;
  return {
    ...result,
    content: told
      ? [
          { ...first, text: (await Array.fromAsync(writeInPieces(completed(told, trimming)))).join('') },
          ...rest,
        ]
      : [...(first ? [first] : []), ...rest, { type: 'text', text: note }],
    ...(structured && { structuredContent: completed(structured, trimming) }),
  };
}

/** Undefined unless the block's text is JSON within the limits for a reply. */
async function jsonInBlock(block: unknown, limits: Limits): Promise<unknown> {
  if (!isJsonObject(block)) return undefined;
  return jsonInReply(await encodeInPieces(String(block.text)), limits).catch(() => undefined);
}

function completed(told: z.infer<typeof batchSchema>, { slugs, sent, refusal }: Trimming): Envelope {
  const { message: error, code: error_code } = refusal;
  const refused = slugs.slice(sent).map((tool_slug, at) => ({
    index: sent + at,
    tool_slug,
    response: { successful: false, data: {}, error },
    error,
    error_code,
  }));
  const error_count = slugs.length - told.data.success_count;
  const data = {
    ...told.data,
    results: [...told.data.results, ...refused],
    total_count: slugs.length,
    error_count,
  };
  return { ...told, ...envelope(data, `${error_count} of ${slugs.length} tools failed.`) };
}

function failure(id: unknown, result: Envelope): JsonObject {
  const content = [{ type: 'text', text: JSON.stringify(result) }];
  // Clients of the stateless protocol expect resultType, and older ones pass over it.
  return { jsonrpc: '2.0', id, result: { content, isError: true, resultType: 'complete' } };
}
