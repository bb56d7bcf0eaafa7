import { z } from 'zod';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { nested, view } from '../shared/views.ts';
import { direction, paging, text } from './fields.ts';
import { issueInBrief, issueSchema } from './issues.ts';
import { nextPageOf, objectFrom, pageSchema } from './replies.ts';

const searchIssues = defineTool({
  slug: 'GITHUB_SEARCH_ISSUES_AND_PULL_REQUESTS',
  description: 'Search issues and pull requests across repositories, by words and qualifiers.',
  keywords: 'find look up tickets bugs prs duplicates assigned to me my mentions awaiting review',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({
      q: text.describe(
        'For example "crash repo:acme/app is:issue is:open label:bug assignee:@me". ' +
          'Include is:issue or is:pull-request: some tokens are refused without one.',
      ),
      sort: z
        .enum([
          'created',
          'updated',
          'comments',
          'interactions',
          'reactions',
          'reactions-+1',
          'reactions--1',
          'reactions-smile',
          'reactions-thinking_face',
          'reactions-heart',
          'reactions-tada',
        ])
        .optional()
        .describe('Default: best match.'),
      order: direction,
      ...paging,
    }),
  output: () =>
    pageSchema('items', issueSchema).extend({ total_count: z.int(), incomplete_results: z.boolean() }),
  async run(query, app) {
    const reply = await app({ method: 'GET', path: '/search/issues', query });
    return { ...nextPageOf(reply), ...objectFrom(reply) };
  },
  forAgent: view(['next_page', 'total_count', 'incomplete_results'], { items: nested(issueInBrief) }),
});

export const searchTools: Tool[] = [searchIssues];
