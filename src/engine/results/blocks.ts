// Pictures, sounds and resources leave a result's JSON, and reach an agent as MCP's content blocks.

import { imageDimensionsFromData } from 'image-dimensions';
import { z } from 'zod';
import { isContainer, type JsonObject } from '../../base/json.ts';
import { keysOf } from '../../base/large-json/assembly.ts';
import { letOthersRun } from '../../base/large-json/turns.ts';
import { formatBytes } from '../../base/limits.ts';
import { scrubBytesInPieces } from '../../credentials/scrubber/in-pieces.ts';
import type { Scrubber } from '../../credentials/scrubber/scrubber.ts';
import { REDACTED } from '../../credentials/scrubber/values.ts';
import { MAX_BASE64_FOR_AGENTS, mediaTypeOf } from '../toolkit/file.ts';
import type { ToolData } from '../toolkit/tool.ts';

// A model's API refuses an image past 5 MB of base64 or 8,000 pixels, and then every later turn of that conversation.
const MAX_FILE_BYTES = 3.75 * 2 ** 20;
const MAX_PIXELS = 8000;
const PER_REPLY = { files: 10, bytes: 5 * 2 ** 20, links: 20 };
/** How much of a result is searched. What lies beyond is cut from an agent's view anyway. */
const SEARCHED = { values: 20_000, members: 500, depth: 12 };
/** No picture or sound is shorter. */
const MIN_BASE64 = 32;
const DATA_URL = /^data:(image|audio)\/[\w.+-]+;base64,/;
const FROM_CODE = 'Run the tool from code, as in the workbench, to get the file.';

const linkSchema = z.object({
  type: z.literal('resource_link'),
  uri: z.string().max(2000),
  name: z.string().max(300),
  title: z.string().max(300).optional(),
  description: z.string().max(1000).optional(),
  mimeType: z.string().max(100).optional(),
  size: z.number().optional(),
});

export type Block =
  | { type: 'image' | 'audio'; data: string; mimeType: string }
  | { type: 'resource'; resource: { uri: string; mimeType: string; blob: string } }
  | z.output<typeof linkSchema>;

/** The blocks of one call, and the room that is left in the reply that it shares with the rest of its batch. */
export interface CallBlocks {
  blocks: Block[];
  room: typeof PER_REPLY;
}

export function roomInReply({ takesLinks }: { takesLinks: boolean }): CallBlocks['room'] {
  return { ...PER_REPLY, ...(!takesLinks && { links: 0 }) };
}

/** `data` with a note in place of each file that went into `call`, or could not. Without `call`, small files stay. */
export async function withoutFiles(data: ToolData, scrubber: Scrubber, call?: CallBlocks): Promise<ToolData> {
  const files = new Map<string, JsonObject>();
  const links: JsonObject[] = [];
  mapTexts(data, (text, key, holder) => {
    if (key === 'type' && text === 'resource_link') links.push(holder);
    else if ((call || text.length > MAX_BASE64_FOR_AGENTS) && isFile(text, key, holder))
      files.set(text, holder);
    return text;
  });
  const notes = new Map<string, string>();
  for (const [text, holder] of files) {
    const note = call
      ? await attach(text.replace(DATA_URL, ''), holder, scrubber, call)
      : notShown('it is too large');
    notes.set(text, `[${note}]`);
    await letOthersRun();
  }
  if (call) attachLinks(links, call);
  return notes.size === 0 ? data : (mapTexts(data, (text) => notes.get(text) ?? text) as ToolData);
}

/** Apps put a file under any name, so it is known by its first bytes, or else by MCP's own shapes. */
function isFile(text: string, key: string, { type, mimeType, uri }: JsonObject): boolean {
  if (key === 'blob' && typeof uri === 'string') return text !== '';
  if (key === 'data' && mimeType !== undefined && (type === 'image' || type === 'audio')) return text !== '';
  if (text.length < MIN_BASE64) return false;
  // A small data URL is part of a document, which the agent may have to write back.
  return mediaTypeOf(text) !== undefined || (text.length > MAX_BASE64_FOR_AGENTS && DATA_URL.test(text));
}

/** Adds the file to the call's blocks if a model can take it. Returns what to tell the agent. */
async function attach(
  base64: string,
  holder: JsonObject,
  scrubber: Scrubber,
  { blocks, room }: CallBlocks,
): Promise<string> {
  const mediaType = mediaTypeOf(base64);
  const isOtherResource =
    typeof holder.blob === 'string' && !/^(image|audio)\//i.test(String(holder.mimeType));
  if (!mediaType && !isOtherResource)
    return notShown('its bytes are not PNG, JPEG, GIF, WebP, MP3, WAV, Ogg or FLAC');
  const tooLarge = notShown(`it is over ${MAX_FILE_BYTES / 2 ** 20} MB`);
  // Line breaks may make up a part of the text.
  if (base64.length > 2 * MAX_FILE_BYTES) return tooLarge;
  const bytes = Buffer.from(base64, 'base64');
  if (bytes.length > MAX_FILE_BYTES) return tooLarge;

  // Where a secret has been taken out already, the file is broken. Line breaks hide one until the file is decoded.
  const wasScrubbed = base64.includes(REDACTED) || (mediaType !== undefined && bytes.includes(REDACTED));
  if (wasScrubbed || !bytes.equals(await scrubBytesInPieces(scrubber, bytes)))
    return 'This file is not shown, since it holds a secret.';
  const isImage = mediaType?.startsWith('image/');
  if (isImage) {
    const { width = 0, height = 0 } = imageDimensionsFromData(bytes) ?? {};
    if (width * height === 0) return notShown('it is a damaged image');
    if (Math.max(width, height) > MAX_PIXELS) return notShown(`it is over ${MAX_PIXELS} pixels wide or high`);
  }
  if (room.files === 0 || room.bytes < bytes.length)
    return notShown(`one reply holds at most ${PER_REPLY.files} files and ${formatBytes(PER_REPLY.bytes)}`);

  room.files--;
  room.bytes -= bytes.length;
  const data = bytes.toString('base64');
  const mimeType = mediaType ?? String(holder.mimeType ?? 'application/octet-stream').slice(0, 100);
  blocks.push(
    mediaType
      ? { type: isImage ? 'image' : 'audio', data, mimeType }
      : { type: 'resource', resource: { uri: String(holder.uri).slice(0, 2000), mimeType, blob: data } },
  );
  return `Attached as this call's content block ${blocks.length}: ${mimeType}, ${formatBytes(bytes.length)}`;
}

/** A link stays in the JSON too, since not every client shows one to its model. */
function attachLinks(links: JsonObject[], { blocks, room }: CallBlocks): void {
  const valid = links.slice(0, room.links).flatMap((link) => linkSchema.safeParse(link).data ?? []);
  room.links -= valid.length;
  blocks.push(...valid);
}

function notShown(why: string): string {
  return `This file is not shown, since ${why}. ${FROM_CODE}`;
}

/** Changes the texts in the searched part of `data`. The parts with no change stay the same objects. */
function mapTexts(
  data: ToolData,
  change: (text: string, key: string, holder: JsonObject) => string,
): unknown {
  let left = SEARCHED.values;
  function mapped(holder: JsonObject, depth: number): JsonObject {
    const keys = Array.isArray(holder) ? undefined : keysOf(holder);
    const count = Math.min(Number((keys ?? holder).length), SEARCHED.members);
    let copy: JsonObject | undefined;
    for (let at = 0; at < count && left-- > 0; at++) {
      const key = keys?.[at] ?? (at as unknown as string);
      const value = holder[key];
      let changed = value;
      if (typeof value === 'string') changed = change(value, key, holder);
      else if (isContainer(value) && depth < SEARCHED.depth) changed = mapped(value, depth + 1);
      if (changed === value) continue;
      copy ??= (Array.isArray(holder) ? [...holder] : { ...holder }) as JsonObject;
      copy[key] = changed;
    }
    return copy ?? holder;
  }
  return mapped(data, 0);
}
