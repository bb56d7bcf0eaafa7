import { z } from 'zod';
import { pathSegment } from '../../engine/toolkit/path.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, READS } from '../shared/tags.ts';
import { excerpt, nested, view } from '../shared/views.ts';
import { endpoint } from './endpoint.ts';
import { direction, inRepository, paging, positiveInteger, rawResponse, text, timestamp } from './fields.ts';
import { one, page, type Resource } from './results.ts';
import { fullNameOnly, loginOnly } from './views.ts';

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
const facts = ['description', 'homepage', 'clone_url', 'topics', 'forks_count', 'created_at', 'updated_at'];
const settings = [
  'visibility',
  'has_issues',
  'allow_merge_commit',
  'allow_squash_merge',
  'allow_rebase_merge',
];

export const repository: Resource = {
  schema: () =>
    z.looseObject({
      name: z.string(),
      full_name: z.string(),
      owner: z.looseObject({ login: z.string() }),
      description: z.string().nullable(),
      private: z.boolean(),
      default_branch: z.string(),
      html_url: z.string(),
    }),
  brief: view(mainFields, { owner: loginOnly, description: excerpt }),
  full: view(['id', ...mainFields, ...facts, ...settings, 'permissions'], {
    owner: loginOnly,
    license: nested(view(['spdx_id', 'name'])),
    parent: fullNameOnly,
  }),
};

const flag = z.boolean().optional();
const order = {
  sort: z.enum(['created', 'updated', 'pushed', 'full_name']).optional(),
  direction,
  ...paging,
};

export const repositoryTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_GET_A_REPOSITORY',
    description:
      "Get a repository's details, such as its default branch, stars and this account's permissions.",
    keywords: 'repo project info about stats how many forks license language',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}',
    input: () => z.strictObject(inRepository),
    result: one(repository),
  }),
  endpoint({
    slug: 'GITHUB_LIST_REPOSITORIES_FOR_THE_AUTHENTICATED_USER',
    description:
      'List the repositories that the connected account owns, collaborates on or can reach through an organization.',
    keywords: 'show my repos projects private public',
    tags: READS,
    route: 'GET /user/repos',
    input: () =>
      z.strictObject({
        type: z.enum(['all', 'owner', 'public', 'private', 'member']).optional(),
        since: timestamp('Only repositories updated after this.'),
        before: timestamp('Only repositories updated before this.'),
        ...order,
        raw_response: rawResponse,
      }),
    result: page('repositories', repository),
  }),
  endpoint({
    slug: 'GITHUB_LIST_ORGANIZATION_REPOSITORIES',
    description: 'List the repositories of an organization.',
    keywords: 'show our company org repos projects',
    tags: READS,
    route: 'GET /orgs/{org}/repos',
    input: () =>
      z.strictObject({
        org: pathSegment,
        type: z.enum(['all', 'public', 'private', 'forks', 'sources', 'member']).optional(),
        ...order,
      }),
    result: page('repositories', repository),
  }),
  endpoint({
    slug: 'GITHUB_CREATE_A_REPOSITORY_FOR_THE_AUTHENTICATED_USER',
    description: 'Create a repository that the connected account owns. It is public unless private is true.',
    keywords: 'new make start set up init repo project',
    tags: CREATES,
    route: 'POST /user/repos',
    input: () =>
      z.strictObject({
        name: text,
        description: z.string().optional(),
        private: flag,
        auto_init: flag.describe('Make a first commit, with a README. Branches need one.'),
        gitignore_template: text.optional().describe('Such as "Node".'),
        license_template: text.optional().describe('Such as "mit".'),
        homepage: z.string().optional(),
        is_template: flag,
        team_id: positiveInteger.optional(),
        has_issues: flag,
        has_projects: flag,
        has_wiki: flag,
        has_discussions: flag,
        has_downloads: flag,
        allow_merge_commit: flag,
        allow_squash_merge: flag,
        allow_rebase_merge: flag,
        allow_auto_merge: flag,
        delete_branch_on_merge: flag,
        merge_commit_title: z.enum(['PR_TITLE', 'MERGE_MESSAGE']).optional(),
        merge_commit_message: z.enum(['PR_BODY', 'PR_TITLE', 'BLANK']).optional(),
        squash_merge_commit_title: z.enum(['PR_TITLE', 'COMMIT_OR_PR_TITLE']).optional(),
        squash_merge_commit_message: z.enum(['PR_BODY', 'COMMIT_MESSAGES', 'BLANK']).optional(),
      }),
    result: one(repository),
  }),
  endpoint({
    slug: 'GITHUB_CREATE_A_FORK',
    description:
      'Fork a repository into the connected account or an organization. Its files may take a minute to appear.',
    keywords: 'my own copy clone duplicate contribute repo',
    tags: CREATES,
    route: 'POST /repos/{owner}/{repo}/forks',
    input: () =>
      z.strictObject({
        ...inRepository,
        organization: text.optional().describe('Default: the connected account.'),
        name: text.optional().describe("The fork's name."),
        default_branch_only: flag,
      }),
    result: one(repository),
  }),
];
