import { z } from 'zod';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { READS, UPDATES } from '../shared/tags.ts';
import { endpoint } from './endpoint.ts';
import { direction, inRepository, paging } from './fields.ts';
import { repository } from './repositories.ts';
import { done, page } from './results.ts';
import { user } from './users.ts';

export const starTools: Tool[] = [
  defineTool({
    slug: 'GITHUB_STAR_A_REPOSITORY_FOR_THE_AUTHENTICATED_USER',
    description: 'Star a repository as the connected account.',
    keywords: 'give favorite bookmark like repo',
    tags: UPDATES,
    scopes: ['repo'],
    input: () => z.strictObject(inRepository),
    output: done.schema,
    // GitHub wants no body here, not even an empty object.
    run: async ({ owner, repo }, app) =>
      done.from(await app({ method: 'PUT', path: path`/user/starred/${owner}/${repo}` })),
  }),
  endpoint({
    slug: 'GITHUB_UNSTAR_REPOSITORY',
    description: "Take the connected account's star off a repository.",
    keywords: 'remove unfavorite unlike repo',
    tags: UPDATES,
    route: 'DELETE /user/starred/{owner}/{repo}',
    input: () => z.strictObject(inRepository),
    result: done,
  }),
  endpoint({
    slug: 'GITHUB_LIST_REPOSITORIES_STARRED_BY_THE_AUTHENTICATED_USER',
    description: 'List the repositories that the connected account has starred, latest first.',
    keywords: 'show my stars favorites bookmarks repos',
    tags: READS,
    route: 'GET /user/starred',
    input: () => z.strictObject({ sort: z.enum(['created', 'updated']).optional(), direction, ...paging }),
    result: page('repositories', repository),
  }),
  endpoint({
    slug: 'GITHUB_LIST_STARGAZERS',
    description: 'List the people who have starred a repository.',
    keywords: 'show fans repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/stargazers',
    input: () => z.strictObject({ ...inRepository, ...paging }),
    result: page('stargazers', user),
  }),
];
