import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { TollgateError } from '../../base/errors.ts';
import { fit } from '../../base/fit.ts';
import { isJsonObject, jsonIn } from '../../base/json.ts';
import { slicesOfText } from '../../base/large-json/pieces.ts';
import { letOthersRun } from '../../base/large-json/turns.ts';
import { writeInPieces } from '../../base/large-json/write.ts';
import { asObject, asText } from '../openapi/json.ts';
import type { JsonSchema } from '../toolkit/schema.ts';
import type { ToolData } from '../toolkit/tool.ts';

const ERROR_PART_LENGTH = 2000;
/** A longer text is compared in pieces, without being parsed. */
const MAX_PARSED_CHARS = 500_000;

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

/** The structured result, with the text and the other blocks beside its own fields. */
export async function resultOf(
  serverName: string,
  { content, structuredContent, isError }: CallToolResult,
): Promise<ToolData> {
  const structured = structuredContent ?? undefined;
  const texts = content.flatMap((block) => (block.type === 'text' ? asText(block.text) : []));
  const text = (structured === undefined ? texts : await withoutCopies(texts, structured)).join('\n');
  const attachments = content.filter(({ type }) => type !== 'text');
  if (isError) {
    const readable = attachments.filter(
      (block) => !('data' in block || asObject(asObject(block).resource).blob),
    );
    const said = [
      text.slice(0, ERROR_PART_LENGTH),
      ...[structured, readable.length > 0 ? readable : undefined].map((part) =>
        part === undefined ? '' : JSON.stringify(fit(part, ERROR_PART_LENGTH)),
      ),
    ];
    const reason = said.filter(Boolean).join('\n') || 'no reason given';
    throw new TollgateError('app_error', `${serverName} reported a failure: ${reason}`);
  }
  const own = structured === undefined ? {} : asData(structured);
  const added = {
    ...(attachments.length > 0 && { [freeName('attachments', own)]: attachments }),
    ...((text || structured === undefined) && { [freeName('text', own)]: text }),
  };
  return Object.keys(added).length > 0 ? { ...added, ...own } : own;
}

function asData(value: unknown): ToolData {
  if (isJsonObject(value)) return value;
  if (Array.isArray(value)) return { items: value };
  return typeof value === 'string' ? { text: value } : { value };
}

function freeName(name: string, own: ToolData): string {
  return Object.hasOwn(own, name) ? freeName(`mcp_${name}`, own) : name;
}

/** MCP asks a server to repeat its structured result as text. */
async function withoutCopies(texts: string[], structured: unknown): Promise<string[]> {
  // Python's servers wrap a value that is no object as `{result}`, and give the bare value as text, a block for each item.
  const { result } = asObject(structured);
  const isWrapped = result !== undefined && Object.keys(asObject(structured)).length === 1;
  const items = isWrapped && Array.isArray(result) && result.length === texts.length ? result : [];
  const kept: string[] = [];
  for (const [at, text] of texts.entries()) {
    if (at > 0) await letOthersRun();
    const originals = [structured, ...(isWrapped ? [result] : []), ...items.slice(at, at + 1)];
    if (!(await isCopy(text, originals))) kept.push(text);
  }
  return kept;
}

async function isCopy(text: string, originals: unknown[]): Promise<boolean> {
  if (originals.includes(text)) return true;
  if (text.length <= MAX_PARSED_CHARS) {
    const parsed = jsonIn(text);
    return originals.some((original) => isDeepStrictEqual(parsed, original));
  }
  const digest = await digestWithoutSpaces(slicesOfText(text));
  for (const original of originals)
    if (digest === (await digestWithoutSpaces(writeInPieces(original)))) return true;
  return false;
}

async function digestWithoutSpaces(pieces: Iterable<string> | AsyncIterable<string>): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of pieces) {
    hash.update(piece.replace(/\s+/g, ''));
    await letOthersRun();
  }
  return hash.digest('hex');
}
