import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import type { Tool, ToolData } from '../../engine/toolkit/tool.ts';
import { color, day, paging, priority, projectId, teamId, text, userId } from './fields.ts';
import { defineTool, fetchOne, ifSupported } from './graphql.ts';
import { findProject, findProjectStatus, findTeam, findUser } from './names.ts';
import { one, page, type Shape } from './results.ts';

const project: Shape = {
  fields: `id name description
    ${ifSupported('url state progress health priority startDate targetDate status { id name } lead { id name }')}`,
  schema: () =>
    z.looseObject({
      id: z.string(),
      name: z.string(),
      description: z.string().nullable(),
      state: z.string().optional(),
    }),
};

const IN_FULL = `${project.fields} ${ifSupported(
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
  defineTool({
    slug: 'LINEAR_LIST_LINEAR_PROJECTS',
    description: 'List the projects in the workspace, with their status, progress, lead and dates.',
    keywords: 'show roadmap active epics',
    examples: 'what projects do we have; show active projects; what is on the roadmap',
    input: () => paging,
    ...page('projects', project),
  }),
  defineTool({
    slug: 'LINEAR_GET_LINEAR_PROJECT',
    description: 'Get one project with its full description, milestones and latest status update.',
    keywords: 'read show view how is it going progress health details',
    examples:
      'how is the project going; show the progress of a project; who leads the project; ' +
      'is the project on schedule; what is the status of the project',
    effect: 'read',
    input: () => ({
      project_id: projectId,
      include_teams: z.boolean().optional(),
      include_members: z.boolean().optional(),
      include_initiatives: z.boolean().optional(),
    }),
    ...one('project', project),
    // The selection depends on the arguments, so it cannot be one fixed document.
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
  defineTool({
    slug: 'LINEAR_CREATE_LINEAR_PROJECT',
    description: 'Create a project for one or more teams.',
    keywords: 'new start set up kick off epic',
    examples: 'start a new project; set up a project for the team',
    effect: 'create',
    graphql: `mutation($input: ProjectCreateInput!) {
      projectCreate(input: $input) { success project { ${project.fields} } }
    }`,
    input: () => ({ team_ids: z.array(teamId).min(1), ...details.shape, name: text }),
    async resolve({ team_ids, ...args }, app) {
      const teamIds = await Promise.all(team_ids.map((team) => findTeam(app, team)));
      return { input: { ...(await projectInput(app, args)), teamIds } };
    },
    ...one('project', project),
  }),
  defineTool({
    slug: 'LINEAR_UPDATE_LINEAR_PROJECT',
    description: "Change a project's name, state, lead, dates or description. Only the fields given change.",
    keywords: 'edit rename move push deadline target complete pause cancel',
    examples:
      "change the project's target date; mark the project as completed; rename the project; " +
      'set the project lead',
    effect: 'update',
    graphql: `mutation($id: String!, $input: ProjectUpdateInput!) {
      projectUpdate(id: $id, input: $input) { success project { ${project.fields} } }
    }`,
    input: () => ({
      project_id: projectId,
      ...details.shape,
      state: text
        .optional()
        .describe("A status's name, or backlog, planned, started, paused, completed or canceled."),
      status_id: text.optional().describe('Outranks state.'),
    }),
    resolve: async ({ project_id, state, status_id, ...args }, app) => ({
      id: await findProject(app, project_id),
      input: {
        ...(await projectInput(app, args)),
        statusId: await findProjectStatus(app, status_id ?? state),
      },
    }),
    ...one('project', project),
  }),
];

async function projectInput(app: App, args: z.output<typeof details>): Promise<ToolData> {
  const { lead_id, start_date, target_date, ...rest } = args;
  return { ...rest, leadId: await findUser(app, lead_id), startDate: start_date, targetDate: target_date };
}
