import { z } from 'zod';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { nested, view } from '../shared/views.ts';
import { direction, inRepository, paging, positiveInteger, stateFilter, text } from './fields.ts';
import { listFrom, objectFrom, pageSchema } from './replies.ts';
import { loginOnly, milestoneInBrief, nameOnly, pageView } from './views.ts';

const inPull = { ...inRepository, pull_number: positiveInteger };

const branchSchema = z.looseObject({ ref: z.string(), sha: z.string() });

const pullSchema = z.looseObject({
  number: z.int(),
  title: z.string(),
  state: z.string(),
  body: z.string().nullable(),
  html_url: z.string(),
  merged_at: z.string().nullable(),
  head: branchSchema,
  base: branchSchema,
});

const mainFields = ['number', 'title', 'state', 'draft', 'html_url', 'created_at', 'updated_at', 'merged_at'];
const relations = { user: loginOnly, assignees: loginOnly, requested_reviewers: loginOnly, labels: nameOnly };
const branchInBrief = nested(view(['ref']));
const branchInFull = nested(view(['ref', 'sha'], { repo: nested(view(['full_name'])) }));

const pullInBrief = view(mainFields, { ...relations, head: branchInBrief, base: branchInBrief });

const pullInFull = view(
  [
    ...mainFields,
    'closed_at',
    'merged',
    'mergeable',
    'mergeable_state',
    'merge_commit_sha',
    'comments',
    'review_comments',
    'commits',
    'additions',
    'deletions',
    'changed_files',
  ],
  {
    ...relations,
    requested_teams: nested(view(['slug'])),
    merged_by: loginOnly,
    milestone: milestoneInBrief,
    head: branchInFull,
    base: branchInFull,
    body: (whole) => whole,
  },
);

const createPull = defineTool({
  slug: 'GITHUB_CREATE_A_PULL_REQUEST',
  description: 'Open a pull request from a branch that is already on GitHub.',
  keywords: 'new pr submit propose changes for review draft',
  tags: ['createHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z
      .strictObject({
        ...inRepository,
        head: text.describe('The branch with the changes; "login:branch" if it is in a fork.'),
        base: text.describe('The branch to merge into.'),
        title: text.optional().describe('Required unless issue is given.'),
        body: z.string().optional().describe('Markdown.'),
        draft: z.boolean().optional(),
        issue: positiveInteger.optional().describe('The number of an issue to turn into this pull request.'),
        head_repo: text.optional().describe("The fork's name, if one organization owns both repositories."),
        maintainer_can_modify: z.boolean().optional(),
      })
      .refine(({ title, issue }) => title !== undefined || issue !== undefined, {
        path: ['title'],
        error: 'is missing. Add it, or give issue to turn an issue into the pull request.',
      }),
  output: () => pullSchema,
  run: async ({ owner, repo, ...body }, app) =>
    objectFrom(await app({ method: 'POST', path: path`/repos/${owner}/${repo}/pulls`, body })),
  forAgent: pullInFull,
});

const getPull = defineTool({
  slug: 'GITHUB_GET_A_PULL_REQUEST',
  description:
    'Get one pull request with its body, branches and size. mergeable is null while GitHub is still working it out.',
  keywords: 'read show view pr details status conflicts',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () => z.strictObject(inPull),
  output: () => pullSchema.extend({ merged: z.boolean(), mergeable: z.boolean().nullable() }),
  run: async ({ owner, repo, pull_number }, app) =>
    objectFrom(await app({ method: 'GET', path: path`/repos/${owner}/${repo}/pulls/${pull_number}` })),
  forAgent: pullInFull,
});

const listPulls = defineTool({
  slug: 'GITHUB_LIST_PULL_REQUESTS',
  description: "List a repository's pull requests, newest first. A merged one is closed and has merged_at.",
  keywords: 'show open prs pending review repo',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({
      ...inRepository,
      state: stateFilter,
      head: text.optional().describe('Only from this branch, written as "login:branch".'),
      base: text.optional().describe('Only into this branch.'),
      sort: z.enum(['created', 'updated', 'popularity', 'long-running']).optional(),
      direction,
      ...paging,
    }),
  output: () => pageSchema('pull_requests', pullSchema),
  run: async ({ owner, repo, ...query }, app) =>
    listFrom(await app({ method: 'GET', path: path`/repos/${owner}/${repo}/pulls`, query }), 'pull_requests'),
  forAgent: pageView('pull_requests', pullInBrief),
});

const listPullFiles = defineTool({
  slug: 'GITHUB_LIST_PULL_REQUESTS_FILES',
  description:
    'List the files that a pull request changes, each with its diff. Lower per_page if the diffs are long.',
  keywords: 'pr patch changed modified code review',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () => z.strictObject({ ...inPull, ...paging }),
  output: () =>
    pageSchema(
      'files',
      z.looseObject({
        filename: z.string(),
        status: z.string(),
        additions: z.int(),
        deletions: z.int(),
        patch: z.string().optional().describe('Absent for a binary or very large file.'),
      }),
    ),
  run: async ({ owner, repo, pull_number, ...query }, app) =>
    listFrom(
      await app({ method: 'GET', path: path`/repos/${owner}/${repo}/pulls/${pull_number}/files`, query }),
      'files',
    ),
  forAgent: pageView(
    'files',
    view(['filename', 'previous_filename', 'status', 'additions', 'deletions', 'patch']),
  ),
});

const mergePull = defineTool({
  slug: 'GITHUB_MERGE_A_PULL_REQUEST',
  description: 'Merge a pull request into its base branch. A merge can be reverted, but not undone.',
  keywords: 'pr land ship accept squash rebase',
  tags: ['updateHint', 'destructiveHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({
      ...inPull,
      merge_method: z.enum(['merge', 'squash', 'rebase']).optional(),
      commit_title: text.optional(),
      commit_message: z.string().optional(),
      sha: text.optional().describe("Merge only if this is still the pull request's head commit."),
    }),
  output: () => z.looseObject({ merged: z.boolean(), sha: z.string(), message: z.string() }),
  run: async ({ owner, repo, pull_number, ...body }, app) =>
    objectFrom(
      await app({ method: 'PUT', path: path`/repos/${owner}/${repo}/pulls/${pull_number}/merge`, body }),
    ),
});

export const pullTools: Tool[] = [createPull, getPull, listPulls, listPullFiles, mergePull];
