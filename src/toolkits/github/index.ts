import type { Toolkit } from '../../engine/toolkit/toolkit.ts';
import { commentTools } from './comments.ts';
import { commitTools } from './commits.ts';
import { contentTools } from './contents.ts';
import { describeError } from './errors.ts';
import { issueTools } from './issues.ts';
import { labelTools } from './labels.ts';
import { pullTools } from './pulls.ts';
import { repositoryTools } from './repositories.ts';
import { searchTools } from './search.ts';
import { identify, userTools } from './users.ts';

export default {
  slug: 'github',
  name: 'GitHub',
  description: 'Issues, pull requests, repositories, files and commits on GitHub.',
  category: 'developer tools',
  source: { name: "Written by hand from GitHub's REST API description", date: '2026-10' },
  evidence: 'tested',
  baseUrl: 'https://api.github.com',
  headers: { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' },
  auth: [
    {
      scheme: 'OAUTH2',
      authorizeUrl: 'https://github.com/login/oauth/authorize',
      tokenUrl: 'https://github.com/login/oauth/access_token',
      scopes: ['repo'],
      revocation: { url: 'https://api.github.com/applications/{client_id}/token', style: 'delete' },
    },
    {
      scheme: 'BEARER_TOKEN',
      directions:
        'Make a token at https://github.com/settings/personal-access-tokens/new with read and write access to ' +
        'Contents, Issues and Pull requests in the repositories that agents may use. ' +
        'A classic token needs the repo scope.',
    },
  ],
  identify,
  describeError,
  tools: [
    ...issueTools,
    ...commentTools,
    ...labelTools,
    ...searchTools,
    ...pullTools,
    ...repositoryTools,
    ...contentTools,
    ...commitTools,
    ...userTools,
  ],
} satisfies Toolkit;
