import { z } from 'zod';
import { timestamp } from '../../../base/wire.ts';
import { processText } from '../../environments/process-text.ts';
import { refName } from '../../environments/repositories.ts';

const repository = z.string().describe('Such as "github.com/acme/shop"');

export const pullRequestWishesSchema = z.strictObject({
  title: processText.trim().min(1).max(240).optional().describe("The first commit's subject if omitted"),
  body: processText.optional().describe('A list of the commits if omitted'),
  base: refName.optional().describe('The branch to merge into, if not the one that was cloned'),
  draft: z.boolean().optional().describe('Opens it as a draft'),
  repository: z.string().max(500).optional().describe('Which of several, by its URL, its name or its folder'),
});

export const pullRequestSchema = z
  .object({
    object: z.literal('pull_request'),
    repository,
    branch: z.string(),
    number: z.int(),
    url: z.string(),
    is_new: z.boolean().describe('False if it was open already'),
  })
  .meta({ id: 'PullRequest' });

export const branchSchema = z
  .object({
    object: z.literal('branch'),
    repository,
    name: z.string(),
    pull_request_url: z.string().nullable().describe('Of the pull request that Tollgate opened from it'),
    created_at: timestamp,
  })
  .meta({ id: 'Branch' });

export type PullRequestWishes = z.output<typeof pullRequestWishesSchema>;
export type PullRequest = z.output<typeof pullRequestSchema>;
