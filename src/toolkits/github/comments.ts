import { z } from 'zod';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { view } from '../shared/views.ts';
import { inIssue, paging, text, timestamp } from './fields.ts';
import { listFrom, objectFrom, pageSchema } from './replies.ts';
import { loginOnly, pageView } from './views.ts';

const commentSchema = z.looseObject({
  id: z.int(),
  body: z.string(),
  html_url: z.string(),
  user: z.looseObject({ login: z.string() }).nullable(),
  created_at: z.string(),
});

const commentInFull = view(['id', 'html_url', 'author_association', 'created_at', 'updated_at', 'body'], {
  user: loginOnly,
});

const createComment = defineTool({
  slug: 'GITHUB_CREATE_AN_ISSUE_COMMENT',
  description: 'Post a comment on an issue or a pull request.',
  keywords: 'reply respond answer add write note ticket pr',
  tags: ['createHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () => z.strictObject({ ...inIssue, body: text.describe('Markdown.') }),
  output: () => commentSchema,
  run: async ({ owner, repo, issue_number, ...body }, app) =>
    objectFrom(
      await app({
        method: 'POST',
        path: path`/repos/${owner}/${repo}/issues/${issue_number}/comments`,
        body,
      }),
    ),
  forAgent: commentInFull,
});

const listComments = defineTool({
  slug: 'GITHUB_LIST_ISSUE_COMMENTS',
  description:
    'List the comments on an issue or a pull request, oldest first. Review comments on lines of code are not included.',
  keywords: 'read discussion thread conversation replies ticket pr',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({ ...inIssue, since: timestamp('Only comments updated after this.'), ...paging }),
  output: () => pageSchema('comments', commentSchema),
  run: async ({ owner, repo, issue_number, ...query }, app) =>
    listFrom(
      await app({
        method: 'GET',
        path: path`/repos/${owner}/${repo}/issues/${issue_number}/comments`,
        query,
      }),
      'comments',
    ),
  forAgent: pageView('comments', commentInFull),
});

export const commentTools: Tool[] = [createComment, listComments];
