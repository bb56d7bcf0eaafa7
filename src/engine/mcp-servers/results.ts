import type { CallToolResult } from '@modelcontextprotocol/client';
import { TollgateError } from '../../base/errors.ts';
import { isJsonObject } from '../../base/json.ts';
import { asList, asObject, asText } from '../openapi/json.ts';
import type { JsonSchema } from '../toolkit/schema.ts';
import type { ToolData } from '../toolkit/tool.ts';

const ERROR_TEXT_LENGTH = 2000;
const MAX_BASE64_FOR_AGENTS = 16_000;

/** The result of a tool that has no output schema of its own. */
export const PLAIN_RESULT: JsonSchema = {
  type: 'object',
  properties: {
    text: { type: 'string' },
    attachments: {
      type: 'array',
      description: "Images, audio and resources, as MCP's content blocks.",
      items: { type: 'object' },
    },
  },
};

/** The structured result if there is one, and else the text, which servers fill with a copy of the structured result. */
export function resultOf(
  serverName: string,
  { content, structuredContent, isError }: CallToolResult,
): ToolData {
  const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  if (isError) {
    const said = text || JSON.stringify(structuredContent ?? 'no reason given');
    throw new TollgateError(
      'app_error',
      `${serverName} reported a failure: ${said.slice(0, ERROR_TEXT_LENGTH)}`,
    );
  }
  const attachments = content.filter(({ type }) => type !== 'text');
  return { ...(attachments.length > 0 && { attachments }), ...asData(structuredContent ?? text) };
}

function asData(value: unknown): ToolData {
  if (isJsonObject(value)) return value;
  if (Array.isArray(value)) return { items: value };
  return typeof value === 'string' ? { text: value } : { value };
}

export function withoutLargeAttachments(data: ToolData): ToolData {
  const isLarge = (block: unknown): boolean => {
    const { data: inline, resource } = asObject(block);
    return asText(inline ?? asObject(resource).blob).length > MAX_BASE64_FOR_AGENTS;
  };
  const attachments = asList(data.attachments);
  if (!attachments.some(isLarge)) return data;
  const note = 'The content is too large to show. Run the tool from code to get it.';
  return {
    ...data,
    attachments: attachments.map((block) => (isLarge(block) ? { type: asObject(block).type, note } : block)),
  };
}
