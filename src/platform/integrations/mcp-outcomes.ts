import { isJsonObject } from '../../base/json.ts';
import type { Forwarding } from '../../egress/mcp/inspector.ts';
import { type CallResult, type EndCall, resultOfErrorStatus } from '../../engine/calls/sent-call.ts';

/** Stores each call's outcome before the sandbox gets the answer that tells it. `id` is its JSON-RPC id, as JSON, if an answer can be matched to it. */
export function withOutcomes(
  decision: Forwarding,
  sent: { id: string | undefined; end: EndCall }[],
): Forwarding {
  const endAll = async (result: CallResult): Promise<void> =>
    void (await Promise.all(sent.map(({ end }) => end(result))));
  return {
    ...decision,
    onStatus: (status) => (status >= 300 ? endAll(resultOfErrorStatus(status)) : undefined),
    async mapMessage(message) {
      if (isJsonObject(message) && !('method' in message)) {
        const id = JSON.stringify(message.id);
        const call = sent.find((each) => each.id !== undefined && each.id === id);
        const hasWorked = isJsonObject(message.result) && message.result.isError !== true;
        await call?.end(hasWorked ? 'succeeded' : 'failed');
      }
      return decision.mapMessage ? decision.mapMessage(message) : message;
    },
    onEnd: (outcome) => endAll(outcome === 'unsent' ? 'unsent' : 'unanswered'),
  };
}
