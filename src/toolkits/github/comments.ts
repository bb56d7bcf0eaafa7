import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, DELETES, READS, UPDATES } from '../shared/tags.ts';
import { view } from '../shared/views.ts';
import { endpoint } from './endpoint.ts';
import { inIssue, inRepository, paging, positiveInteger, text, timestamp } from './fields.ts';
import { done, one, page, type Resource } from './results.ts';
import { loginOnly } from './views.ts';

const comment: Resource = {
  schema: () =>
    z.looseObject({
      id: z.int(),
      body: z.string(),
      html_url: z.string(),
      user: z.looseObject({ login: z.string() }).nullable(),
      created_at: z.string(),
    }),
  brief: view(['id', 'html_url', 'author_association', 'created_at', 'updated_at', 'body'], {
    user: loginOnly,
  }),
};

const inComment = { ...inRepository, comment_id: positiveInteger };

export const commentTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_CREATE_AN_ISSUE_COMMENT',
    description: 'Post a comment on an issue or a pull request.',
    keywords: 'reply respond answer add leave write note ticket pr',
    tags: CREATES,
    route: 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments',
    input: () => z.strictObject({ ...inIssue, body: text.describe('Markdown.') }),
    result: one(comment),
  }),
  endpoint({
    slug: 'GITHUB_LIST_ISSUE_COMMENTS',
    description:
      'List the comments on an issue or a pull request, oldest first. Review comments on lines of code are not included.',
    keywords: 'read discussion thread conversation replies said ticket pr',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments',
    input: () =>
      z.strictObject({ ...inIssue, since: timestamp('Only comments updated after this.'), ...paging }),
    result: page('comments', comment),
  }),
  endpoint({
    slug: 'GITHUB_UPDATE_AN_ISSUE_COMMENT',
    description: 'Replace the text of a comment on an issue or a pull request.',
    keywords: 'edit change correct fix typo reword reply',
    tags: UPDATES,
    route: 'PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}',
    input: () => z.strictObject({ ...inComment, body: text.describe('Markdown.') }),
    result: one(comment),
  }),
  endpoint({
    slug: 'GITHUB_DELETE_ISSUE_COMMENT',
    description: 'Delete a comment on an issue or a pull request, for good.',
    keywords: 'remove erase retract spam reply',
    tags: DELETES,
    route: 'DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}',
    input: () => z.strictObject(inComment),
    result: done,
  }),
];
