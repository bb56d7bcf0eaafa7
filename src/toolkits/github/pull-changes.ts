import type { Tool } from '../../engine/toolkit/tool.ts';
import { defineTool } from './api.ts';
import { changedFile, commit } from './commits.ts';
import { inPull, paging } from './fields.ts';
import { lineRange, lines } from './long-text.ts';
import { page } from './results.ts';

export const pullChangeTools: Tool[] = [
  defineTool({
    slug: 'GITHUB_LIST_PULL_REQUESTS_FILES',
    description:
      'List the files that a pull request changes, each with its diff. Lower per_page if the diffs are long.',
    keywords: 'pr patch changed modified touched code review',
    examples: 'which files changed in the pr; what does the pull request touch; list modified files',
    request: 'GET /repos/{owner}/{repo}/pulls/{pull_number}/files',
    input: () => ({ ...inPull, ...paging }),
    // Composio's name for this list.
    ...page('details', changedFile),
  }),
  defineTool({
    slug: 'GITHUB_GET_PULL_REQUEST_DIFF',
    description:
      'Get all of the changes in a pull request as one unified diff. Read a long one in parts, by line. ' +
      'GitHub refuses one of over 300 files; list its files instead.',
    keywords: 'pr patch show view code review',
    examples: 'show the diff of the pr; get the code changes in the pull request; what changed in the pr',
    request: 'GET /repos/{owner}/{repo}/pulls/{pull_number}',
    input: () => ({ ...inPull, ...lineRange }),
    ...lines('diff', 'application/vnd.github.diff'),
  }),
  defineTool({
    slug: 'GITHUB_LIST_COMMITS_ON_A_PULL_REQUEST',
    description: 'List the commits in a pull request, oldest first, up to 250.',
    keywords: 'pr history show included',
    examples: 'what commits are in the pr',
    request: 'GET /repos/{owner}/{repo}/pulls/{pull_number}/commits',
    input: () => ({ ...inPull, ...paging }),
    ...page('commits', commit),
  }),
];
