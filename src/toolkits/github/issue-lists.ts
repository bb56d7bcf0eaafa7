import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { endpoint } from './endpoint.ts';
import { direction, inRepository, paging, positiveInteger, stateFilter, text, timestamp } from './fields.ts';
import { issue } from './issues.ts';
import { page } from './results.ts';

const filters = {
  state: stateFilter,
  labels: text.optional().describe('Comma-separated names; an issue must have all of them.'),
  since: timestamp('Only issues updated after this.'),
  sort: z.enum(['created', 'updated', 'comments']).optional(),
  direction,
  ...paging,
};

export const issueListTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_LIST_REPOSITORY_ISSUES',
    description:
      "List a repository's issues, newest first. Pull requests are listed too, and have a pull_request field.",
    keywords: 'show open closed tickets bugs backlog triage repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/issues',
    input: () =>
      z.strictObject({
        ...inRepository,
        assignee: text.optional().describe('A login, "none", or "*" for anyone.'),
        creator: text.optional().describe('A login.'),
        mentioned: text.optional().describe('A login.'),
        milestone: z.union([positiveInteger, text]).optional().describe('A number, "none", or "*" for any.'),
        type: text.optional().describe('The name of an issue type, "none", or "*" for any.'),
        ...filters,
      }),
    result: page('issues', issue),
  }),
  endpoint({
    slug: 'GITHUB_LIST_ISSUES_ASSIGNED_TO_THE_AUTHENTICATED_USER',
    description:
      'List the issues and pull requests that are assigned to the connected account, across all of its repositories.',
    keywords: 'my mine me tickets tasks todo work plate',
    tags: READS,
    route: 'GET /issues',
    input: () =>
      z.strictObject({
        filter: z
          .enum(['assigned', 'created', 'mentioned', 'subscribed', 'repos', 'all'])
          .optional()
          .describe('Default: assigned.'),
        ...filters,
        collab: z.boolean().optional(),
        orgs: z.boolean().optional(),
        owned: z.boolean().optional(),
        pulls: z.boolean().optional(),
      }),
    result: page('issues', issue),
  }),
];
