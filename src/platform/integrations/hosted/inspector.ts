import { z } from 'zod';
import { TollgateError } from '../../../base/errors.ts';
import { isJsonObject, type JsonObject } from '../../../base/json.ts';
import { encodeInPieces } from '../../../base/large-json/pieces.ts';
import { jsonInReply } from '../../../base/large-json/reply.ts';
import { writeInPieces } from '../../../base/large-json/write.ts';
import type { Limits } from '../../../base/limits.ts';
import { explain } from '../../../base/log.ts';
import type { Parts } from '../../../base/parts.ts';
import type { McpInspector } from '../../../egress/mcp/inspector.ts';
import type { EgressRequest } from '../../../egress/request.ts';
import type { Origin } from '../../../engine/calls/record.ts';
import {
  admitOne,
  type CallResult,
  resultOfErrorStatus,
  startCall,
} from '../../../engine/calls/sent-call.ts';
import type { NewCall } from '../../../engine/calls/statements.ts';
import { type Envelope, envelope } from '../../../engine/execution/envelope.ts';
import type { Admission } from '../../../engine/execution/meter.ts';
import { IN_SANDBOX } from '../../../engine/meta-tools/index.ts';
import { recordVisit } from '../../audit/audit-log.ts';
import { withOutcomes } from '../mcp-outcomes.ts';
import { attemptsIn } from './attempts.ts';
import { appToolsIn, type Call, callIn, isBatch, pagesAskedFor } from './calls.ts';

export type InspectorParts = Parts<
  'audit' | 'callRecord' | 'catalogs' | 'knownValues' | 'limits' | 'log' | 'meter' | 'metrics'
>;
type SessionOrigin = Origin & { session_id: string };
type Decision = Awaited<ReturnType<McpInspector>>;

/** The tools of a batch from `sent` on were refused. */
interface Trimming {
  slugs: string[];
  sent: number;
  refusal: TollgateError;
}

const batchSchema = z.looseObject({
  data: z.looseObject({ results: z.array(z.unknown()), success_count: z.int().min(0) }),
});

const itemSchema = z.object({
  index: z.int().optional(),
  response: z.object({ successful: z.boolean().optional() }).nullish(),
  error: z.unknown().optional(),
});

const verdictSchema = z.object({
  successful: z.boolean().optional(),
  data: z
    .object({ success_count: z.int().optional(), results: z.array(itemSchema).optional().catch(undefined) })
    .optional()
    .catch(undefined),
});

/**
 * For a request that carries the operator's key to Composio, which knows nothing of a session's count or its cap.
 * The session's permission `rules` are checked first.
 */
export function hostedInspector(
  parts: InspectorParts,
  request: EgressRequest,
  origin: SessionOrigin,
  mcpUrl: URL,
  rules: McpInspector | undefined,
): McpInspector {
  // A binding covers what lies below its path, and any query. With this key, neither is the agent's to choose.
  if (request.target !== mcpUrl.pathname + mcpUrl.search) {
    throw new TollgateError(
      'placeholder_out_of_scope',
      'The placeholder for the MCP server "composio" may be sent only to the exact URL in ~/.mcp.json.',
    );
  }
  return async (body) => {
    const decision = (await rules?.(body)) ?? {};
    const call = callIn(body);
    if (!call) return decision;
    return IN_SANDBOX.some(({ slug }) => slug === call.name)
      ? recordCell(parts, origin, call)
      : meter(parts, origin, call);
  };
}

/** Code in Composio's workbench can run any tool, and none of that passes here. So the code itself goes on record. */
async function recordCell(parts: InspectorParts, origin: Origin, call: Call): Promise<Decision> {
  const end = await admitOne(parts, origin, {
    tool: call.name,
    toolkit: 'composio',
    isWrite: true,
    arguments: call.args,
  });
  return withOutcomes({}, [{ id: JSON.stringify(call.id), end }]);
}

async function meter(parts: InspectorParts, origin: SessionOrigin, call: Call): Promise<Decision> {
  const { callRecord } = parts;
  const sessionId = origin.session_id;
  let records: NewCall[] = [];
  let slugs: string[] = [];
  let admission: Admission;
  try {
    const attempts = await attemptsIn(parts, origin.workspace_id, call);
    records = await Promise.all(attempts.map((attempt) => callRecord.describe(origin, attempt)));
    slugs = appToolsIn(call, parts.limits);
    if (slugs.length === 0) return {};
    admission = await parts.meter.admit(sessionId, records);
  } catch (error) {
    admission = { admitted: 0, refusal: explain(error, parts.log), finish: async () => {} };
  }

  const { admitted: sent, refusal, finish } = admission;
  const trimming = refusal && { slugs, sent, refusal };
  if (refusal) parts.metrics.toolRefusals.inc({ code: refusal.code }, Math.max(slugs.length - sent, 1));
  if (refusal) await Promise.all(records.slice(sent).map((record) => callRecord.refuse(record, refusal)));
  const admitted = records.slice(0, sent);
  const counted = admitted.map(({ row }) => row.tool);
  if (trimming && sent === 0) {
    await finish();
    const hasItems = isBatch(call) && slugs.length > 0;
    return { answer: hasItems ? refusedBatch(call.id, trimming) : refusedCall(call.id, refusal) };
  }

  try {
    for (const url of pagesAskedFor(call, slugs.slice(0, sent)))
      recordVisit(parts.audit, sessionId, { method: 'GET', url });
  } catch (error) {
    const late = explain(error, parts.log);
    const refused = { outcome: 'refused', code: late.code, duration_ms: null } as const;
    await Promise.all(admitted.map(({ row: { id } }) => callRecord.end({ id, ...refused })));
    await parts.meter.takeBack(sessionId, counted);
    await finish();
    return { answer: refusedCall(call.id, late) };
  }
  // A slug here is whatever the agent wrote, so it is not used as a label.
  const ended = parts.metrics.startToolCalls('hosted', sent);
  const enders = admitted.map((record) => startCall(callRecord, record));
  const endAll = (resultAt: (at: number) => CallResult): Promise<unknown> =>
    Promise.all(enders.map((end, at) => end(resultAt(at))));
  let successes = 0;
  let takingBack: Promise<void> | undefined;
  const takeBack = (): Promise<void> => (takingBack ??= parts.meter.takeBack(sessionId, counted));
  return {
    body: trimming && call.with({ ...call.args, tools: (call.args.tools as unknown[]).slice(0, sent) }),
    async onStatus(status) {
      if (status >= 300) await Promise.all([takeBack(), endAll(() => resultOfErrorStatus(status))]);
    },
    async mapMessage(message) {
      if (!isJsonObject(message) || 'method' in message || (message.id ?? call.id) !== call.id)
        return message;
      if (!isJsonObject(message.result)) {
        if (message.error) await Promise.all([takeBack(), endAll(() => 'failed')]);
        return message;
      }
      const verdict = await verdictOn(message.result, call, sent, parts.limits);
      successes = verdict.successes;
      await endAll(verdict.resultAt);
      return trimming
        ? { ...message, result: await withRefused(message.result, trimming, parts.limits) }
        : message;
    },
    async onEnd(outcome) {
      ended(successes);
      await endAll(() => (outcome === 'unsent' ? 'unsent' : 'unanswered'));
      if (outcome === 'unsent') await takeBack();
      await finish();
    },
  };
}

/** How many of the `sent` tools worked, and which, by Composio's account. */
async function verdictOn(
  result: JsonObject,
  call: Call,
  sent: number,
  limits: Limits,
): Promise<{ successes: number; resultAt(at: number): CallResult }> {
  const [first] = Array.isArray(result.content) ? result.content : [];
  const told = verdictSchema.safeParse(await jsonInBlock(first, limits)).data;
  const batch = isBatch(call) ? told?.data : undefined;
  const successes = batch?.success_count ?? (result.isError || told?.successful === false ? 0 : sent);
  function resultAt(at: number): CallResult {
    if (successes === sent || successes === 0) return successes > 0 ? 'succeeded' : 'failed';
    const item = batch?.results?.find(({ index }, position) => (index ?? position) === at);
    if (!item) return 'unanswered';
    return (item.response?.successful ?? !item.error) ? 'succeeded' : 'failed';
  }
  return { successes, resultAt };
}

/** A refusal has the form of Composio's own results, so that the agent reads it the same way. */
function refusedCall(id: unknown, refusal: TollgateError): JsonObject {
  return failure(id, envelope({}, refusal.message));
}

function refusedBatch(id: unknown, trimming: Trimming): JsonObject {
  return failure(id, completed({ data: { results: [], success_count: 0 } }, trimming));
}

/** Adds the refused tools to Composio's result, or, if that has a form that is not known, a note beside it. */
async function withRefused(result: JsonObject, trimming: Trimming, limits: Limits): Promise<JsonObject> {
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
