import { z } from 'zod';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { excerpt, nested, view } from '../shared/views.ts';
import {
  direction,
  inIssue,
  inRepository,
  paging,
  positiveInteger,
  stateFilter,
  text,
  timestamp,
} from './fields.ts';
import { listFrom, objectFrom, pageSchema } from './replies.ts';
import { loginOnly, milestoneInBrief, nameOnly, pageView } from './views.ts';

export const issueSchema = z.looseObject({
  number: z.int(),
  title: z.string(),
  state: z.string(),
  body: z.string().nullish(),
  html_url: z.string(),
  user: z.looseObject({ login: z.string() }).nullable(),
  labels: z.array(z.looseObject({ name: z.string() })),
  pull_request: z.looseObject({}).optional().describe('Present only on a pull request.'),
});

const mainFields = ['number', 'title', 'state', 'draft', 'html_url', 'comments', 'created_at', 'updated_at'];
const relations = {
  user: loginOnly,
  assignees: loginOnly,
  labels: nameOnly,
  pull_request: nested(view(['merged_at'])),
};

export const issueInBrief = view(mainFields, { ...relations, body: excerpt });

const issueInFull = view(['id', ...mainFields, 'closed_at', 'state_reason', 'locked'], {
  ...relations,
  milestone: milestoneInBrief,
  closed_by: loginOnly,
  type: nameOnly,
  body: (whole) => whole,
});

const milestoneNumber = z.union([
  positiveInteger,
  z
    .string()
    .regex(/^[1-9]\d{0,8}$/, "must be the milestone's number, not its title.")
    .transform(Number),
]);

const details = {
  body: z.string().optional().describe('Markdown.'),
  labels: z.array(text).optional().describe('Label names.'),
  assignees: z.array(text).optional().describe('Logins.'),
  assignee: text.optional().describe('One login. Prefer assignees.'),
};

const createIssue = defineTool({
  slug: 'GITHUB_CREATE_AN_ISSUE',
  description:
    'Create an issue in a repository. Without push access, GitHub silently drops its labels, assignees and milestone.',
  keywords: 'open file new ticket report bug feature request task',
  tags: ['createHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({
      ...inRepository,
      title: text,
      ...details,
      milestone: milestoneNumber.optional().describe("The milestone's number."),
    }),
  output: () => issueSchema,
  run: async ({ owner, repo, ...body }, app) =>
    objectFrom(await app({ method: 'POST', path: path`/repos/${owner}/${repo}/issues`, body })),
  forAgent: issueInFull,
});

const getIssue = defineTool({
  slug: 'GITHUB_GET_AN_ISSUE',
  description: 'Get one issue by number, with its whole body. Its comments are listed separately.',
  keywords: 'read show view ticket bug details status',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () => z.strictObject(inIssue),
  output: () => issueSchema,
  run: async ({ owner, repo, issue_number }, app) =>
    objectFrom(await app({ method: 'GET', path: path`/repos/${owner}/${repo}/issues/${issue_number}` })),
  forAgent: issueInFull,
});

const listIssues = defineTool({
  slug: 'GITHUB_LIST_REPOSITORY_ISSUES',
  description:
    "List a repository's issues, newest first. Pull requests are listed too, and have a pull_request field.",
  keywords: 'show open closed tickets bugs backlog triage repo',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({
      ...inRepository,
      state: stateFilter,
      labels: text.optional().describe('Comma-separated names; an issue must have all of them.'),
      assignee: text.optional().describe('A login, "none", or "*" for anyone.'),
      creator: text.optional().describe('A login.'),
      mentioned: text.optional().describe('A login.'),
      milestone: z.union([positiveInteger, text]).optional().describe('A number, "none", or "*" for any.'),
      since: timestamp('Only issues updated after this.'),
      sort: z.enum(['created', 'updated', 'comments']).optional(),
      direction,
      ...paging,
    }),
  output: () => pageSchema('issues', issueSchema),
  run: async ({ owner, repo, ...query }, app) =>
    listFrom(await app({ method: 'GET', path: path`/repos/${owner}/${repo}/issues`, query }), 'issues'),
  forAgent: pageView('issues', issueInBrief),
});

const updateIssue = defineTool({
  slug: 'GITHUB_UPDATE_AN_ISSUE',
  description:
    'Edit, close or reopen an issue. Only the fields given change; labels and assignees replace the current ones.',
  keywords: 'change rename assign resolve complete ticket bug',
  tags: ['updateHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({
      ...inIssue,
      title: text.optional(),
      ...details,
      milestone: milestoneNumber.nullish().describe("The milestone's number, or null to remove it."),
      state: z.enum(['open', 'closed']).optional(),
      state_reason: z
        .enum(['completed', 'not_planned', 'duplicate', 'reopened'])
        .optional()
        .describe('Counts only when state changes.'),
    }),
  output: () => issueSchema,
  run: async ({ owner, repo, issue_number, ...body }, app) =>
    objectFrom(
      await app({ method: 'PATCH', path: path`/repos/${owner}/${repo}/issues/${issue_number}`, body }),
    ),
  forAgent: issueInFull,
});

export const issueTools: Tool[] = [createIssue, getIssue, listIssues, updateIssue];
