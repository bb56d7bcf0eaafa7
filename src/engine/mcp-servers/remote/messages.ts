import type { CallToolResult } from '@modelcontextprotocol/client';
import { isJsonObject, type JsonObject, readJson } from '../../../base/json.ts';
import { asObject, asText } from '../../openapi/json.ts';

const CHECKED_BLOCKS = 100;
const CHECKED_CHARS = 1000;

export type Contents = Pick<CallToolResult, 'content' | 'structuredContent'>;

/** The JSON-RPC messages of a reply's body or of an event. Tollgate has no use for any notification but progress. */
export function messagesIn(data: unknown): JsonObject[] {
  return [data]
    .flat()
    .filter(isJsonObject)
    .filter(({ id, method }) => id !== undefined || method === 'notifications/progress');
}

export function isAnswer(message: JsonObject): boolean {
  return 'result' in message || 'error' in message;
}

/**
 * The MCP client would round a result's long numbers, and parse and check a large result all at once. So a tool's
 * result is set aside in `call`, and the client gets this short copy.
 */
export function shortened(
  message: JsonObject,
  call: { hasCalled: boolean; contents: Contents | undefined },
): JsonObject {
  if (message.method === 'notifications/progress') {
    const { progressToken, progress, total, message: text } = asObject(message.params);
    const said = asText(text).slice(0, CHECKED_CHARS) || undefined;
    const params = {
      progressToken,
      progress: Number(progress),
      total: Number(total) || undefined,
      message: said,
    };
    return { ...message, params };
  }
  const { content = [], structuredContent, ...rest } = asObject(message.result);
  if (!call.hasCalled || !isJsonObject(message.result) || !Array.isArray(content)) return message;
  call.contents = { content: content.filter(isJsonObject), structuredContent } as Contents;
  const short = JSON.stringify(content.slice(0, CHECKED_BLOCKS), (_key, value) =>
    typeof value === 'string' && value.length > CHECKED_CHARS ? '' : value,
  );
  return { ...message, result: { ...rest, content: readJson(short) } };
}
