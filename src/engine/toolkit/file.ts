import { z } from 'zod';
import { isJsonObject } from '../../base/json.ts';
import type { ToolData } from './tool.ts';

/** An agent can pass a small file on to another tool. A larger one would be cut, and so be of no use. */
export const MAX_BASE64_FOR_AGENTS = 16_000;

/** The pictures and sounds that models take, by their first bytes in hexadecimal. */
const SIGNATURES = Object.entries({
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
  'audio/wav': /^52494646.{8}57415645/,
  'audio/mpeg': /^(4944330[234]00|ff[ef][23ab][1-9a-e])/,
  'audio/ogg': /^4f67675300/,
  'audio/flac': /^664c6143[08]0/,
});
/** How those begin in base64. It spares nearly every text the decoding. */
const MAY_BE_MEDIA = /^(iVBO|[/_]9j|R0lG|UklG|SUQz|[/_][/_+-]|T2dn|Zkxh)[\w+/-]{12}/;
/** An id or a cursor can begin as an MP3 does, by chance. */
const MIN_MP3_BASE64 = 500;

/** A file that is passed inline, such as an attachment. It parses to a `File`. An `s3key` is made inline before. */
export const fileArgument = z
  .strictObject({
    name: z
      .string()
      .min(1)
      .max(255)
      .refine((name) => !/\p{Cc}/u.test(name), 'must be one line of text.'),
    mimetype: z
      .string()
      .regex(/^[\w.+-]+\/[\w.+-]+(; ?[\w-]+=[\w.-]+)*$/, 'must be a media type such as "application/pdf".')
      .optional(),
    content: z.string().describe('Text, or base64 if encoding says so.'),
    encoding: z.enum(['text', 'base64']).default('text'),
  })
  .refine(({ content, encoding }) => encoding === 'text' || /^[\w+/\s-]*(?:==?\s*)?$/.test(content), {
    path: ['content'],
    error: 'is not base64. Encode it, or leave out "encoding".',
  })
  .transform(({ name, mimetype, content, encoding }) => {
    const type = mimetype ?? (encoding === 'text' ? 'text/plain' : 'application/octet-stream');
    return new File([Buffer.from(content, encoding === 'text' ? 'utf8' : 'base64')], name, { type });
  });

/** Undefined unless the text is the base64 of a picture or a sound that models take. */
export function mediaTypeOf(text: string): string | undefined {
  if (!MAY_BE_MEDIA.test(text) || /[^\w+/=\r\n-]/.test(text.slice(0, 1000))) return undefined;
  const start = Buffer.from(text.slice(0, 16), 'base64').toString('hex');
  const [type] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  return /^ff[ef]/.test(start) && text.length < MIN_MP3_BASE64 ? undefined : type;
}

/** The agent's view of a result that may be a file, or have one as its `file`. Media stays, to become a content block. */
export function withoutLargeFile(data: ToolData): ToolData {
  if (isJsonObject(data.file)) return { ...data, file: withoutLargeFile(data.file) };
  const { content, ...rest } = data;
  if (rest.encoding !== 'base64' || typeof content !== 'string') return data;
  if (content.length <= MAX_BASE64_FOR_AGENTS || mediaTypeOf(content)) return data;
  return { ...rest, note: 'The content is too large to show. Run the tool from code to get it.' };
}
