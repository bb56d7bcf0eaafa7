import { scopesOf } from '../builder/auth.ts';
import { optional, text, texts } from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { cursor, inOrganization, issueTools, withNextCursor } from './issues.ts';

const NAMED = { id: String, slug: String, name: String };
const RELEASE = {
  version: String,
  dateCreated: String,
  dateReleased: String,
  newGroups: Number,
  projects: [{ slug: String }],
};

const listOrganizations = defineTool({
  slug: 'SENTRY_LIST_YOUR_ORGANIZATIONS',
  description: 'List the Sentry organizations of the account, with their slugs.',
  keywords: 'orgs workspaces',
  scopes: ['org:read'],
  request: 'GET /organizations/',
  input: () => ({ cursor: cursor().optional() }),
  list: 'organizations',
  result: withNextCursor,
  output: { organizations: [NAMED], next_cursor: String },
});

const listProjects = defineTool({
  slug: 'SENTRY_RETRIEVE_ORGANIZATION_PROJECTS',
  description: 'List the projects of a Sentry organization.',
  keywords: 'apps services',
  scopes: ['org:read'],
  request: 'GET /organizations/{organization_id_or_slug}/projects/',
  input: () => ({ ...inOrganization(), cursor: cursor().optional() }),
  list: 'projects',
  result: withNextCursor,
  output: { projects: [{ ...NAMED, platform: String, environments: [String] }], next_cursor: String },
});

const listReleases = defineTool({
  slug: 'SENTRY_LIST_ORGANIZATION_RELEASES',
  description: 'List the releases that Sentry knows, newest first, with how many new issues each brought.',
  keywords: 'versions deploys regression',
  scopes: ['project:releases'],
  request: 'GET /organizations/{organization_id_or_slug}/releases/',
  input: () => ({
    ...inOrganization(),
    ...optional({ query: text('Part of a version.'), cursor: cursor() }),
  }),
  list: 'releases',
  result: withNextCursor,
  output: { releases: [RELEASE], next_cursor: String },
});

const createRelease = defineTool({
  slug: 'SENTRY_CREATE_RELEASE_FOR_ORGANIZATION',
  description: 'Record a new release in Sentry.',
  keywords: 'version deploy ship',
  scopes: ['project:releases'],
  request: 'POST /organizations/{organization_id_or_slug}/releases/',
  input: () => ({
    ...inOrganization(),
    version: text('Such as 1.4.0, or a commit hash.'),
    projects: texts('The slugs of its projects.').min(1),
    ...optional({
      ref: text('Its commit or tag.'),
      url: text('A page about it.'),
      dateReleased: text('An ISO 8601 time.'),
    }),
  }),
  output: RELEASE,
});

const tools = [...issueTools, listOrganizations, listProjects, listReleases, createRelease];

export default defineToolkit({
  slug: 'sentry',
  name: 'Sentry',
  description: 'Errors, stack traces, projects and releases in Sentry.',
  category: 'developer tools',
  source: { name: "Written by hand from Sentry's SDK, @sentry/api 0.1.0", date: '2026-12' },
  evidence: 'compiled',
  baseUrl: 'https://sentry.io/api/0',
  auth: [
    {
      scheme: 'OAUTH2',
      authorizeUrl: 'https://sentry.io/oauth/authorize/',
      tokenUrl: 'https://sentry.io/oauth/token/',
      scopes: scopesOf(tools),
    },
    {
      scheme: 'BEARER_TOKEN',
      directions: `Make a personal token at https://sentry.io/settings/account/api/auth-tokens/ with the scopes ${scopesOf(tools).join(', ')}.`,
    },
  ],
  tools,
});
