import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, READS, UPDATES } from '../shared/tags.ts';
import { nested, view } from '../shared/views.ts';
import { endpoint } from './endpoint.ts';
import {
  direction,
  inPull,
  inRepository,
  markdown,
  paging,
  positiveInteger,
  stateFilter,
  text,
} from './fields.ts';
import { one, page, type Resource } from './results.ts';
import { fullNameOnly, loginOnly, milestoneInBrief, nameOnly, whole } from './views.ts';

const mainFields = ['number', 'title', 'state', 'draft', 'html_url', 'created_at', 'updated_at', 'merged_at'];
const mergeFields = ['closed_at', 'merged', 'mergeable', 'mergeable_state', 'merge_commit_sha'];
const counts = ['comments', 'review_comments', 'commits', 'additions', 'deletions', 'changed_files'];
const relations = { user: loginOnly, assignees: loginOnly, requested_reviewers: loginOnly, labels: nameOnly };
const branchInBrief = nested(view(['ref']));
const branchInFull = nested(view(['ref', 'sha'], { repo: fullNameOnly }));

export const pull: Resource = {
  schema() {
    const branch = z.looseObject({ ref: z.string(), sha: z.string() });
    return z.looseObject({
      number: z.int(),
      title: z.string(),
      state: z.string(),
      body: z.string().nullable(),
      html_url: z.string(),
      merged_at: z.string().nullable(),
      mergeable: z.boolean().nullish().describe('Absent in lists.'),
      head: branch,
      base: branch,
    });
  },
  brief: view(mainFields, { ...relations, head: branchInBrief, base: branchInBrief }),
  full: view([...mainFields, ...mergeFields, ...counts], {
    ...relations,
    requested_teams: nested(view(['slug'])),
    merged_by: loginOnly,
    milestone: milestoneInBrief,
    head: branchInFull,
    base: branchInFull,
    body: whole,
  }),
};

export const pullTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_CREATE_A_PULL_REQUEST',
    description: 'Open a pull request from a branch that is already on GitHub.',
    keywords: 'new pr raise submit propose changes for review draft',
    tags: CREATES,
    route: 'POST /repos/{owner}/{repo}/pulls',
    input: () =>
      z
        .strictObject({
          ...inRepository,
          head: text.describe('The branch with the changes; "login:branch" if it is in a fork.'),
          base: text.describe('The branch to merge into.'),
          title: text.optional().describe('Required unless issue is given.'),
          body: markdown,
          draft: z.boolean().optional(),
          issue: positiveInteger
            .optional()
            .describe('The number of an issue to turn into this pull request.'),
          head_repo: text.optional().describe("The fork's name, if one organization owns both repositories."),
          maintainer_can_modify: z.boolean().optional(),
        })
        .refine(({ title, issue }) => title !== undefined || issue !== undefined, {
          path: ['title'],
          error: 'is missing. Add it, or give issue to turn an issue into the pull request.',
        }),
    result: one(pull),
  }),
  endpoint({
    slug: 'GITHUB_GET_A_PULL_REQUEST',
    description:
      'Get one pull request with its body, branches and size. mergeable is null while GitHub is still working it out.',
    keywords: 'read show view pr details status conflicts',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/pulls/{pull_number}',
    input: () => z.strictObject(inPull),
    result: one(pull),
  }),
  endpoint({
    slug: 'GITHUB_LIST_PULL_REQUESTS',
    description: "List a repository's pull requests, newest first. A merged one is closed and has merged_at.",
    keywords: 'show open prs pending review repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/pulls',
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
    result: page('pull_requests', pull),
  }),
  endpoint({
    slug: 'GITHUB_UPDATE_A_PULL_REQUEST',
    description:
      "Edit a pull request's title, body or base branch, or reopen it. Only the fields given change.",
    keywords: 'pr change rename retitle retarget description',
    tags: UPDATES,
    route: 'PATCH /repos/{owner}/{repo}/pulls/{pull_number}',
    input: () =>
      z.strictObject({
        ...inPull,
        title: text.optional(),
        body: markdown,
        state: z.enum(['open', 'closed']).optional(),
        base: text.optional().describe('The branch to merge into.'),
        maintainer_can_modify: z.boolean().optional(),
      }),
    result: one(pull),
  }),
  endpoint({
    slug: 'GITHUB_CLOSE_PULL_REQUEST',
    description: 'Close a pull request without merging it. It can be reopened.',
    keywords: 'pr abandon decline discard withdraw stale',
    tags: UPDATES,
    route: 'PATCH /repos/{owner}/{repo}/pulls/{pull_number}',
    input: () => z.strictObject(inPull),
    translate: (args) => ({ ...args, state: 'closed' }),
    result: one(pull),
  }),
  endpoint({
    slug: 'GITHUB_MERGE_A_PULL_REQUEST',
    description: 'Merge a pull request into its base branch. A merge can be reverted, but not undone.',
    keywords: 'pr land ship accept squash rebase',
    tags: ['updateHint', 'destructiveHint', 'openWorldHint'],
    route: 'PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge',
    input: () =>
      z.strictObject({
        ...inPull,
        merge_method: z.enum(['merge', 'squash', 'rebase']).optional(),
        commit_title: text.optional(),
        commit_message: z.string().optional(),
        sha: text.optional().describe("Merge only if this is still the pull request's head commit."),
      }),
    result: one({
      schema: () => z.looseObject({ merged: z.boolean(), sha: z.string(), message: z.string() }),
      brief: view(['merged', 'sha', 'message']),
    }),
  }),
];
