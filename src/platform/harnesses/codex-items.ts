import { z } from 'zod';
import { contentParts, partsAsText } from './reading.ts';

/** Codex reports a result of over a megabyte as one text of JSON, with the base64 of its pictures. */
const INLINE_FILE = /("(?:data|blob)":")[A-Za-z\d+/]{1000}[^"]*/g;

const call = z.object({ id: z.string().max(200), status: z.string().default('completed') });

const toolItemSchema = z.discriminatedUnion('type', [
  call.extend({ type: z.literal('command_execution'), command: z.string(), aggregated_output: z.string() }),
  call.extend({
    type: z.literal('file_change'),
    changes: z.array(z.object({ path: z.string(), kind: z.string() })),
  }),
  call.extend({
    type: z.literal('mcp_tool_call'),
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown(),
    result: z.object({ content: contentParts }).nullish(),
    error: z.object({ message: z.string() }).nullish(),
  }),
  call.extend({ type: z.literal('web_search'), query: z.string() }),
  call.extend({ type: z.literal('collab_tool_call'), tool: z.string(), prompt: z.string().nullish() }),
]);

/** What Codex reports that it says and does. */
export const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({ type: z.literal('error'), message: z.string() }),
  ...toolItemSchema.options,
]);

interface ToolCall {
  name: string;
  input: unknown;
  content: string;
  is_error: boolean;
}

/** Under the name that the tool has in permission rules and in every harness's transcript. */
export function toolCallOf(item: z.output<typeof toolItemSchema>): ToolCall {
  const described = (name: string, input: unknown, content = ''): ToolCall => ({
    name,
    input,
    content,
    is_error: item.status !== 'completed',
  });
  switch (item.type) {
    case 'command_execution':
      return described('Bash', { command: scriptOf(item.command) }, item.aggregated_output.trimEnd());
    case 'file_change':
      return described(
        'Edit',
        { file_path: item.changes[0]?.path, changes: item.changes },
        item.changes.map(({ kind, path }) => `${kind} ${path}`).join('\n'),
      );
    case 'mcp_tool_call':
      return described(
        `mcp__${item.server}__${item.tool}`,
        item.arguments,
        item.error?.message ?? partsAsText(item.result?.content ?? []).replace(INLINE_FILE, '$1[file]'),
      );
    case 'web_search':
      return described('WebSearch', { query: item.query });
    case 'collab_tool_call':
      return described('Agent', { action: item.tool, prompt: item.prompt });
  }
}

/** Codex reports `/bin/bash -lc SCRIPT`, with the script quoted as one word of the shell. */
function scriptOf(command: string): string {
  const [, word] = /^\S+sh -l?c (.*)$/s.exec(command) ?? [];
  if (word === undefined) return command;
  return word.replace(
    /'([^']*)'?|"([^"\\]*(?:\\.[^"\\]*)*)"?/gs,
    (_, single?: string, double = '') => single ?? double.replace(/\\(["$`\\])/g, '$1'),
  );
}
