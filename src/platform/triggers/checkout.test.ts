import { expect, test } from 'vitest';
import { withPullRequest } from './checkout.ts';

const SHOP = 'https://gitlab.com/acme/web/shop';
const MERGE_REQUEST = 'GITLAB_NEW_MERGE_REQUEST_TRIGGER';

test.each([
  [MERGE_REQUEST, `${SHOP}/-/merge_requests/12`, 'refs/merge-requests/12/head'],
  [MERGE_REQUEST, `${SHOP}/-/merge_requests/12/../../heads/x`, 'develop'],
  [MERGE_REQUEST, `${SHOP}-fork/-/merge_requests/12`, 'develop'],
  [MERGE_REQUEST, 'https://other.example/acme/web/shop/-/merge_requests/12', 'develop'],
  [MERGE_REQUEST, undefined, 'develop'],
  ['GITLAB_NEW_ISSUE_TRIGGER', `${SHOP}/-/merge_requests/12`, 'develop'],
])('%s about %s checks out %s', (slug, web_url, ref) => {
  const other = { url: 'https://gitlab.com/acme/web/library' };
  const config = { repositories: [{ url: `${SHOP}.git`, ref: 'develop' }, other] };
  expect(withPullRequest(config, slug, { web_url }).repositories).toEqual([
    { url: `${SHOP}.git`, ref },
    other,
  ]);
});
