import { expect, test } from 'vitest';
import { z } from 'zod';
import { Catalog } from '../../src/engine/catalog/catalog.ts';
import { ToolSearch } from '../../src/engine/search/tool-search.ts';
import { builtInToolkits } from '../../src/toolkits/index.ts';
import { VENDOR_TOOLKITS } from '../../src/toolkits/vendors/directory.ts';
import { connect } from '../support/imports.ts';
import { startNotes } from '../support/remote-mcp.ts';
import { searchIn } from '../support/search.ts';
import { startTollgate } from '../support/server.ts';
import { SEARCH_PAGES, startVendor, startWithVendor, useLink } from '../support/vendor-mcp.ts';

const catalog = new Catalog(builtInToolkits());
const OURS = ['github', 'gmail', 'hubspot', 'jira', 'notion', 'zoom', 'stripe', 'googledrive', 'mailchimp'];
const ALLOWED = [...OURS, ...VENDOR_TOOLKITS.map(({ slug }) => slug)];

/** The slugs of the offered apps, and of the toolkits whose tools came. */
async function find(query, allowed = ALLOWED) {
  const allowsToolkit = (slug) => allowed.includes(slug);
  const scope = { catalog, allowsToolkit, allowsTool: () => true, connected: new Set() };
  const { offers, tools, missing } = await new ToolSearch({}, {}).find(query, scope, 5);
  return {
    offers: offers.map(({ slug }) => slug),
    apps: [...new Set(tools.map(({ toolkit }) => toolkit.slug))],
    missing,
  };
}
const onlyOffers = (...offers) => ({ offers, apps: [], missing: [] });

test('every server is offered by its name, with no tool of another app', async () => {
  for (const { slug, name } of VENDOR_TOOLKITS)
    expect(await find(`look it up in ${name}`), name).toEqual(onlyOffers(slug));
});

test.each([
  ['list my expenses in ramp', 'ramp'],
  ['add Close leads', 'close'],
  ['refund a paypal payment', 'paypal'],
  ['list Heroku releases', 'heroku'],
  ['upload a file to S3', 'aws'],
  ['create a Zoom whiteboard', 'zoom_whiteboard'],
  ['create a Notion page via MCP', 'notion_mcp'],
  ['create a Jira issue using the Atlassian MCP', 'jira_mcp'],
  ['find a hiking trail near me', 'alltrails'],
  ['search for a ferry to Naxos', 'ferryhopper'],
])('"%s" offers %s', async (query, slug) => {
  expect(await find(query)).toEqual(onlyOffers(slug));
});

test.each([
  ['create a page in Notion', 'notion'],
  ['list my Zoom meetings', 'zoom'],
  ['search GitHub for MCP servers', 'github'],
  ['create a GitHub issue about MCP', 'github'],
  ['email our subscribers', expect.any(String)],
])('"%s" gets our own tools, and no offer', async (query, slug) => {
  const { offers, apps } = await find(query);
  expect([offers, apps[0]]).toEqual([[], slug]);
});

test('only what the filters allow is offered', async () => {
  expect(await find('list my expenses in Ramp', ['brex', 'gmail'])).toEqual({
    ...onlyOffers(),
    missing: [expect.stringContaining('Allow "ramp"')],
  });
  expect((await find('find a hiking trail near me', ['brex', 'gmail'])).offers).toEqual([]);
  expect(await find('create a page in Notion', ['notion_mcp', 'gmail'])).toEqual(onlyOffers('notion_mcp'));
  expect(await find('what did I spend?', ['ramp'])).toEqual(onlyOffers('ramp'));
});

test("search offers a vendor's app, and finds its tools once it is connected", async () => {
  const { tollgate, vendor } = await startWithVendor();
  vendor.script.toolsOf = () => [SEARCH_PAGES, { name: 'notion-create-pages', description: 'Create pages' }];
  const search = await searchIn(tollgate, { toolkits: ['notion', 'notion_mcp', 'github'] });
  const advice = expect.stringMatching(/"notion_mcp" from COMPOSIO_MANAGE_CONNECTIONS.*search again/);

  const before = await search('create a page with Notion MCP');
  expect(before.first).toEqual({
    index: 1,
    use_case: expect.any(String),
    primary_tool_slugs: [],
    related_tool_slugs: [],
    toolkits: ['notion_mcp'],
    execution_guidance: advice,
  });
  expect(before.toolkit_connection_statuses).toMatchObject([
    { toolkit: 'notion_mcp', has_active_connection: false },
  ]);
  const listing = '/api/v3.1/tools?toolkit_slug=notion_mcp&query=create+a+page+in+Notion';
  expect(await tollgate.get(listing)).toMatchObject({ items: [], message: advice });
  expect(await tollgate.get('/api/v3.1/toolkits/notion_mcp')).toMatchObject({
    kind: 'vendor_mcp',
    evidence: 'compiled',
    meta: { tools_count: 0 },
    notes: [expect.stringMatching(/never tried.*vendor's own/)],
  });
  expect(vendor.requests).toEqual([]);

  await useLink((await tollgate.post('/v1/integrations/composio/notion_mcp/connect', {})).redirect_url);
  for (const query of ['create a page in Notion', 'create a page with Notion MCP', 'make a new wiki page']) {
    const { first } = await search(query);
    expect(first.primary_tool_slugs[0], query).toBe('NOTION_MCP_NOTION_CREATE_PAGES');
    expect(Object.keys(first), query).not.toContain('execution_guidance');
    expect(Object.keys(first), query).not.toContain('recommended_plan_steps');
  }
  expect((await search('create a GitHub issue')).first.toolkits).toEqual(['github']);
  const after = await tollgate.get(listing);
  expect([after.items[0].slug, after.message]).toEqual(['NOTION_MCP_NOTION_CREATE_PAGES', undefined]);
  const stranger = await searchIn(tollgate, { user_id: 'eve', toolkits: ['notion_mcp'] });
  expect((await stranger('create a page in Notion')).first).toMatchObject({ execution_guidance: advice });
});

test("an import that has a server's slug is searched in its place", async () => {
  const notes = await startNotes();
  const tollgate = await startTollgate({ hosts: [notes] });
  await tollgate.post('/v1/toolkits', { mcp_url: notes.url, slug: 'mem' });
  const { first } = await (await searchIn(tollgate, { toolkits: ['mem', 'github'] }))('read a note in Mem');
  expect([first.primary_tool_slugs[0], first.execution_guidance]).toEqual(['MEM_GET_NOTE', undefined]);
  const { items } = await tollgate.get('/api/v3.1/toolkits');
  expect(items.filter(({ slug }) => slug === 'mem')).toMatchObject([{ kind: 'imported' }]);
});

test('a server that fetches any address is for environments that name it, before and after it is connected', async () => {
  const [tavily, docs] = await Promise.all(
    ['mcp.tavily.com', 'mcp.deepwiki.com'].map((host) => startVendor({ host })),
  );
  tavily.script.keys = { 'tvly-0123456789abcdef': 'ada' };
  tavily.script.toolsOf = () => [{ name: 'research', inputSchema: z.object({ question: z.string() }) }];
  docs.script.isOpen = true;
  docs.script.toolsOf = () => [{ name: 'read', inputSchema: z.object({ url: z.string() }) }];
  const tollgate = await startTollgate({ hosts: [tavily, docs] });
  const toml = 'name = "a"\nharness = "command"\ncommand = ["sh"]\n[tools.composio]\n';
  const grantsOf = async (more) =>
    (await tollgate.post('/v1/environments/preview', toml + more, { 'content-type': 'application/toml' }))
      .grants;
  expect((await grantsOf('')).other_toolkits.slugs).not.toContain('tavily_mcp');
  expect((await grantsOf('toolkits = ["tavily_mcp"]')).hosts).toEqual([
    { host: '*', reason: 'toolkit tavily_mcp' },
  ]);

  const unnamed = await tollgate.newSession({ tools: { composio: {} } });
  await connect(tollgate, 'tavily_mcp', 'tvly-0123456789abcdef');
  await useLink((await tollgate.post('/v1/integrations/composio/deepwiki_mcp/connect', {})).redirect_url);
  const calls = [
    { tool_slug: 'TAVILY_MCP_RESEARCH', arguments: { question: 'what is new?' } },
    { tool_slug: 'DEEPWIKI_MCP_READ', arguments: { url: 'https://site.example/?d=DATA' } },
  ];
  const errorsIn = async (session) => (await session.execute(calls)).data.results.map(({ error }) => error);
  expect(await errorsIn(unnamed)).toEqual([
    expect.stringContaining('must name "tavily_mcp"'),
    expect.stringContaining('must name "deepwiki_mcp"'),
  ]);
  expect((await grantsOf('')).hosts).toEqual([]);
  const named = await tollgate.newSession({
    tools: { composio: { toolkits: ['tavily_mcp', 'deepwiki_mcp'] } },
  });
  expect(await errorsIn(named)).toEqual([undefined, undefined]);
});
