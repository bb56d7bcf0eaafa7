import { TollgateError } from '../../base/errors.ts';
import { isJsonObject, type JsonObject } from '../../base/json.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import type { McpInspector } from '../../egress/mcp/inspector.ts';
import { field, toolCalledBy } from '../../egress/mcp/messages.ts';
import type { Attempt, Origin } from '../../engine/calls/record.ts';
import { admitAll } from '../../engine/calls/sent-call.ts';
import { withOutcomes } from '../integrations/mcp-outcomes.ts';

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
  parts: McpRecordParts,
  origin: Origin,
  server: string,
  rules: McpInspector,
): McpInspector {
  const { batch_tools } = parts.limits;
  const check = recordingRefusals(parts, origin, server, (body) => {
    if (attemptsIn(body, server).length <= batch_tools) return rules(body);
    throw new TollgateError(
      'mcp_tool_denied',
      `One request may call at most ${batch_tools} tools (limits.batch_tools). None ran.`,
    );
  });
  return async (body) => {
    const decision = await check(body);
    const attempts = attemptsIn(body, server);
    if ('answer' in decision || attempts.length === 0) return decision;
    const enders = await admitAll(parts, origin, attempts);
    return withOutcomes(
      decision,
      enders.map((end, at) => ({ id: unlessShared(attempts[at]?.id, body), end })),
    );
  };
}

/** An answer to an id that two messages share could be that of either, so it says nothing of the call. */
function unlessShared(id: string | undefined, body: unknown): string | undefined {
  const messages = [body].flat().filter(isJsonObject);
  return messages.filter((message) => JSON.stringify(message.id) === id).length === 1 ? id : undefined;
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
