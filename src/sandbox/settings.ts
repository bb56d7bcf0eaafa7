import { z } from 'zod';
import { FEATURES } from './bubblewrap/seccomp.ts';
import { kubernetesSchema } from './kubernetes/settings.ts';

/** `[sandbox]` in tollgate.toml. */
export const sandboxSchema = z
  .strictObject({
    driver: z
      .enum(['bubblewrap', 'kubernetes'])
      .default('bubblewrap')
      .describe('On this machine, or as pods of the cluster that the server runs in'),
    etc: z
      .array(z.string().regex(/^\/etc\/[^/]/, 'must be a path under /etc, such as "/etc/php".'))
      .default([])
      .describe(
        'Files and folders of this machine that every sandbox may read, though they were changed or added here',
      ),
    seccomp: z
      .boolean()
      .default(true)
      .describe("Whether a filter keeps bubblewrap's sandboxes from risky system calls"),
    seccomp_allow: z
      .array(z.enum(FEATURES))
      .default([])
      .describe('What that filter lets through all the same'),
    kubernetes: kubernetesSchema.prefault({}).describe('For the kubernetes driver'),
  })
  .describe('Where sandboxes run.');

export type SandboxSettings = z.output<typeof sandboxSchema>;
