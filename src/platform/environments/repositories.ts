import { z } from 'zod';

/** One `[[repositories]]` table of environment.toml. */
export const repositorySchema = z.strictObject({
  url: z.url({ protocol: /^https?$/ }).describe('Where git clones it from'),
  ref: z.string().optional().describe('The branch, tag or commit to check out'),
});
