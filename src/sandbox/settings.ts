import { z } from 'zod';

/** `[sandbox]` in tollgate.toml. */
export const sandboxSchema = z.strictObject({});

export type SandboxSettings = z.output<typeof sandboxSchema>;
