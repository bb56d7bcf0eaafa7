import { z } from 'zod';
import type { ErrorCode, TollgateError } from '../../base/errors.ts';
import { currentRequestId } from '../../base/request-context.ts';

/** Composio's own numbers, where its SDK acts on them. */
const KNOWN_NUMBERS: Partial<Record<ErrorCode, number>> = {
  no_connected_account: 1803,
  permission_denied: 812,
};

export const engineErrorSchema = z
  .object({
    error: z.object({
      message: z.string(),
      code: z.int(),
      slug: z.string(),
      status: z.int(),
      request_id: z.string().optional(),
    }),
  })
  .meta({ id: 'EngineError' });

export function isEnginePath(path: string): boolean {
  return path.startsWith('/api/') || path.startsWith('/tool_router/');
}

/** An error in Composio's shape, whose `code` is a number. Our own code goes in `slug`. */
export function engineErrorResponse({ message, code, status, headers }: TollgateError): Response {
  const body: z.infer<typeof engineErrorSchema> = {
    error: {
      message,
      code: KNOWN_NUMBERS[code] ?? 10_000 + status,
      slug: code,
      status,
      request_id: currentRequestId(),
    },
  };
  // By default the SDK retries a 409 or a 5xx, which would repeat any write that was made.
  return Response.json(body, {
    status,
    headers: { ...headers, 'x-should-retry': String(code === 'rate_limited') },
  });
}
