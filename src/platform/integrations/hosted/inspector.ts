import { TollgateError } from '../../../base/errors.ts';
import { isJsonObject } from '../../../base/json.ts';
import { explain } from '../../../base/log.ts';
import type { Parts } from '../../../base/parts.ts';
import type { McpInspector } from '../../../egress/mcp/inspector.ts';
import type { EgressRequest } from '../../../egress/request.ts';
import type { Admission } from '../../../engine/execution/meter.ts';
import { recordVisit } from '../../audit/visits.ts';
import { appToolsIn, type Call, callIn, isBatch, pagesAskedFor } from './calls.ts';
import { refusedBatch, refusedCall, successesIn, withRefused } from './results.ts';

export type InspectorParts = Parts<'audit' | 'limits' | 'log' | 'meter' | 'metrics'>;

interface Metered {
  sessionId: string;
  mcpUrl: URL;
  /** The session's permission rules, which come first. */
  rules: McpInspector | undefined;
}

/** For a request that carries the operator's key to Composio, which knows nothing of a session's count or its cap. */
export function hostedInspector(
  parts: InspectorParts,
  request: EgressRequest,
  metered: Metered,
): McpInspector {
  const { sessionId, mcpUrl, rules } = metered;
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
    return call ? meter(parts, sessionId, call) : decision;
  };
}

async function meter(
  parts: InspectorParts,
  sessionId: string,
  call: Call,
): Promise<Awaited<ReturnType<McpInspector>>> {
  let slugs: string[] = [];
  let admission: Admission;
  try {
    slugs = appToolsIn(call, parts.limits);
    if (slugs.length === 0) return {};
    admission = await parts.meter.admit(sessionId, slugs);
  } catch (error) {
    admission = { admitted: 0, refusal: explain(error, parts.log), finish: async () => {} };
  }

  const { admitted: sent, refusal, finish } = admission;
  const trimming = refusal && { slugs, sent, refusal };
  if (refusal) parts.metrics.toolRefusals.inc({ code: refusal.code }, Math.max(slugs.length - sent, 1));
  if (trimming && sent === 0) {
    await finish();
    const hasItems = isBatch(call) && slugs.length > 0;
    return { answer: hasItems ? refusedBatch(call.id, trimming) : refusedCall(call.id, refusal) };
  }

  try {
    for (const url of pagesAskedFor(call, slugs.slice(0, sent)))
      recordVisit(parts.audit, sessionId, { method: 'GET', url });
  } catch (error) {
    await parts.meter.takeBack(sessionId, slugs.slice(0, sent));
    await finish();
    return { answer: refusedCall(call.id, explain(error, parts.log)) };
  }
  // A slug here is whatever the agent wrote.
  const ended = parts.metrics.startToolCalls('hosted', sent);
  let successes = 0;
  let takingBack: Promise<void> | undefined;
  const takeBack = (): Promise<void> =>
    (takingBack ??= parts.meter.takeBack(sessionId, slugs.slice(0, sent)));
  return {
    body: trimming && call.with({ ...call.args, tools: (call.args.tools as unknown[]).slice(0, sent) }),
    onStatus: (status) => (status >= 300 ? takeBack() : undefined),
    async mapMessage(message) {
      if (!isJsonObject(message) || 'method' in message || (message.id ?? call.id) !== call.id)
        return message;
      if (!isJsonObject(message.result)) {
        if (message.error) await takeBack();
        return message;
      }
      successes = await successesIn(message.result, call, sent, parts.limits);
      return trimming
        ? { ...message, result: await withRefused(message.result, trimming, parts.limits) }
        : message;
    },
    async onEnd(outcome) {
      ended(successes);
      if (outcome === 'unsent') await takeBack();
      await finish();
    },
  };
}
