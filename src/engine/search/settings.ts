import { z } from 'zod';

/** The `[search]` table of tollgate.toml. */
export const searchSchema = z.strictObject({});

export type SearchSettings = z.output<typeof searchSchema>;
