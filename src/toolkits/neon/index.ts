import { lazily } from '../../engine/toolkit/schema.ts';
import { pastedKey } from '../builder/auth.ts';
import { integer, optional, pageSize, text } from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { BRANCH, branchTools, DATABASE, ENDPOINT, inProject } from './branches.ts';

const PROJECT = {
  id: String,
  name: String,
  org_id: String,
  region_id: String,
  pg_version: Number,
  created_at: String,
};

const organization = lazily(() => text('From NEON_GET_USER_ORGANIZATIONS. A personal key needs it.'));

const listOrganizations = defineTool({
  slug: 'NEON_GET_USER_ORGANIZATIONS',
  description: 'List the Neon organizations of the account, with their ids.',
  keywords: 'orgs teams',
  request: 'GET /users/me/organizations',
  output: { organizations: [{ id: String, name: String, plan: String }] },
});

const listProjects = defineTool({
  slug: 'NEON_RETRIEVE_PROJECTS_LIST',
  description: 'List or search Neon projects.',
  keywords: 'postgres databases find',
  request: 'GET /projects',
  input: () =>
    optional({
      org_id: organization(),
      search: text('Part of a name or id.'),
      limit: pageSize(400),
      cursor: text("The last result's pagination.cursor. The list ends with an empty page."),
    }),
  output: { projects: [PROJECT], pagination: { cursor: String } },
});

const getProject = defineTool({
  slug: 'NEON_ACCESS_PROJECT_DETAILS_BY_ID',
  description: 'Get a Neon project, with its settings and what it has used this period.',
  keywords: 'postgres usage storage compute consumption',
  request: 'GET /projects/{project_id}',
  input: inProject,
  output: {
    project: {
      ...PROJECT,
      settings: Object,
      compute_time_seconds: Number,
      synthetic_storage_size: Number,
      data_transfer_bytes: Number,
    },
  },
});

const createProject = defineTool({
  slug: 'NEON_CREATE_PROJECT_WITH_QUOTA_AND_SETTINGS',
  description:
    'Create a Neon project with a Postgres database. Its password and connection string are not returned.',
  keywords: 'new provision spin up serverless',
  request: 'POST /projects',
  input: () =>
    optional({
      project__name: text("The project's name."),
      project__org__id: organization(),
      project__region__id: text('Such as aws-us-east-1.'),
      project__pg__version: integer('The major version of Postgres.'),
    }),
  body: (args) => ({
    project: {
      name: args.project__name,
      org_id: args.project__org__id,
      region_id: args.project__region__id,
      pg_version: args.project__pg__version,
    },
  }),
  holdsSecrets: true,
  output: { project: PROJECT, branch: BRANCH, endpoints: [ENDPOINT], databases: [DATABASE] },
});

const listEndpoints = defineTool({
  slug: 'NEON_GET_PROJECT_ENDPOINT_INFORMATION',
  description: 'List the computes of a Neon project, with their hosts and whether they are running.',
  keywords: 'postgres endpoints active idle',
  request: 'GET /projects/{project_id}/endpoints',
  input: inProject,
  output: { endpoints: [ENDPOINT] },
});

export default defineToolkit({
  slug: 'neon',
  name: 'Neon',
  description: "Projects, branches and schemas of Neon's serverless Postgres.",
  category: 'databases',
  source: { name: "Written by hand from Neon's SDK, @neondatabase/api-client 2.7.3", date: '2026-12' },
  evidence: 'compiled',
  baseUrl: 'https://console.neon.tech/api/v2',
  auth: [pastedKey('API key', 'Make a key at https://console.neon.tech, under Settings and then API keys.')],
  tools: [listOrganizations, listProjects, getProject, createProject, listEndpoints, ...branchTools],
});
