import { z } from 'zod';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { excerpt, nested, view } from '../shared/views.ts';
import { direction, inRepository, paging, timestamp } from './fields.ts';
import { listFrom, objectFrom, pageSchema } from './replies.ts';
import { loginOnly, pageView } from './views.ts';

const repositorySchema = z.looseObject({
  name: z.string(),
  full_name: z.string(),
  owner: z.looseObject({ login: z.string() }),
  description: z.string().nullable(),
  private: z.boolean(),
  default_branch: z.string(),
  html_url: z.string(),
});

const mainFields = [
  'name',
  'full_name',
  'html_url',
  'private',
  'fork',
  'archived',
  'default_branch',
  'language',
  'stargazers_count',
  'open_issues_count',
  'pushed_at',
];

const repositoryInBrief = view(mainFields, { owner: loginOnly, description: excerpt });

const repositoryInFull = view(
  [
    'id',
    ...mainFields,
    'description',
    'homepage',
    'clone_url',
    'topics',
    'visibility',
    'forks_count',
    'created_at',
    'updated_at',
    'has_issues',
    'permissions',
    'allow_merge_commit',
    'allow_squash_merge',
    'allow_rebase_merge',
  ],
  { owner: loginOnly, license: nested(view(['spdx_id', 'name'])), parent: nested(view(['full_name'])) },
);

const getRepository = defineTool({
  slug: 'GITHUB_GET_A_REPOSITORY',
  description:
    "Get a repository's details, such as its default branch, stars and this account's permissions.",
  keywords: 'repo project info about stats forks license language',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () => z.strictObject(inRepository),
  output: () => repositorySchema,
  run: async ({ owner, repo }, app) =>
    objectFrom(await app({ method: 'GET', path: path`/repos/${owner}/${repo}` })),
  forAgent: repositoryInFull,
});

const listOwnRepositories = defineTool({
  slug: 'GITHUB_LIST_REPOSITORIES_FOR_THE_AUTHENTICATED_USER',
  description:
    'List the repositories that the connected account owns, collaborates on or can reach through an organization.',
  keywords: 'show my repos projects private public',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({
      type: z.enum(['all', 'owner', 'public', 'private', 'member']).optional(),
      sort: z.enum(['created', 'updated', 'pushed', 'full_name']).optional().describe('Default: full_name.'),
      direction,
      since: timestamp('Only repositories updated after this.'),
      before: timestamp('Only repositories updated before this.'),
      ...paging,
    }),
  output: () => pageSchema('repositories', repositorySchema),
  run: async (query, app) =>
    listFrom(await app({ method: 'GET', path: '/user/repos', query }), 'repositories'),
  forAgent: pageView('repositories', repositoryInBrief),
});

export const repositoryTools: Tool[] = [getRepository, listOwnRepositories];
