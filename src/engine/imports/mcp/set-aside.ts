// The MCP client would round a result's long numbers, and parse and check a large result all at once. So a tool's
// result is read here and set aside, and the client gets a short copy.

import type { CallToolResult } from '@modelcontextprotocol/client';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { isJsonObject, readJson } from '../../../base/json.ts';
import { asObject } from '../../openapi/json.ts';
import type { App } from '../../toolkit/app.ts';

const CHECKED_BLOCKS = 100;
const CHECKED_CHARS = 1000;

export type Contents = Pick<CallToolResult, 'content' | 'structuredContent'>;

/** The text of a reply to a tool's call, for the client. `body` is its JSON or its event stream. */
export async function withResultSetAside(
  body: unknown,
  parse: App['jsonIn'],
  setAside: (contents: Contents) => void,
): Promise<string> {
  function shortened(message: unknown): unknown {
    if (Array.isArray(message)) return message.map(shortened);
    if (!isJsonObject(message)) return message;
    const { content = [], structuredContent, ...rest } = asObject(message.result);
    if (!isJsonObject(message.result) || !Array.isArray(content)) return message;
    setAside({ content: content.filter(isJsonObject), structuredContent } as Contents);
    const short = JSON.stringify(content.slice(0, CHECKED_BLOCKS), (_key, part) =>
      typeof part === 'string' && part.length > CHECKED_CHARS ? '' : part,
    );
    return { ...message, result: { ...rest, content: readJson(short) } };
  }
  if (typeof body !== 'string') return JSON.stringify(shortened(body));

  const events: EventSourceMessage[] = [];
  let text = '';
  createParser({
    onEvent: (event) => events.push(event),
    onRetry(ms) {
      text = `retry: ${ms}\n\n`;
    },
  }).feed(body);
  for (const { id, event, data } of events) {
    const message = await parse(data);
    const fields = { id, event, data: message === undefined ? '' : JSON.stringify(shortened(message)) };
    for (const [name, value] of Object.entries(fields))
      if (value !== undefined) text += `${name}: ${value}\n`;
    text += '\n';
  }
  return text;
}
