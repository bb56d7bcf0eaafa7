import type { z } from 'zod';
import { text } from '../builder/fields.ts';

/** The arguments that pick one element of the page. */
export function oneElement(): { target: z.ZodString; element: z.ZodOptional<z.ZodString> } {
  return {
    target: text(
      'The ref of an element in the last snapshot, such as "e12", or a selector that fits only one.',
    ),
    element: text('What the element is, in words, for a person who approves the call.').optional(),
  };
}

/** People leave the scheme out. Any but HTTP's would show the sandbox's own files, or run a script. */
export function address(description: string): z.ZodType<string, string> {
  return text(description)
    .trim()
    .transform((given) => (/^[a-z][a-z\d+.-]*:(?!\d)/i.test(given) ? given : `https://${given}`))
    .refine((url) => /^https?:$/.test(URL.parse(url)?.protocol ?? ''), 'must be an http or https address.');
}
