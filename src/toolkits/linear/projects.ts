import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import type { Tool, ToolData } from '../../engine/toolkit/tool.ts';
import { CREATES, READS, UPDATES } from '../shared/tags.ts';
import { color, day, paging, priority, projectId, teamId, text, userId } from './fields.ts';
import { fetchOne, mutate, optional } from './graphql.ts';
import { findProject, findProjectStatus, findTeam, findUser } from './names.ts';
import { listTool, objectTool, type Shape } from './tool-kinds.ts';

const project: Shape = {
  fields: `id name description
    ${optional('url state progress health priority startDate targetDate status { id name } lead { id name }')}`,
  schema: () =>
    z.looseObject({
      id: z.string(),
      name: z.string(),
      description: z.string().nullable(),
      state: z.string().optional(),
    }),
};

const CHANGED_PROJECT = `project { ${project.fields} }`;
const IN_FULL = `${project.fields} ${optional(
  'content lastUpdate { body health createdAt } projectMilestones { nodes { id name targetDate progress } }',
)}`;

const details = z.strictObject({
  name: text.optional(),
  description: z.string().max(255).optional().describe('A summary.'),
  content: z.string().optional().describe('The full description, in Markdown.'),
  lead_id: userId.nullish(),
  priority: priority.optional(),
  start_date: day.nullish(),
  target_date: day.nullish(),
  color: color.optional(),
  icon: text.optional(),
});

export const projectTools: Tool[] = [
  listTool({
    slug: 'LINEAR_LIST_LINEAR_PROJECTS',
    description: 'List the projects in the workspace, with their status, progress, lead and dates.',
    keywords: 'show roadmap active epics',
    input: () => z.strictObject(paging),
    result: ['projects', project],
    list: async () => ({ field: 'projects' }),
  }),
  objectTool({
    slug: 'LINEAR_GET_LINEAR_PROJECT',
    description: 'Get one project with its full description, milestones and latest status update.',
    keywords: 'read show view how is it going progress health details',
    tags: READS,
    input: () =>
      z.strictObject({
        project_id: projectId,
        include_teams: z.boolean().optional(),
        include_members: z.boolean().optional(),
        include_initiatives: z.boolean().optional(),
      }),
    result: ['project', project],
    async run(args, app) {
      const fields = [
        IN_FULL,
        args.include_teams && 'teams { nodes { id key name } }',
        args.include_members && 'members(first: 250) { nodes { id name email } }',
        args.include_initiatives && 'initiatives { nodes { id name } }',
      ];
      const id = await findProject(app, args.project_id);
      return { project: await fetchOne(app, 'project', id, fields.filter(Boolean).join(' ')) };
    },
  }),
  objectTool({
    slug: 'LINEAR_CREATE_LINEAR_PROJECT',
    description: 'Create a project for one or more teams.',
    keywords: 'new start set up kick off epic',
    tags: CREATES,
    input: () => z.strictObject({ team_ids: z.array(teamId).min(1), ...details.shape, name: text }),
    result: ['project', project],
    async run({ team_ids, ...args }, app) {
      const teamIds = await Promise.all(team_ids.map((team) => findTeam(app, team)));
      const input = { ...(await projectInput(app, args)), teamIds };
      return mutate(app, 'projectCreate', { input: ['ProjectCreateInput!', input] }, CHANGED_PROJECT);
    },
  }),
  objectTool({
    slug: 'LINEAR_UPDATE_LINEAR_PROJECT',
    description: "Change a project's name, state, lead, dates or description. Only the fields given change.",
    keywords: 'edit rename move push deadline target complete pause cancel',
    tags: UPDATES,
    input: () =>
      z.strictObject({
        project_id: projectId,
        ...details.shape,
        state: text
          .optional()
          .describe("A status's name, or backlog, planned, started, paused, completed or canceled."),
        status_id: text.optional().describe('Outranks state.'),
      }),
    result: ['project', project],
    async run({ project_id, state, status_id, ...args }, app) {
      const id = await findProject(app, project_id);
      const input = {
        ...(await projectInput(app, args)),
        statusId: await findProjectStatus(app, status_id ?? state),
      };
      return mutate(
        app,
        'projectUpdate',
        { id: ['String!', id], input: ['ProjectUpdateInput!', input] },
        CHANGED_PROJECT,
      );
    },
  }),
];

async function projectInput(app: App, args: z.output<typeof details>): Promise<ToolData> {
  const { lead_id, start_date, target_date, ...rest } = args;
  return { ...rest, leadId: await findUser(app, lead_id), startDate: start_date, targetDate: target_date };
}
