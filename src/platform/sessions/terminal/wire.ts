import { z } from 'zod';
import { commandSchema } from '../../environments/config.ts';

export const timeoutSeconds = z
  .number()
  .positive()
  .optional()
  .describe("The operator's limit for a run if omitted");

const cells = z.int().min(1).max(10_000);
const sizeSchema = z.strictObject({ columns: cells, rows: cells });

export const processRequestSchema = z.strictObject({
  command: commandSchema.default(['bash']),
  terminal: sizeSchema
    .extend({
      type: z
        .string()
        .regex(/^[\w.+-]{1,64}$/, 'must be a value of TERM, such as "xterm-256color".')
        .default('xterm-256color'),
    })
    .optional()
    .describe('Runs it on a terminal that is made in the sandbox. All its output is then stdout'),
  timeout_seconds: timeoutSeconds,
});

export const processInputSchema = z.strictObject({
  data: z.base64().optional().describe('For standard input'),
  end: z.boolean().optional().describe('Closes standard input, after `data`'),
  size: sizeSchema.optional().describe("The terminal's new size"),
});

export type ProcessRequest = z.input<typeof processRequestSchema>;
export type ProcessInput = z.output<typeof processInputSchema>;

export interface ProcessExit {
  exit_code: number;
  /** Why Tollgate stopped the process or killed a part of it. Null if it did neither. */
  error: { code: string; message: string } | null;
}

/** `data` is base64. */
export type ProcessEvent =
  | { type: 'started'; id: string }
  | { type: 'stdout' | 'stderr'; data: string }
  | ({ type: 'exited' } & ProcessExit);
