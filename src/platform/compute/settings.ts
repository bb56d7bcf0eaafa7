import { z } from 'zod';

/** The `[compute]` table of tollgate.toml. */
export const computeSchema = z.strictObject({});

export type ComputeSettings = z.output<typeof computeSchema>;
