import { z } from 'zod';

/** The `[log]` table of tollgate.toml. */
export const logSchema = z
  .strictObject({
    level: z
      .enum(['debug', 'info', 'warn', 'error'])
      .default('info')
      .describe('The least that is written. Requests and tool calls are at info'),
    format: z
      .enum(['auto', 'json', 'text'])
      .default('auto')
      .describe('With auto, text in a terminal and JSON lines elsewhere'),
  })
  .describe("The server's log, on standard error");

export type LogSettings = z.output<typeof logSchema>;
