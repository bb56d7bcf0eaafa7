import { z } from 'zod';
import type { TollgateError } from '../base/errors.ts';

export const engineErrorSchema = z
  .object({ error: z.object({ message: z.string(), code: z.int(), slug: z.string(), status: z.int() }) })
  .meta({ id: 'EngineError' });

export function isEnginePath(path: string): boolean {
  return path.startsWith('/api/') || path.startsWith('/tool_router/');
}

/** An error in Composio's shape, whose `code` is a number. Our own code goes in `slug`. */
export function engineErrorBody({ message, code, status }: TollgateError): z.infer<typeof engineErrorSchema> {
  return { error: { message, code: 10_000 + status, slug: code, status } };
}
