import { z } from 'zod';
import { pathSegments } from '../../engine/toolkit/path.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { excerpt, nested, view } from '../builder/views.ts';
import { defineTool } from './api.ts';
import { inRepository, paging, revision, text, timestamp } from './fields.ts';
import { loginOnly, one, page, type Resource, shaOnly, whole } from './results.ts';

export const changedFile: Resource = {
  schema: () =>
    z.looseObject({
      filename: z.string(),
      status: z.string(),
      additions: z.int(),
      deletions: z.int(),
      patch: z.string().optional().describe('Absent for a binary or very large file.'),
    }),
  brief: view(['filename', 'previous_filename', 'status', 'additions', 'deletions', 'patch']),
};

const signature = nested(view(['name', 'email', 'date']));

export const commit: Resource = {
  schema: () =>
    z.looseObject({
      sha: z.string(),
      html_url: z.string(),
      commit: z.looseObject({
        message: z.string(),
        author: z.looseObject({ name: z.string(), date: z.string() }).nullable(),
      }),
      files: z.array(changedFile.schema()).optional().describe('Absent in lists.'),
    }),
  brief: view(['sha', 'html_url'], {
    author: loginOnly,
    commit: nested(view([], { author: signature, message: excerpt })),
  }),
  full: view(['next_page', 'sha', 'html_url', 'stats'], {
    author: loginOnly,
    parents: shaOnly,
    commit: nested(view([], { author: signature, message: whole })),
    files: nested(changedFile.brief),
  }),
};

const comparison: Resource = {
  schema: () =>
    z.looseObject({
      status: z.string().describe('ahead, behind, diverged or identical.'),
      ahead_by: z.int(),
      behind_by: z.int(),
      commits: z.array(commit.schema()),
      files: z.array(changedFile.schema()).optional().describe('Up to 300, on the first page only.'),
    }),
  brief: view(['next_page', 'status', 'ahead_by', 'behind_by', 'html_url'], {
    commits: nested(commit.brief),
    files: nested(changedFile.brief),
  }),
};

export const commitTools: Tool[] = [
  defineTool({
    slug: 'GITHUB_LIST_COMMITS',
    description: "List a repository's commits, newest first.",
    keywords: 'git log history recent latest changes who changed pushed branch repo',
    examples:
      'show recent commits; what was pushed to main; get the commit history; git log; ' +
      'who last changed the file; what did someone commit this week; latest changes in the repo; ' +
      'who touched the file last; what landed on the branch recently',
    request: 'GET /repos/{owner}/{repo}/commits',
    input: () => ({
      ...inRepository,
      sha: text.optional().describe('The branch or commit to start from. Default: the default branch.'),
      path: text.optional().describe('Only commits that touch this path.'),
      author: text.optional().describe('A login or an email address.'),
      committer: text.optional().describe('A login or an email address.'),
      since: timestamp('Only commits after this.'),
      until: timestamp('Only commits before this.'),
      ...paging,
    }),
    ...page('commits', commit),
  }),
  defineTool({
    slug: 'GITHUB_GET_A_COMMIT',
    description: 'Get one commit with its whole message and the diff of each file that it changed.',
    keywords: 'git show view inspect sha hash patch details',
    examples: 'show the commit; what changed in commit sha; get the diff of a commit',
    request: 'GET /repos/{owner}/{repo}/commits/{ref}',
    input: () => ({ ...inRepository, ref: revision, ...paging }),
    ...one(commit),
  }),
  defineTool({
    slug: 'GITHUB_COMPARE_TWO_COMMITS',
    description:
      'Compare two branches, tags or commits: the commits between them, and the diff of each file.',
    keywords: 'git difference what changed since release versions ahead behind',
    examples:
      'compare two branches; what changed between two tags; diff my branch against main; ' +
      'how far ahead or behind is the branch; what is the difference between releases',
    request: 'GET /repos/{owner}/{repo}/compare/{+basehead}',
    input: () => ({
      ...inRepository,
      basehead: pathSegments
        .refine(
          (value) => value.includes('...'),
          'must be two names with three dots between, as in "main...fix".',
        )
        .describe('BASE...HEAD, such as "v1.0...main".'),
      ...paging,
    }),
    ...one(comparison),
  }),
];
