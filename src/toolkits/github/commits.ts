import { z } from 'zod';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { excerpt, nested, view } from '../shared/views.ts';
import { inRepository, paging, text, timestamp } from './fields.ts';
import { listFrom, pageSchema } from './replies.ts';
import { loginOnly, pageView } from './views.ts';

const commitSchema = z.looseObject({
  sha: z.string(),
  html_url: z.string(),
  commit: z.looseObject({
    message: z.string(),
    author: z.looseObject({ name: z.string(), date: z.string() }).nullable(),
  }),
});

const commitInBrief = view(['sha', 'html_url'], {
  author: loginOnly,
  commit: nested(view([], { author: nested(view(['name', 'email', 'date'])), message: excerpt })),
});

const listCommits = defineTool({
  slug: 'GITHUB_LIST_COMMITS',
  description: "List a repository's commits, newest first.",
  keywords: 'git log history recent latest changes who changed branch repo',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({
      ...inRepository,
      sha: text.optional().describe('The branch or commit to start from. Default: the default branch.'),
      path: text.optional().describe('Only commits that touch this path.'),
      author: text.optional().describe('A login or an email address.'),
      committer: text.optional().describe('A login or an email address.'),
      since: timestamp('Only commits after this.'),
      until: timestamp('Only commits before this.'),
      ...paging,
    }),
  output: () => pageSchema('commits', commitSchema),
  run: async ({ owner, repo, ...query }, app) =>
    listFrom(await app({ method: 'GET', path: path`/repos/${owner}/${repo}/commits`, query }), 'commits'),
  forAgent: pageView('commits', commitInBrief),
});

export const commitTools: Tool[] = [listCommits];
