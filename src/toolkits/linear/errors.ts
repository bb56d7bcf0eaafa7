import { z } from 'zod';

const errorReply = z.object({
  errors: z
    .array(
      z.object({
        message: z.string(),
        extensions: z
          .object({
            code: z.string().optional(),
            type: z.string().optional(),
            userPresentableMessage: z.string().nullish(),
          })
          .optional(),
      }),
    )
    .min(1),
});

const STATUSES: [RegExp, number][] = [
  [/authentication.error/i, 401],
  [/ratelimited/i, 429],
  [/forbidden|feature.not.accessible/i, 403],
  [/internal.error|lock.timeout/i, 500],
];

/** Linear reports a failure with 200 or 400, whatever its kind. */
export function failureIn(body: unknown): number | undefined {
  const errors = errorReply.safeParse(body).data?.errors;
  if (!errors) return undefined;
  const kinds = errors.map(({ extensions }) => `${extensions?.type} ${extensions?.code}`).join(' ');
  return STATUSES.find(([kind]) => kind.test(kinds))?.[1] ?? 400;
}

/** The message is often just "Argument Validation Error", with the cause beside it. */
export function describeError(body: unknown): string | undefined {
  return errorReply
    .safeParse(body)
    .data?.errors.map(({ message, extensions }) => {
      const cause = extensions?.userPresentableMessage;
      return cause && cause !== message ? `${message} (${cause})` : message;
    })
    .join('; ');
}
