import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES } from '../shared/tags.ts';
import { day, paging, projectId, text } from './fields.ts';
import { mutate } from './graphql.ts';
import { findProject } from './names.ts';
import { listTool, objectTool, type Shape } from './tool-kinds.ts';

const statusUpdate: Shape = {
  fields: 'id url health createdAt user { id name } project { id name } body',
  schema: () =>
    z.looseObject({ id: z.string(), body: z.string(), health: z.string(), createdAt: z.string() }),
};

const milestone: Shape = {
  fields: 'id name description targetDate',
  schema: () => z.looseObject({ id: z.string(), name: z.string(), targetDate: z.string().nullable() }),
};

export const projectProgressTools: Tool[] = [
  objectTool({
    slug: 'LINEAR_CREATE_PROJECT_UPDATE',
    description: 'Post a status update on a project, saying whether it is on track, at risk or off track.',
    keywords: 'write weekly progress report health',
    tags: CREATES,
    input: () =>
      z.strictObject({
        project_id: projectId,
        body: text.describe('Markdown.'),
        health: z.enum(['onTrack', 'atRisk', 'offTrack']).optional(),
        is_diff_hidden: z.boolean().optional().describe('Hide the changes since the last update.'),
      }),
    result: ['projectUpdate', statusUpdate],
    async run({ project_id, is_diff_hidden, ...rest }, app) {
      const input = { ...rest, projectId: await findProject(app, project_id), isDiffHidden: is_diff_hidden };
      const fields = `projectUpdate { ${statusUpdate.fields} }`;
      return mutate(app, 'projectUpdateCreate', { input: ['ProjectUpdateCreateInput!', input] }, fields);
    },
  }),
  listTool({
    slug: 'LINEAR_LIST_PROJECT_UPDATES',
    description: 'List the status updates that were posted on one project or on all of them, newest first.',
    keywords: 'read weekly progress reports health',
    input: () => z.strictObject({ project_id: projectId.optional(), ...paging }),
    result: ['project_updates', statusUpdate],
    async list({ project_id }, app) {
      const id = await findProject(app, project_id);
      return { within: id === undefined ? undefined : { kind: 'project', id }, field: 'projectUpdates' };
    },
  }),
  objectTool({
    slug: 'LINEAR_CREATE_PROJECT_MILESTONE',
    description: 'Add a milestone to a project, with a target date.',
    keywords: 'new phase stage checkpoint deadline',
    tags: CREATES,
    input: () =>
      z.strictObject({
        project_id: projectId,
        name: text,
        description: z.string().optional().describe('Markdown.'),
        target_date: day.optional(),
        sort_order: z.number().optional(),
      }),
    result: ['projectMilestone', milestone],
    async run({ project_id, target_date, sort_order, ...rest }, app) {
      const input = {
        ...rest,
        projectId: await findProject(app, project_id),
        targetDate: target_date,
        sortOrder: sort_order,
      };
      const fields = `projectMilestone { ${milestone.fields} }`;
      return mutate(
        app,
        'projectMilestoneCreate',
        { input: ['ProjectMilestoneCreateInput!', input] },
        fields,
      );
    },
  }),
];
