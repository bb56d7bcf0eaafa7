import type { EnvironmentConfig } from '../environments/config.ts';
import { repositoryNameOf } from '../environments/repositories.ts';

/** For each trigger type about pull requests: the field with the page's URL, that URL's form, and where the refs are. */
const PULL_REQUEST_EVENTS = new Map([
  ['GITHUB_PULL_REQUEST_EVENT', { field: 'url', page: /^(https:.+)\/pull\/(\d{1,10})$/, refs: 'refs/pull' }],
  [
    'GITLAB_NEW_MERGE_REQUEST_TRIGGER',
    { field: 'web_url', page: /^(https:.+)\/-\/merge_requests\/(\d{1,10})$/, refs: 'refs/merge-requests' },
  ],
]);

/** Has a listed repository check out the event's pull request. Of the event, only a number gets into the environment. */
export function withPullRequest(config: EnvironmentConfig, slug: string, data: unknown): EnvironmentConfig {
  const kind = PULL_REQUEST_EVENTS.get(slug);
  const [, address = '', number] = kind?.page.exec(Object(data)[kind.field]) ?? [];
  if (!kind || !config.repositories || !URL.canParse(address)) return config;
  const repositories = config.repositories.map((repository) =>
    repositoryNameOf(repository.url) === repositoryNameOf(address)
      ? { ...repository, ref: `${kind.refs}/${number}/head` }
      : repository,
  );
  return { ...config, repositories };
}
