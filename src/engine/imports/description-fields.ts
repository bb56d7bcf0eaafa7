import { z } from 'zod';

/** A bare host name means HTTPS. */
const originSchema = z
  .string()
  .trim()
  .max(300)
  .transform((text) => (text.includes('://') ? text : `https://${text}`))
  .refine(
    (text) => /^https?:\/\/[^\s@/\\?#*{}]+\/?$/i.test(text) && URL.canParse(text),
    'must be an origin such as https://upload.example.com, with no path and no wildcard.',
  )
  .transform((text) => new URL(text).origin);

/** The fields of an import that are for a description or a schema in files. They serve in a body and in a query. */
export const descriptionFields = {
  other_origins: z
    .union([z.array(z.string()), z.string()])
    .transform((given) => [given].flat().flatMap((text) => text.split(/[\s,]+/).filter(Boolean)))
    .pipe(z.array(originSchema).max(50))
    .transform((origins) => [...new Set(origins)].sort())
    .optional()
    .describe(
      "Further origins that get the API's credential, for operations with servers of their own. A list, or text with commas",
    ),
  entry: z
    .string()
    .trim()
    .min(1)
    .max(1000)
    .optional()
    .describe(
      "The path of the description's root file in an archive that has several, or of a GraphQL schema's file or folder",
    ),
};
