import { z } from 'zod';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { nested, view } from '../shared/views.ts';
import { endpoint, requestTo } from './endpoint.ts';
import { direction, paging, rawResponse, responseDetail, text } from './fields.ts';
import { issue } from './issues.ts';
import { repository } from './repositories.ts';
import { countedPage } from './results.ts';
import { user } from './users.ts';
import { fullNameOnly } from './views.ts';

const REACTIONS = ['+1', '-1', 'smile', 'thinking_face', 'heart', 'tada'].map((name) => `reactions-${name}`);
export const ISSUE_ORDERS = ['created', 'updated', 'comments', 'interactions', 'reactions'];
export const REPOSITORY_ORDERS = ['stars', 'forks', 'help-wanted-issues', 'updated'];

const codeMatches = countedPage('items', {
  schema: () =>
    z.looseObject({
      path: z.string(),
      html_url: z.string(),
      repository: z.looseObject({ full_name: z.string() }),
    }),
  brief: view(['path', 'html_url'], { repository: fullNameOnly, text_matches: nested(view(['fragment'])) }),
});

function searchInput(example: string, orders: string[]): z.ZodObject {
  return z.strictObject({
    q: text.describe(`Words and qualifiers, as in ${example}`),
    sort: z.enum(orders).optional().describe('Default: best match.'),
    order: direction,
    ...paging,
  });
}

export const searchTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_SEARCH_ISSUES_AND_PULL_REQUESTS',
    description: 'Search issues and pull requests across repositories, by words and qualifiers.',
    keywords: 'find look up tickets bugs prs duplicates mentioning about reported',
    tags: READS,
    route: 'GET /search/issues',
    input: () =>
      searchInput(
        '"crash repo:acme/app is:issue is:open label:bug assignee:@me". ' +
          'Include is:issue or is:pull-request: some tokens are refused without one.',
        [...ISSUE_ORDERS, ...REACTIONS],
      ).extend({ raw_response: rawResponse, response_detail: responseDetail }),
    result: countedPage('items', issue),
  }),
  defineTool({
    slug: 'GITHUB_SEARCH_CODE',
    description: 'Search the code on default branches, and get the files and the fragments that match.',
    keywords: 'find grep where used defined function symbol string usages codebase source',
    tags: READS,
    scopes: ['repo'],
    input: () => searchInput('"parseConfig repo:acme/app language:go path:src".', ['indexed']),
    output: codeMatches.schema,
    async run(args, app) {
      const headers = { accept: 'application/vnd.github.text-match+json' };
      return codeMatches.from(await app({ ...requestTo('GET /search/code', args), headers }));
    },
    forAgent: codeMatches.forAgent,
  }),
  endpoint({
    slug: 'GITHUB_SEARCH_REPOSITORIES',
    description: 'Search all of GitHub for repositories, by words and qualifiers.',
    keywords: 'find look up discover repos projects libraries open source',
    tags: READS,
    route: 'GET /search/repositories',
    input: () => searchInput('"http client language:rust stars:>500".', REPOSITORY_ORDERS),
    result: countedPage('items', repository),
  }),
  endpoint({
    slug: 'GITHUB_SEARCH_USERS',
    description: 'Search for people and organizations on GitHub, by name, email, place or language.',
    keywords: 'find look up developers accounts username handle',
    tags: READS,
    scopes: [],
    route: 'GET /search/users',
    input: () =>
      searchInput('"lovelace location:london type:user".', ['followers', 'repositories', 'joined']),
    result: countedPage('items', user),
  }),
];
