import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { parseJson } from '../../base/documents.ts';
import { TollgateError } from '../../base/errors.ts';
import { type Limits, wholeBody } from '../../base/limits.ts';
import { validate } from '../../base/validation.ts';

const jsonSchema = z.strictObject({ markdown: z.string() });

/** A posted skill: the body itself, or the `markdown` of a JSON body. */
export async function markdownIn(request: Request, limits: Limits): Promise<string> {
  const bytes = await wholeBody(request, 'The skill', limits, 'skill_bytes');
  const isJson = /^application\/json\b/i.test(request.headers.get('content-type') ?? '');
  const markdown = isJson ? validate(jsonSchema, parseJson(bytes, limits)).markdown : bytes.toString();
  if (!isUtf8(bytes) || markdown.includes('\0')) {
    throw new TollgateError(
      'invalid_skill',
      'The skill is not UTF-8 text. Save it again with UTF-8 as its encoding.',
    );
  }
  if (!/[\r\n]/.test(markdown)) {
    throw new TollgateError(
      'invalid_skill',
      'The skill is empty or all on one line. With curl, send a file by --data-binary, since -d drops line breaks, ' +
        'and send JSON as application/json.',
    );
  }
  return markdown;
}
