import { z } from 'zod';

const text = z.string().trim().min(1).max(200).optional();

/** The config of a trigger on comments. */
export const commentFilter = {
  starts_with: text.describe('Only comments that begin with this text, such as "/fix", in any case.'),
  ignore_author: text.describe('No comments by this user, such as another bot.'),
};

export type CommentFilter = z.output<z.ZodObject<typeof commentFilter>>;

/** `authorNames` are all the ways in which the app names the author, such as an id, a name and an email address. */
export function matchesCommentFilter(
  { starts_with = '', ignore_author }: CommentFilter,
  body: string | null | undefined,
  authorNames: (string | null | undefined)[],
): boolean {
  const ignored = ignore_author?.replace(/^@/, '').toLowerCase();
  if (ignored && authorNames.some((name) => name?.toLowerCase() === ignored)) return false;
  return (body ?? '').trimStart().toLowerCase().startsWith(starts_with.toLowerCase());
}
