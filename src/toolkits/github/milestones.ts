import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, READS } from '../shared/tags.ts';
import { excerpt, view } from '../shared/views.ts';
import { endpoint } from './endpoint.ts';
import { direction, inRepository, markdown, paging, stateFilter, text, timestamp } from './fields.ts';
import { one, page, type Resource } from './results.ts';
import { whole } from './views.ts';

const fields = ['number', 'title', 'state', 'due_on', 'open_issues', 'closed_issues', 'html_url'];

const milestone: Resource = {
  schema: () =>
    z.looseObject({
      number: z.int(),
      title: z.string(),
      state: z.string(),
      due_on: z.string().nullable(),
      open_issues: z.int(),
      closed_issues: z.int(),
    }),
  brief: view(fields, { description: excerpt }),
  full: view(fields, { description: whole }),
};

export const milestoneTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_LIST_MILESTONES',
    description: "List a repository's milestones, with their due dates and counts of open and closed issues.",
    keywords: 'show roadmap deadlines progress upcoming goals repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/milestones',
    input: () =>
      z.strictObject({
        ...inRepository,
        state: stateFilter,
        sort: z.enum(['due_on', 'completeness']).optional(),
        direction,
        ...paging,
      }),
    result: page('milestones', milestone),
  }),
  endpoint({
    slug: 'GITHUB_CREATE_A_MILESTONE',
    description: 'Create a milestone, to group issues and pull requests under a goal or a due date.',
    keywords: 'new add plan deadline target roadmap repo',
    tags: CREATES,
    route: 'POST /repos/{owner}/{repo}/milestones',
    input: () =>
      z.strictObject({
        ...inRepository,
        title: text,
        description: markdown,
        due_on: timestamp('When it is due.'),
        state: z.enum(['open', 'closed']).optional(),
      }),
    result: one(milestone),
  }),
];
