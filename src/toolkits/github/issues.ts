import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, READS, UPDATES } from '../shared/tags.ts';
import { excerpt, nested, view } from '../shared/views.ts';
import { endpoint } from './endpoint.ts';
import { inIssue, inRepository, markdown, positiveInteger, text } from './fields.ts';
import { one, type Resource } from './results.ts';
import { loginOnly, milestoneInBrief, nameOnly, whole } from './views.ts';

const mainFields = ['number', 'title', 'state', 'draft', 'html_url', 'comments', 'created_at', 'updated_at'];
const relations = {
  user: loginOnly,
  assignees: loginOnly,
  labels: nameOnly,
  pull_request: nested(view(['merged_at'])),
};

export const issue: Resource = {
  schema: () =>
    z.looseObject({
      number: z.int(),
      title: z.string(),
      state: z.string(),
      body: z.string().nullish(),
      html_url: z.string(),
      user: z.looseObject({ login: z.string() }).nullable(),
      labels: z.array(z.looseObject({ name: z.string() })),
      pull_request: z.looseObject({}).optional().describe('Present only on a pull request.'),
    }),
  brief: view(mainFields, { ...relations, body: excerpt }),
  full: view(['id', ...mainFields, 'closed_at', 'state_reason', 'locked'], {
    ...relations,
    milestone: milestoneInBrief,
    closed_by: loginOnly,
    type: nameOnly,
    body: whole,
  }),
};

const milestoneNumber = z.union([
  positiveInteger,
  z
    .string()
    .regex(/^[1-9]\d{0,8}$/, "must be the milestone's number, not its title.")
    .transform(Number),
]);

const details = {
  body: markdown,
  labels: z.array(text).optional().describe('Label names.'),
  assignees: z.array(text).optional().describe('Logins.'),
  assignee: text.optional().describe('One login. Prefer assignees.'),
};

export const issueTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_CREATE_AN_ISSUE',
    description:
      'Create an issue in a repository. Without push access, GitHub silently drops its labels, assignees and milestone.',
    keywords: 'open file new ticket report bug feature request task',
    tags: CREATES,
    route: 'POST /repos/{owner}/{repo}/issues',
    input: () =>
      z.strictObject({
        ...inRepository,
        title: text,
        ...details,
        milestone: milestoneNumber.optional().describe("The milestone's number."),
      }),
    result: one(issue),
  }),
  endpoint({
    slug: 'GITHUB_GET_AN_ISSUE',
    description: 'Get one issue by number, with its whole body. Its comments are listed separately.',
    keywords: 'read show view ticket bug details status',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}',
    input: () => z.strictObject(inIssue),
    result: one(issue),
  }),
  endpoint({
    slug: 'GITHUB_UPDATE_AN_ISSUE',
    description:
      'Edit, close or reopen an issue. Only the fields given change; labels and assignees replace the current ones.',
    keywords: 'change rename retitle description set milestone ticket bug',
    tags: UPDATES,
    route: 'PATCH /repos/{owner}/{repo}/issues/{issue_number}',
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
    result: one(issue),
  }),
  endpoint({
    slug: 'GITHUB_CLOSE_ISSUE',
    description: 'Close an issue as completed, not planned or a duplicate.',
    keywords: 'resolve mark done fixed finish wontfix ticket bug',
    tags: UPDATES,
    route: 'PATCH /repos/{owner}/{repo}/issues/{issue_number}',
    input: () =>
      z.strictObject({
        ...inIssue,
        state_reason: z.enum(['completed', 'not_planned', 'duplicate']).optional(),
      }),
    translate: (args) => ({ ...args, state: 'closed' }),
    result: one(issue),
  }),
  endpoint({
    slug: 'GITHUB_ADD_ASSIGNEES_TO_AN_ISSUE',
    description:
      'Assign people to an issue or a pull request, keeping those it has. GitHub silently skips anyone who cannot be assigned.',
    keywords: 'give hand over take owner responsible ticket bug pr',
    tags: UPDATES,
    route: 'POST /repos/{owner}/{repo}/issues/{issue_number}/assignees',
    input: () => z.strictObject({ ...inIssue, assignees: z.array(text).min(1).max(10).describe('Logins.') }),
    result: one(issue),
  }),
  endpoint({
    slug: 'GITHUB_REMOVE_ASSIGNEES_FROM_AN_ISSUE',
    description: 'Take people off an issue or a pull request that is assigned to them.',
    keywords: 'unassign drop owner ticket bug pr',
    tags: UPDATES,
    route: 'DELETE /repos/{owner}/{repo}/issues/{issue_number}/assignees',
    input: () => z.strictObject({ ...inIssue, assignees: z.array(text).min(1).describe('Logins.') }),
    result: one(issue),
  }),
];
