import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { pathSegments } from '../../engine/toolkit/path.ts';

type Encoding = 'utf-8' | 'base64';

interface GivenFile {
  path: string;
  content: string;
  encoding?: Encoding | undefined;
}

/** A plain word, such as "test", can be valid base64 by chance. Up to this length that is likely. */
const WORD_LENGTH = 15;
/** Encoders that wrap their lines do so at 60, 64 or 76. */
const WRAPPED_LINE_LENGTH = 60;
const BINARY_NAME =
  /\.(png|jpe?g|gif|webp|avif|ico|bmp|pdf|zip|t?gz|jar|wasm|woff2?|[ot]tf|mp[34]|wav|docx|xlsx|pptx)$/i;

export const fileContent = {
  path: pathSegments.describe('Such as "docs/guide.md".'),
  content: z
    .string()
    .refine(
      (value) => value.isWellFormed(),
      'must be valid Unicode. Send other bytes with encoding "base64".',
    )
    .describe("The file's whole new content."),
  encoding: z
    .enum(['utf-8', 'base64'])
    .optional()
    .describe('How content is written. Default: utf-8, unless content is clearly base64.'),
};

/** Refuses content that cannot be decoded, or that could mean two different files. */
export function checkContent(file: GivenFile, context: z.RefinementCtx): void {
  if (file.encoding === 'base64' && !z.base64().safeParse(file.content.replace(/\s/g, '')).success) {
    const message = 'must be valid base64. For plain text, leave encoding out.';
    context.addIssue({ code: 'custom', path: ['content'], message });
  } else if (!encodingOf(file)) {
    const message =
      'is needed, because content could be plain text or base64. ' +
      'Set it to "utf-8" to store content as it is, or to "base64" to decode it.';
    context.addIssue({ code: 'custom', path: ['encoding'], message });
  }
}

export function toBase64(file: GivenFile): string {
  return Buffer.from(file.content, encodingOf(file)).toString('base64');
}

/** Tells the caller, in the result, which files were taken for base64 and decoded. */
export function decodingNote(files: GivenFile[]): { note?: string } {
  const decoded = files.filter((file) => !file.encoding && encodingOf(file) === 'base64');
  if (decoded.length === 0) return {};
  const paths = decoded.map(({ path }) => path).join(', ');
  return {
    note: `The content of ${paths} was decoded from base64. To store it as given, set encoding to "utf-8".`,
  };
}

/** Code written for Composio sends text or base64 without saying which. Undefined if it could be either. */
function encodingOf({ path, content, encoding }: GivenFile): Encoding | undefined {
  if (encoding) return encoding;
  const lines = content.trimEnd().split(/\r?\n/);
  if (lines.slice(0, -1).some((line) => line.length < WRAPPED_LINE_LENGTH)) return 'utf-8';
  const joined = lines.join('');
  const bytes = Buffer.from(joined, 'base64');
  if (joined === '' || bytes.toString('base64') !== joined) return 'utf-8';

  const isReadable = isUtf8(bytes) && !/[^\P{Cc}\t\r\n]/u.test(bytes.toString());
  if (joined.length <= WORD_LENGTH && !joined.endsWith('=')) return isReadable ? undefined : 'utf-8';
  if (/\.(b64|base64)$/i.test(path)) return undefined;
  return isReadable || BINARY_NAME.test(path) ? 'base64' : undefined;
}
