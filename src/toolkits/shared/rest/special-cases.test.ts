import { expect, test } from 'vitest';
import { KEY, mockApp } from '../../../../test/support/rest-apps.ts';

async function connect(slug) {
  const { default: toolkit } = await import(`../../${slug}/index.ts`);
  return { ...(await mockApp(toolkit)), toolkit };
}

const SECRET = 'secret-in-passing';
const NEON_REPLY = {
  branch: { id: 'br-1' },
  endpoints: [{ host: 'ep-1.neon.tech' }],
  roles: [{ name: 'owner', password: SECRET }],
  connection_uris: [{ connection_uri: `postgres://owner:${SECRET}@ep-1.neon.tech/db` }],
};

test.each([
  ['neon', 'create_new_project_branch', { project_id: 'p' }, NEON_REPLY, 'ep-1.neon.tech'],
  ['neon', 'create_project_with_quota_and_settings', {}, NEON_REPLY, 'ep-1.neon.tech'],
  [
    'posthog',
    'list_organization_projects',
    {},
    { results: [{ name: 'Shop', api_token: SECRET, secret_api_token: SECRET }] },
    'Shop',
  ],
])('%s %s keeps the credentials in its reply from programs too', async (slug, action, args, reply, kept) => {
  const app = await connect(slug);
  app.answer(reply);
  const result = JSON.stringify((await app.run(action, args)).full);
  expect(result).toContain(kept);
  expect(result).not.toContain(SECRET);
});

test.each([
  [
    'reddit',
    'post_reddit_comment',
    { thing_id: 't3_a', text: 'x' },
    { json: { errors: [['THREAD_LOCKED', 'locked', 'parent']] } },
    /400.*THREAD_LOCKED/,
  ],
  [
    'reddit',
    'post_reddit_comment',
    { thing_id: 't3_a', text: 'x' },
    { json: { errors: [['RATELIMIT', 'slow down']] } },
    /429.*slow down/,
  ],
  [
    'shopify',
    'graph_ql_query',
    { query: '{ x }' },
    { errors: [{ message: 'No field x' }] },
    /400.*No field x/,
  ],
  [
    'shopify',
    'graph_ql_query',
    { query: '{ x }' },
    { errors: [{ extensions: { code: 'THROTTLED' } }] },
    /429/,
  ],
  [
    'shopify',
    'create_product',
    { title: 'x' },
    { data: { productCreate: { userErrors: [{ message: 'Title is taken' }] } } },
    /Title is taken/,
  ],
  ['shopify', 'get_order', { order_id: 1 }, { data: { order: null } }, /no such order/],
  ['firecrawl', 'scrape', { url: 'x' }, { success: false, error: 'No such host' }, /No such host/],
  [
    'serpapi',
    'search',
    { query: 'x' },
    { search_metadata: { status: 'Error' }, error: 'Try later' },
    /Try later/,
  ],
  [
    'perplexityai',
    'execute_agent',
    { input: 'x' },
    { status: 'failed', error: { message: 'Overloaded' } },
    /Overloaded/,
  ],
  ['hackernews', 'get_item', { id: 1 }, null, /nothing by that id/],
])('%s %s fails on an error inside a 200 (%#)', async (slug, action, args, reply, message) => {
  const app = await connect(slug);
  app.answer(reply);
  await expect(app.run(action, args)).rejects.toThrow(message);
});

const SENTRY_ISSUES = ['sentry', 'list_an_organizations_issues', { organization_id_or_slug: 'o' }, []];
const sentryLink = (more) =>
  `<https://sentry.io/?cursor=0:0:1>; rel="previous"; results="true"; cursor="0:0:1", <https://sentry.io/?cursor=0:100:0>; rel="next"; results="${more}"; cursor="0:100:0"`;

test.each([
  [...SENTRY_ISSUES, sentryLink(true), { next_cursor: '0:100:0' }],
  [...SENTRY_ISSUES, sentryLink(false), { next_cursor: null }],
  [
    'freshdesk',
    'get_tickets',
    {},
    [],
    '<https://acme.freshdesk.com/api/v2/tickets?per_page=5&page=2>; rel="next"',
    { next_page: 2 },
  ],
  ['freshdesk', 'get_tickets', {}, [], undefined, { next_page: null }],
  [
    'confluence',
    'get_pages',
    {},
    { _links: { next: '/wiki/api/v2/pages?cursor=a%3D%3D&limit=5' } },
    undefined,
    { next_cursor: 'a==' },
  ],
  [
    'posthog',
    'list_dashboards',
    { project_id: 1 },
    { next: 'https://us.posthog.com/x?limit=100&offset=100' },
    undefined,
    { next_offset: 100 },
  ],
  [
    'firecrawl',
    'crawl_get',
    { id: 'j' },
    { next: 'https://api.firecrawl.dev/v2/crawl/j?skip=12' },
    undefined,
    { next_skip: 12 },
  ],
])('%s %s shows an agent the way to the next page (%#)', async (slug, action, args, reply, link, seen) => {
  const app = await connect(slug);
  app.answer(reply, { headers: link && { link } });
  expect(await app.see(action, args)).toMatchObject(seen);
});

test.each([
  [
    'clickup',
    'get_tasks',
    { list_id: 9, statuses: ['to do', 'done'] },
    '/api/v2/list/9/task?statuses%5B%5D=to+do&statuses%5B%5D=done',
  ],
  [
    'calendly',
    'get_event',
    { uuid: 'https://api.calendly.com/scheduled_events/AB-1' },
    '/scheduled_events/AB-1',
  ],
  [
    'discordbot',
    'add_my_message_reaction',
    { channel_id: '1', message_id: '2', emoji: '👍' },
    '/api/v10/channels/1/messages/2/reactions/%F0%9F%91%8D/@me',
  ],
  [
    'discordbot',
    'add_my_message_reaction',
    { channel_id: '1', message_id: '2', emoji: '%F0%9F%91%8D' },
    '/api/v10/channels/1/messages/2/reactions/%F0%9F%91%8D/@me',
  ],
  ['freshdesk', 'get_search', { query: 'status:2' }, '/api/v2/search/tickets?query=%22status%3A2%22'],
  ['freshdesk', 'get_search', { query: '"status:2"' }, '/api/v2/search/tickets?query=%22status%3A2%22'],
  ['reddit', 'retrieve_reddit_post', { subreddit: 'r/rust' }, '/r/rust/hot?limit=10&raw_json=1'],
  [
    'serpapi',
    'google_maps_search',
    { q: 'tea' },
    `/search.json?type=search&engine=google_maps&q=tea&api_key=${KEY}`,
  ],
])('%s %s asks in the form that the app wants (%#)', async (slug, action, args, url) => {
  const app = await connect(slug);
  await app.run(action, args);
  expect(app.sent().url).toBe(url);
});

test.each([
  [
    'discordbot',
    'create_message',
    { channel_id: '1', content: '@everyone' },
    { content: '@everyone', allowed_mentions: { parse: ['users'] } },
  ],
  [
    'hubspot',
    'create_deal',
    { dealname: 'D', amount: 9.5, properties: { tier: 'a' } },
    { properties: { tier: 'a', dealname: 'D', amount: '9.5' }, associations: [] },
  ],
  [
    'firecrawl',
    'scrape',
    { url: 'u', formats: ['links', 'json'], jsonOptions: { prompt: 'p' } },
    { url: 'u', formats: ['links', { type: 'json', prompt: 'p' }] },
  ],
  ['exa', 'get_contents_action', { ids: ['u'] }, { urls: ['u'], text: true }],
  [
    'perplexityai',
    'perplexity_ai_search',
    { userContent: 'Why?', model: 'sonar-pro' },
    { preset: 'low', input: 'Why?' },
  ],
  ['dropbox', 'list_files_in_folder', { path: '/' }, { path: '', limit: 100 }],
  [
    'dropbox',
    'move_file_or_folder',
    { from_path: 'id:a4', to_path: 'Old/a b/' },
    { from_path: 'id:a4', to_path: '/Old/a b' },
  ],
  [
    'confluence',
    'update_page',
    { id: 5, title: 'T', body: { value: '<p/>' }, version: { number: 2 } },
    {
      id: '5',
      status: 'current',
      title: 'T',
      body: { value: '<p/>', representation: 'storage' },
      version: { number: 2 },
    },
  ],
])('%s %s sends the body that the app wants', async (slug, action, args, body) => {
  const app = await connect(slug);
  await app.run(action, args);
  expect(app.sent().json()).toEqual(body);
});

test("a caller's text stays text inside CQL, SQL and a Shopify search", async () => {
  const text = String.raw`a" or 'b' \ `;
  const quoted = String.raw`"a\" or 'b' \\ "`;
  const [confluence, supabase, shopify] = await Promise.all(
    ['confluence', 'supabase', 'shopify'].map(connect),
  );

  await confluence.run('search_content', { query: text, spaceKey: text });
  expect(confluence.sent().query.cql).toBe(
    `type in (page, blogpost) and text ~ ${quoted} and space = ${quoted}`,
  );

  await supabase.run('get_table_schemas', { project_ref: 'p', table_names: [text, 'auth.users'] });
  expect(supabase.sent().json()).toEqual({
    query: expect.stringContaining('table_name in ($1, $2) order by'),
    parameters: [`public.${text}`, 'auth.users'],
  });

  shopify.answer({ data: { products: {} } });
  await shopify.run('get_products', { query: 'red OR blue', vendor: text });
  expect(shopify.sent().json().variables.query).toBe(`(red OR blue) AND vendor:${quoted}`);
});

test('Shopify is asked for the outlined fields, by global id', async () => {
  const shopify = await connect('shopify');
  shopify.answer({ data: { product: { title: 'Hat' } } });
  expect(await shopify.see('get_product', { product_id: 12 })).toEqual({ product: { title: 'Hat' } });
  const { query, variables } = shopify.sent().json();
  expect(variables).toEqual({ id: 'gid://shopify/Product/12' });
  expect(query).toContain(
    'variants(first: 100) { nodes { id title sku price inventoryQuantity } pageInfo { hasNextPage endCursor } }',
  );
});

test('Dropbox files go up and come down whole, under any name', async () => {
  const dropbox = await connect('dropbox');
  await dropbox.run('upload_file', { path: '/é😀.txt', content: { name: 'a.txt', content: 'héllo' } });
  expect(dropbox.sent()).toMatchObject({
    url: '/2/files/upload',
    body: 'héllo',
    headers: {
      'content-type': 'application/octet-stream',
      'dropbox-api-arg': '{"path":"/\\u00e9\\ud83d\\ude00.txt"}',
    },
  });

  dropbox.answer('{"é": 1}');
  expect(await dropbox.see('read_file', { path: '/a.json' })).toMatchObject({
    content: '{"é": 1}',
    encoding: 'text',
  });
  dropbox.answer(Buffer.from([0xff, 0, 1]));
  expect(await dropbox.see('read_file', { path: '/a.bin' })).toMatchObject({
    content: '/wAB',
    encoding: 'base64',
    size: 3,
  });
});

test('Reddit writes are forms, and its threads keep their replies at every depth', async () => {
  const reddit = await connect('reddit');
  await reddit.run('create_reddit_post', { subreddit: 'rust', title: 'a&b', text: 'c' });
  expect(reddit.sent().body).toBe('api_type=json&sr=rust&kind=self&title=a%26b&text=c');

  const listing = (data) => ({ data: { children: [{ data }] } });
  const tree = (noise) =>
    listing({ body: 'a', ...noise, replies: listing({ body: 'b', ...noise, replies: '' }) });
  reddit.answer([listing({ title: 'T', gilded: 0 }), tree({ gilded: 0 })]);
  expect(await reddit.see('retrieve_post_comments', { article: 't3_x' })).toEqual({
    post_listing: listing({ title: 'T' }),
    comments_listing: tree({}),
  });
  expect(reddit.sent().url).toBe('/comments/x?limit=50&raw_json=1');
});

test("Perplexity's answer and sources are gathered from its steps", async () => {
  const perplexity = await connect('perplexityai');
  const sources = [{ id: 1, url: 'https://example.com' }];
  perplexity.answer({
    output: [
      { type: 'search_results', results: sources },
      { type: 'message', content: [{ text: 'Yes' }, { text: ' [1]' }] },
    ],
  });
  expect(await perplexity.see('execute_agent', { input: 'Is it?' })).toEqual({
    output_text: 'Yes [1]',
    sources,
  });
});

test('SerpApi finding nothing is not a failure, and its key is not echoed', async () => {
  const serpapi = await connect('serpapi');
  serpapi.answer({
    search_metadata: { status: 'Success' },
    error: 'No results.',
    next: `/search?api_key=${KEY}`,
  });
  const { full, seen } = await serpapi.run('search', { query: 'x' });
  expect(seen).toEqual({ error: 'No results.' });
  expect(JSON.stringify(full)).not.toContain(KEY);
});

test('an account is named from the reply, and a reply without a name is an error', async () => {
  const { toolkit, app, answer } = await connect('hubspot');
  answer({ portalId: 42 });
  expect(await toolkit.identify(app)).toEqual({ name: '42' });
  answer({});
  await expect(toolkit.identify(app)).rejects.toThrow("not what the app's API sends");
});
