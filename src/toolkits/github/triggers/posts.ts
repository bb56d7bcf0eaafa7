import { z } from 'zod';
import type { ToolData } from '../../../engine/toolkit/tool.ts';

/** What issues, pull requests and comments have in common, in lists and in webhooks. */
export const postSchema = z.object({
  id: z.int(),
  body: z.string().nullish(),
  html_url: z.string(),
  created_at: z.string(),
  user: z.object({ login: z.string() }).nullable(),
});

export function describePost(action: string, post: z.output<typeof postSchema>): ToolData {
  return { action, url: post.html_url, createdAt: post.created_at, createdBy: post.user?.login ?? 'ghost' };
}

/** Describes a payload that starts with `describePost`. */
export function postPayload(actions: string[], rest: z.ZodRawShape): z.ZodObject {
  return z.object({
    action: z.enum(actions),
    url: z.string(),
    createdAt: z.string(),
    createdBy: z.string().describe("The author's login."),
    ...rest,
  });
}
