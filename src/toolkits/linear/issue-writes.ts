import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import { lazily } from '../../engine/toolkit/schema.ts';
import { defineTool, type Tool, type ToolData } from '../../engine/toolkit/tool.ts';
import { CREATES, UPDATES } from '../shared/tags.ts';
import { day, issueId, priority, projectId, teamId, text, userId } from './fields.ts';
import { fetchOne, mutate } from './graphql.ts';
import { issueInBrief } from './issue-shapes.ts';
import { findLabels, findProject, findState, findTeam, findUser } from './names.ts';
import { objectTool } from './tool-kinds.ts';

export const CHANGED_ISSUE = `issue { ${issueInBrief.fields} }`;

const details = z.strictObject({
  title: text.optional(),
  description: z.string().optional().describe('Markdown.'),
  state_id: text.optional().describe('A state\'s name, such as "In Progress", or its id.'),
  assignee_id: userId.nullish(),
  priority: priority.optional(),
  label_ids: z.array(text).optional().describe('Names or ids of labels.'),
  project_id: projectId.nullish(),
  cycle_id: text.nullish(),
  parent_id: text.nullish().describe('The issue that this is a sub-issue of.'),
  due_date: day.nullish(),
  estimate: z.int().min(0).nullish().describe('In points.'),
});

export const issueWriteTools: Tool[] = [
  objectTool({
    slug: 'LINEAR_CREATE_LINEAR_ISSUE',
    description: 'Create an issue or a sub-issue in a team.',
    keywords: 'new open file log add ticket task subtask bug report feature request',
    tags: CREATES,
    input: () => z.strictObject({ team_id: teamId, ...details.shape, title: text }),
    result: ['issue', issueInBrief],
    async run(args, app) {
      const team = await findTeam(app, args.team_id);
      const input = { teamId: team, ...(await issueInput(app, args, async () => team)) };
      const created = await mutate(
        app,
        'issueCreate',
        { input: ['IssueCreateInput!', input] },
        CHANGED_ISSUE,
      );
      const { id, url } = created.issue as ToolData;
      // Where code that was written for Composio looks for them.
      return { ...created, id, ticket_url: url };
    },
  }),
  objectTool({
    slug: 'LINEAR_UPDATE_ISSUE',
    description:
      "Change an issue's state, assignee, priority or any other field. Only the fields given change; " +
      'null clears one, and label_ids replaces the current labels.',
    keywords:
      'edit move mark set close complete done cancel reopen assign reassign rename status due date estimate ticket task',
    tags: UPDATES,
    input: () =>
      z
        .strictObject({ issue_id: issueId, ...details.shape, team_id: teamId.optional() })
        .refine(
          (args) => Object.keys(args).length > 1,
          'names no field to change. Add one, such as state_id.',
        ),
    result: ['issue', issueInBrief],
    async run(args, app) {
      const newTeam = await findTeam(app, args.team_id);
      const team = lazily(async () => newTeam ?? teamOfIssue(app, args.issue_id));
      const input = { teamId: newTeam, ...(await issueInput(app, args, team)) };
      return mutate(
        app,
        'issueUpdate',
        { id: ['String!', args.issue_id], input: ['IssueUpdateInput!', input] },
        CHANGED_ISSUE,
      );
    },
  }),
  removal('issueArchive', {
    slug: 'LINEAR_ARCHIVE_ISSUE',
    description: 'Archive an issue, which hides it from lists. It can be restored in Linear.',
    keywords: 'put away shelve old stale ticket task',
    tags: UPDATES,
  }),
  removal('issueDelete', {
    slug: 'LINEAR_DELETE_LINEAR_ISSUE',
    description: 'Delete an issue and its sub-issues. They stay in the trash for 30 days, and are then gone.',
    keywords: 'remove erase discard ticket task',
    tags: ['destructiveHint', 'idempotentHint', 'openWorldHint'],
  }),
  objectTool({
    slug: 'LINEAR_CREATE_LINEAR_ISSUE_RELATION',
    description: 'Mark an issue as blocking another, as a duplicate of it, or as related to it.',
    keywords: 'link connect blocked by blocker depends on dependency tickets',
    tags: CREATES,
    input: () =>
      z.strictObject({
        issue_id: issueId,
        relation_type: z.enum(['blocks', 'duplicate', 'related', 'similar']),
        related_issue_id: text.describe('The issue that is blocked, or the original of a duplicate.'),
      }),
    result: [
      'issueRelation',
      { fields: 'id type', schema: () => z.looseObject({ id: z.string(), type: z.string() }) },
    ],
    run({ issue_id, related_issue_id, relation_type }, app) {
      const input = { issueId: issue_id, relatedIssueId: related_issue_id, type: relation_type };
      return mutate(
        app,
        'issueRelationCreate',
        { input: ['IssueRelationCreateInput!', input] },
        'issueRelation { id type }',
      );
    },
  }),
];

export async function teamOfIssue(app: App, issue: string): Promise<string> {
  const { team } = await fetchOne(app, 'issue', issue, 'team { id }');
  return String((team as ToolData).id);
}

async function issueInput(
  app: App,
  args: z.output<typeof details>,
  team: () => Promise<string>,
): Promise<ToolData> {
  const [state, assignee, project, labelIds] = await Promise.all([
    findState(app, args.state_id, team),
    findUser(app, args.assignee_id),
    findProject(app, args.project_id),
    args.label_ids && findLabels(app, args.label_ids, team),
  ]);
  return {
    title: args.title,
    description: args.description,
    priority: args.priority,
    estimate: args.estimate,
    dueDate: args.due_date,
    cycleId: args.cycle_id,
    parentId: args.parent_id,
    stateId: state,
    assigneeId: assignee,
    projectId: project,
    labelIds,
  };
}

function removal(mutation: string, facts: Pick<Tool, 'slug' | 'description' | 'keywords' | 'tags'>): Tool {
  return defineTool({
    ...facts,
    scopes: ['write'],
    input: () => z.strictObject({ issue_id: issueId }),
    output: () => z.looseObject({ success: z.literal(true) }),
    run: ({ issue_id }, app) => mutate(app, mutation, { id: ['String!', issue_id] }),
  });
}
