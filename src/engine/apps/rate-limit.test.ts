import { expect, test } from 'vitest';
import { useToolkit } from '../../../test/support/apps.ts';
import { startHost } from '../../../test/support/hosts.ts';
import github from '../../toolkits/github/index.ts';
import gmail from '../../toolkits/gmail/index.ts';
import linear from '../../toolkits/linear/index.ts';
import reddit from '../../toolkits/reddit/index.ts';
import shopify from '../../toolkits/shopify/index.ts';
import slack from '../../toolkits/slack/index.ts';

/** The app's clock, which is years from this machine's. */
const NOW = Date.UTC(2020, 0, 1);
const budget = (left, prefix = 'x-ratelimit', reset = NOW / 1000 + 900) => ({
  [`${prefix}-remaining`]: left,
  [`${prefix}-reset`]: reset,
});
const googleLimit = (more) => ({
  error: { message: 'Quota', errors: [{ reason: 'rateLimitExceeded' }], ...more },
});
const throttleStatus = { currentlyAvailable: 100, restoreRate: 50 };

test.each([
  ['a 403 with retry-after', github, 403, { 'retry-after': 90, ...budget(4000) }, {}, 90],
  ['a 403 with a spent budget', github, 403, budget(0), {}, 900],
  [
    'a 403 that only says so',
    github,
    403,
    budget(4000),
    { message: 'You have exceeded a secondary rate limit.' },
    60,
  ],
  [
    'a 403 for want of a permission',
    github,
    403,
    budget(4000),
    { message: 'Must have admin rights' },
    undefined,
  ],
  ['a 200 from GraphQL', github, 200, budget(0), { errors: [{ type: 'RATE_LIMITED' }] }, 900],
  ['a 429 with a date', github, 429, { 'retry-after': new Date(NOW + 30_000).toUTCString() }, {}, 30],
  ['a 429 with seconds to go', github, 429, { 'ratelimit-reset': 12 }, {}, 12],
  ["Slack's 200", slack, 200, { 'retry-after': 30 }, { ok: false, error: 'ratelimited' }, 30],
  ["Google's 403", gmail, 403, {}, googleLimit(), 60],
  ["Google's 403 with a delay", gmail, 403, {}, googleLimit({ details: [{ retryDelay: '17s' }] }), 17],
  [
    "Linear's 400",
    linear,
    400,
    {
      ...budget(0, 'x-ratelimit-requests', NOW + 45_000),
      ...budget(9, 'x-ratelimit-complexity', NOW + 99_000),
    },
    { errors: [{ message: 'Too many', extensions: { code: 'RATELIMITED' } }] },
    45,
  ],
  [
    "Shopify's 200",
    shopify,
    200,
    {},
    {
      errors: [{ extensions: { code: 'THROTTLED' } }],
      extensions: { cost: { requestedQueryCost: 700, throttleStatus } },
    },
    12,
  ],
  [
    "Reddit's 200",
    reddit,
    200,
    {},
    { json: { ratelimit: 540, errors: [['RATELIMIT', 'Take a break']] } },
    540,
  ],
])('the wait of a rate limit is reported: %s', async (_name, toolkit, status, headers, body, seconds) => {
  const host = await startHost(null, (_request, response) =>
    response.writeHead(status, { date: new Date(NOW).toUTCString(), ...headers }).end(JSON.stringify(body)),
  );
  const values = { token: 'a-token', access_token: 'a-token', subdomain: 'shop' };
  const { app } = useToolkit(toolkit, { baseUrl: `http://${host.address}`, values });
  const { message } = await app({ method: 'POST', path: '/' }).catch((error) => error);
  expect(/Try again in (\d+) seconds\.$/.exec(message)?.[1]).toBe(seconds?.toString());
  expect(host.requests).toHaveLength(1);
});
