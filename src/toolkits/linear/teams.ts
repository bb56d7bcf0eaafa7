import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { paging, projectId, teamId } from './fields.ts';
import { fetchOne, optional } from './graphql.ts';
import { findProject, findTeam, statesOf } from './names.ts';
import { listTool, objectTool, olderName, type Shape } from './tool-kinds.ts';

const team: Shape = {
  fields: 'id key name description',
  schema: () => z.looseObject({ id: z.string(), key: z.string(), name: z.string() }),
};

const state: Shape = {
  fields: 'id name type position',
  schema: () => z.looseObject({ id: z.string(), name: z.string(), type: z.string() }),
};

const cycle: Shape = {
  fields: `id number name startsAt endsAt team { id key } ${optional('isActive isNext progress')}`,
  schema: () => z.looseObject({ id: z.string(), number: z.number(), isActive: z.boolean().optional() }),
};

const defaults: Shape = {
  fields: `${team.fields} defaultIssueEstimate issueEstimationType defaultIssueState { ${state.fields} }`,
  schema: () => team.schema().extend({ defaultIssueState: state.schema().nullable() }),
};

const listTeams = listTool({
  slug: 'LINEAR_LIST_LINEAR_TEAMS',
  description: 'List the teams in the workspace with their keys, or those that work on one project.',
  keywords: 'show squads groups departments',
  input: () => z.strictObject({ project_id: projectId.optional(), ...paging }),
  result: ['teams', team],
  async list({ project_id }, app) {
    const id = await findProject(app, project_id);
    return { within: id === undefined ? undefined : { kind: 'project', id }, field: 'teams' };
  },
});

const getDefaults = objectTool({
  slug: 'LINEAR_GET_ISSUE_DEFAULTS',
  description: 'Get the default state and estimate of a team, and the scale that it estimates on.',
  keywords: 'settings points',
  tags: READS,
  input: () => z.strictObject({ team_id: teamId }),
  result: ['team', defaults],
  run: async ({ team_id }, app) => ({
    team: await fetchOne(app, 'team', await findTeam(app, team_id), defaults.fields),
  }),
});

export const teamTools: Tool[] = [
  listTeams,
  listTool({
    slug: 'LINEAR_LIST_LINEAR_STATES',
    description: "List the workflow states that a team's issues move through.",
    keywords: 'show available statuses columns stages board',
    input: () => z.strictObject({ team_id: teamId, ...paging }),
    result: ['states', state],
    list: async ({ team_id }, app) => statesOf(await findTeam(app, team_id)),
  }),
  listTool({
    slug: 'LINEAR_GET_CYCLES_BY_TEAM_ID',
    description: "List one team's cycles, with their dates and progress. The current one has isActive.",
    keywords: 'sprint iteration active next when ends',
    input: () => z.strictObject({ team_id: teamId, ...paging }),
    result: ['cycles', cycle],
    list: async ({ team_id }, app) => ({
      within: { kind: 'team', id: await findTeam(app, team_id) },
      field: 'cycles',
    }),
  }),
  listTool({
    slug: 'LINEAR_LIST_LINEAR_CYCLES',
    description: 'List the cycles of all teams, with their dates and progress.',
    keywords: 'show sprints iterations',
    input: () => z.strictObject(paging),
    result: ['cycles', cycle],
    list: async () => ({ field: 'cycles' }),
  }),
  getDefaults,
  olderName('LINEAR_GET_ALL_LINEAR_TEAMS', listTeams),
  olderName('LINEAR_CREATE_LINEAR_ISSUE_DETAILS', getDefaults),
];
