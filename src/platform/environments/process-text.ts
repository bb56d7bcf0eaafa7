import { z } from 'zod';

/** Text that goes to a process as an argument or a variable, within what Linux takes for one. */
export const processText = z
  .string()
  .max(32_000)
  .refine((text) => !text.includes('\0'), 'must not hold a NUL character.');

export const variableValue = z.union([processText, z.number(), z.boolean()], { error: 'must be text.' });
