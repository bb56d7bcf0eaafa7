import { z } from 'zod';

export const pageSchema = z.looseObject({
  id: z.string(),
  url: z.string().optional(),
  parent: z.looseObject({ type: z.string() }).optional(),
  properties: z
    .record(z.string(), z.looseObject({ type: z.string() }))
    .optional()
    .describe('By name.'),
});

export const blockSchema = z.looseObject({
  id: z.string(),
  type: z.string().optional().describe('Also the name of the field that holds its content.'),
  has_children: z.boolean().optional(),
});

export function listOf(item: z.ZodType): z.ZodObject {
  return z.looseObject({
    results: z.array(item),
    has_more: z.boolean().optional(),
    next_cursor: z.string().nullish().describe('Null on the last page.'),
  });
}
