import { z } from 'zod';

const detail = z.union([
  z.string(),
  z.object({ message: z.string().min(1) }).transform(({ message }) => message),
  z
    .object({ resource: z.string().optional(), field: z.string().optional(), code: z.string() })
    .transform(({ resource, field, code }) =>
      `${[resource, field].filter(Boolean).join('.')} ${code}`.trim(),
    ),
  z.unknown().transform((other) => JSON.stringify(other)),
]);

const errorReply = z.object({
  message: z.string(),
  errors: z.preprocess((errors) => [errors ?? []].flat(), z.array(detail)).default([]),
});

/** GitHub's `message` is often just "Validation Failed"; the cause is in `errors`. */
export function describeError(body: unknown): string | undefined {
  const { data } = errorReply.safeParse(body);
  if (!data) return undefined;
  return data.errors.length === 0 ? data.message : `${data.message} (${data.errors.join('; ')})`;
}

/** GitHub's GraphQL API reports a rate limit with status 200. */
export function failureIn(body: unknown): 429 | undefined {
  const { errors } = Object(body);
  return Array.isArray(errors) && errors.some((error) => /^RATE_LIMIT/.test(error?.type)) ? 429 : undefined;
}
