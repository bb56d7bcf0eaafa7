import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import type { Tool, ToolData } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { day, issueId, paging, priority, projectId, teamId, text, userId } from './fields.ts';
import type { Connection } from './graphql.ts';
import { fetchOne } from './graphql.ts';
import { issueInBrief, issueInFull, TRANSITIONS } from './issue-shapes.ts';
import { findProject, findTeam, findUser, isUuid } from './names.ts';
import { listTool, objectTool } from './tool-kinds.ts';

const STATE_TYPES = ['triage', 'backlog', 'unstarted', 'started', 'completed', 'canceled'];
const CLOSED_TYPES = ['completed', 'canceled', 'duplicate'];
/** Linear refuses a request that could return too much. */
const LARGEST_PAGE_WITH_TRANSITIONS = 50;

const filters = z.strictObject({
  assignee_id: userId.optional(),
  project_id: projectId.optional(),
  state: text.optional().describe(`"open", a state's name, or its type: ${STATE_TYPES.join(', ')}.`),
  label: text.optional().describe("A label's name."),
  priority: priority.optional(),
  cycle_id: text.optional().describe('A cycle\'s id, or "current".'),
  updated_since: day.optional(),
  include_archived: z.boolean().optional(),
  order_by: z
    .enum(['createdAt', 'updatedAt'])
    .optional()
    .describe('The latest come first. Default: createdAt.'),
  ...paging,
});

export const issueReadTools: Tool[] = [
  objectTool({
    slug: 'LINEAR_GET_LINEAR_ISSUE',
    description:
      'Get one issue with its whole description, comments, sub-issues, blockers, attachments and git branch name.',
    keywords: 'read show view open ticket task bug details status',
    tags: READS,
    input: () => z.strictObject({ issue_id: issueId }),
    result: ['issue', issueInFull],
    run: async ({ issue_id }, app) => ({ issue: await fetchOne(app, 'issue', issue_id, issueInFull.fields) }),
  }),
  listTool({
    slug: 'LINEAR_LIST_LINEAR_ISSUES',
    description:
      'List issues across teams, newest first, by assignee, state, project, label, priority or cycle. ' +
      'For your own, give assignee_id "me".',
    keywords: 'show my tickets tasks bugs assigned to me open in progress urgent todo working on',
    input: () =>
      filters.extend({
        include_transitions: z.boolean().optional().describe("Add each issue's latest changes of state."),
        original_cursor: z.string().optional().describe('Has no effect.'),
        cursor_was_corrupted: z.boolean().optional().describe('Has no effect.'),
      }),
    result: ['issues', issueInBrief],
    list: async (args, app) => ({
      ...(await filteredIssues(app, args)),
      ...(args.include_transitions && {
        moreFields: TRANSITIONS,
        largestPage: LARGEST_PAGE_WITH_TRANSITIONS,
      }),
    }),
  }),
  listTool({
    slug: 'LINEAR_LIST_ISSUES_BY_TEAM_ID',
    description: "List one team's issues, newest first, such as its backlog or those in its current cycle.",
    keywords: 'show tickets tasks bugs board sprint triage',
    input: () => z.strictObject({ team_id: teamId, ...filters.shape }),
    result: ['issues', issueInBrief],
    list: async (args, app) => ({
      within: { kind: 'team', id: await findTeam(app, args.team_id) },
      ...(await filteredIssues(app, args)),
    }),
  }),
  listTool({
    slug: 'LINEAR_SEARCH_ISSUES',
    description: 'Search issues by words in their titles and descriptions, best match first.',
    keywords: 'find look up tickets tasks bugs about mentioning duplicates existing',
    input: () => z.strictObject({ query: text, include_archived: z.boolean().optional(), ...paging }),
    result: ['issues', issueInBrief],
    list: async ({ query, include_archived }) => ({
      field: 'searchIssues',
      arguments: { term: ['String!', query], includeArchived: ['Boolean', include_archived || undefined] },
    }),
  }),
];

async function filteredIssues(app: App, args: z.output<typeof filters>): Promise<Connection> {
  const { state, label, cycle_id, updated_since } = args;
  const [assignee, project] = await Promise.all([
    findUser(app, args.assignee_id),
    findProject(app, args.project_id),
  ]);
  const filter = {
    assignee: assignee && { id: { eq: assignee } },
    project: project && { id: { eq: project } },
    state: state && stateFilter(state),
    labels: label && { some: { name: { eqIgnoreCase: label } } },
    priority: args.priority === undefined ? undefined : { eq: args.priority },
    cycle: cycle_id && (cycle_id === 'current' ? { isActive: { eq: true } } : { id: { eq: cycle_id } }),
    updatedAt: updated_since && { gte: updated_since },
  };
  return {
    field: 'issues',
    arguments: {
      filter: ['IssueFilter', Object.values(filter).some(Boolean) ? filter : undefined],
      includeArchived: ['Boolean', args.include_archived || undefined],
      orderBy: ['PaginationOrderBy', args.order_by],
    },
  };
}

function stateFilter(state: string): ToolData {
  if (state.toLowerCase() === 'open') return { type: { nin: CLOSED_TYPES } };
  if (isUuid(state)) return { id: { eq: state } };
  return STATE_TYPES.includes(state) ? { type: { eq: state } } : { name: { eqIgnoreCase: state } };
}
