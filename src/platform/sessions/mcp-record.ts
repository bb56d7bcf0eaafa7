import { TollgateError } from '../../base/errors.ts';
import { isJsonObject, type JsonObject } from '../../base/json.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import type { Forwarding, McpInspector } from '../../egress/mcp/inspector.ts';
import { field, toolCalledBy } from '../../egress/mcp/messages.ts';
import type { Attempt, Origin } from '../../engine/calls/record.ts';
import {
  type CallResult,
  type EndCall,
  resultOfErrorStatus,
  startCall,
} from '../../engine/calls/sent-call.ts';

type McpRecordParts = Parts<'callRecord' | 'limits' | 'log'>;

/** One tools/call of a request. `id` is its JSON-RPC id, as JSON. */
type McpAttempt = Attempt & { id: string | undefined };

/** Puts the calls that the permission `rules` refuse on record. */
export function recordingRefusals(
  { callRecord, limits, log }: McpRecordParts,
  origin: Origin,
  server: string,
  rules: McpInspector,
): McpInspector {
  return async (body) => {
    try {
      return await rules(body);
    } catch (error) {
      const refusal = explain(error, log);
      const attempts = attemptsIn(body, server).slice(0, limits.batch_tools);
      await Promise.all(attempts.map((attempt) => callRecord.refuseAttempt(origin, attempt, refusal)));
      throw refusal;
    }
  };
}

/** For an environment's own MCP server: each call that `rules` allow is on record before the proxy sends it. */
export function recordingCalls(
  { callRecord, limits }: McpRecordParts,
  origin: Origin,
  server: string,
  rules: McpInspector,
): McpInspector {
  return async (body) => {
    const decision = await rules(body);
    const attempts = attemptsIn(body, server);
    if ('answer' in decision || attempts.length === 0) return decision;
    if (attempts.length > limits.batch_tools) {
      throw new TollgateError(
        'mcp_tool_denied',
        `One request may call at most ${limits.batch_tools} tools (limits.batch_tools). None ran.`,
      );
    }
    const calls = await Promise.all(attempts.map((attempt) => callRecord.describe(origin, attempt)));
    await callRecord.admit(calls);
    const sent = calls.map((call, at) => ({ id: attempts[at]?.id, end: startCall(callRecord, call) }));
    return withOutcomes(decision, sent);
  };
}

/** Each outcome is stored before the sandbox gets the answer that tells it. */
function withOutcomes(decision: Forwarding, sent: { id: string | undefined; end: EndCall }[]): Forwarding {
  const endAll = async (result: CallResult): Promise<void> =>
    void (await Promise.all(sent.map(({ end }) => end(result))));
  return {
    ...decision,
    onStatus: (status) => (status >= 300 ? endAll(resultOfErrorStatus(status)) : undefined),
    async mapMessage(message) {
      if (isJsonObject(message) && !('method' in message)) {
        const id = JSON.stringify(message.id);
        const [call, twin] = sent.filter((each) => each.id === id);
        const hasWorked = isJsonObject(message.result) && message.result.isError !== true;
        if (!twin) await call?.end(hasWorked ? 'succeeded' : 'failed');
      }
      return decision.mapMessage ? decision.mapMessage(message) : message;
    },
    onEnd: (outcome) => endAll(outcome === 'unsent' ? 'unsent' : 'unanswered'),
  };
}

/** The proxy does not know which of a server's tools only read. A call is named as permission rules name it. */
function attemptsIn(body: unknown, server: string): McpAttempt[] {
  return [body]
    .flat()
    .filter(isJsonObject)
    .flatMap((message) =>
      toolCalledBy(message).map((name) => ({
        id: JSON.stringify(message.id),
        tool: `mcp__${server}__${name}`,
        toolkit: server,
        isWrite: true,
        arguments: field(field(message, 'params') as JsonObject, 'arguments'),
      })),
    );
}
