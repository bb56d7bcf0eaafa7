import { z } from 'zod';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { changedFile, commit } from './commits.ts';
import { endpoint, requestTo } from './endpoint.ts';
import { inPull, paging } from './fields.ts';
import { fetchBytes, lineRange, linesOf, linesSchema } from './long-text.ts';
import { page } from './results.ts';

export const pullChangeTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_LIST_PULL_REQUESTS_FILES',
    description:
      'List the files that a pull request changes, each with its diff. Lower per_page if the diffs are long.',
    keywords: 'pr patch changed modified touched code review',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/pulls/{pull_number}/files',
    input: () => z.strictObject({ ...inPull, ...paging }),
    // Composio's name for this list.
    result: page('details', changedFile),
  }),
  defineTool({
    slug: 'GITHUB_GET_PULL_REQUEST_DIFF',
    description:
      'Get all of the changes in a pull request as one unified diff. Read a long one in parts, by line. ' +
      'GitHub refuses one of over 300 files; list its files instead.',
    keywords: 'pr patch show view code review',
    tags: READS,
    scopes: ['repo'],
    input: () => z.strictObject({ ...inPull, ...lineRange }),
    output: () => linesSchema('diff'),
    async run({ start_line, end_line, ...args }, app) {
      const request = requestTo('GET /repos/{owner}/{repo}/pulls/{pull_number}', args);
      const bytes = await fetchBytes(app, request, 'application/vnd.github.diff');
      return linesOf('diff', bytes.toString(), { start_line, end_line });
    },
  }),
  endpoint({
    slug: 'GITHUB_LIST_COMMITS_ON_A_PULL_REQUEST',
    description: 'List the commits in a pull request, oldest first, up to 250.',
    keywords: 'pr history show included',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/pulls/{pull_number}/commits',
    input: () => z.strictObject({ ...inPull, ...paging }),
    result: page('commits', commit),
  }),
];
