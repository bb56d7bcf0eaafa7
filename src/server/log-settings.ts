import { z } from 'zod';

/** The `[log]` table of tollgate.toml. */
export const logSchema = z.strictObject({
  level: z.enum(['debug', 'info', 'warn', 'error']).default('info'),
  format: z.enum(['auto', 'json', 'text']).default('auto'),
});

export type LogSettings = z.output<typeof logSchema>;
