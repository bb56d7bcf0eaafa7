import { z } from 'zod';
import { pastedKey } from '../builder/auth.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { databaseTools, ref } from './database.ts';

const listProjects = defineTool({
  slug: 'SUPABASE_LIST_ALL_PROJECTS',
  description: 'List the Supabase projects of the account, with their refs and status.',
  keywords: 'databases apps instances',
  scopes: ['projects:read'],
  request: 'GET /projects',
  list: 'projects',
  output: {
    projects: [
      { id: String, ref: String, name: String, organization_slug: String, region: String, status: String },
    ],
  },
});

const getHealth = defineTool({
  slug: 'SUPABASE_GETS_PROJECT_S_SERVICE_HEALTH_STATUS',
  description: "Check whether a Supabase project's services are healthy.",
  keywords: 'up down outage status',
  scopes: ['projects:read'],
  request: 'GET /projects/{ref}/health',
  input: () => ({
    ref: ref(),
    services: z
      .array(z.enum(['auth', 'db', 'pooler', 'realtime', 'rest', 'storage']))
      .min(1)
      .default(['auth', 'db', 'rest'])
      .describe('Which to check.'),
  }),
  list: 'services',
  output: { services: [{ name: String, status: String, error: String }] },
});

const getAdvice = defineTool({
  slug: 'SUPABASE_GET_SECURITY_ADVISORS',
  description:
    'List the security problems that Supabase finds in a project, such as tables without row level security.',
  keywords: 'rls audit lint exposed',
  scopes: ['database:read'],
  request: 'GET /projects/{ref}/advisors/security',
  input: () => ({ ref: ref() }),
  output: { lints: [{ title: String, level: String, detail: String, remediation: String }] },
});

const listFunctions = defineTool({
  slug: 'SUPABASE_LIST_ALL_FUNCTIONS',
  description: 'List the edge functions of a Supabase project.',
  keywords: 'serverless deployed',
  scopes: ['edge_functions:read'],
  request: 'GET /projects/{ref}/functions',
  input: () => ({ ref: ref() }),
  list: 'functions',
  output: {
    functions: [{ slug: String, name: String, status: String, version: Number, verify_jwt: Boolean }],
  },
});

const listBuckets = defineTool({
  slug: 'SUPABASE_LISTS_ALL_BUCKETS',
  description: 'List the storage buckets of a Supabase project.',
  keywords: 'files objects uploads',
  scopes: ['storage:read'],
  request: 'GET /projects/{ref}/storage/buckets',
  input: () => ({ ref: ref() }),
  list: 'buckets',
  output: { buckets: [{ id: String, name: String, public: Boolean }] },
});

export default defineToolkit({
  slug: 'supabase',
  name: 'Supabase',
  description: 'SQL, tables, migrations and health of Supabase projects.',
  category: 'developer tools',
  source: {
    name: 'Written by hand from @supabase/mcp-server-supabase 0.13.0 and supabase-management-js 2.0.2',
    date: '2026-12',
  },
  evidence: 'compiled',
  baseUrl: 'https://api.supabase.com/v1',
  auth: [
    {
      scheme: 'OAUTH2',
      authorizeUrl: 'https://api.supabase.com/v1/oauth/authorize',
      tokenUrl: 'https://api.supabase.com/v1/oauth/token',
      clientAuth: 'basic',
      // Supabase's scopes are chosen when the OAuth app is registered.
      scopes: [],
    },
    pastedKey(
      'Personal access token',
      'Make a token at https://supabase.com/dashboard/account/tokens. It starts with "sbp_"; a project\'s anon or service key will not do.',
    ),
  ],
  tools: [listProjects, ...databaseTools, getHealth, getAdvice, listFunctions, listBuckets],
});
