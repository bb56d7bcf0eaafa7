import { z } from 'zod';

// Fields that many parts of the API share.

export const timestamp = z.iso.datetime();

export const displayName = z
  .string()
  .trim()
  .min(1)
  .max(100)
  .regex(/^\P{Cc}*$/u, 'must be one line of text.');

export const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable, not its value.');

export const deletedSchema = z.object({ id: z.string(), deleted: z.boolean() }).meta({ id: 'Deleted' });

export const webUrl = z
  .string()
  .refine(
    (text) => /^https?:\/\/[^@?#]+$/.test(text) && URL.canParse(text),
    'must be a URL such as "https://example.com/api", with no password or query.',
  );

/** Where a browser is sent afterwards. An app on a phone has a scheme of its own. */
export const callbackUrl = z
  .string()
  .max(2000)
  .refine(
    (text) => !/^(javascript|data|blob|file|vbscript):$/.test(URL.parse(text)?.protocol ?? 'data:'),
    'must be a URL such as "https://example.com/connected".',
  );
