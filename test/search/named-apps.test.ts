import { describe, expect, test } from 'vitest';
import { Catalog } from '../../src/engine/catalog/catalog.ts';
import { intentOf } from '../../src/engine/search/intent.ts';
import { searchSchema } from '../../src/engine/search/settings.ts';
import { ToolSearch } from '../../src/engine/search/tool-search.ts';
import { builtInToolkits } from '../../src/toolkits/index.ts';
import { searchIn } from '../support/search.ts';
import { startTollgate } from '../support/server.ts';

const catalog = new Catalog(builtInToolkits());
const search = new ToolSearch({}, searchSchema.parse({}));
const connected = new Set(['gmail', 'linear', 'slack']);
const find = (query, allowsToolkit = () => true) =>
  search.find(query, { catalog, allowsToolkit, allowsTool: () => true, connected }, 5);

describe('a named app', () => {
  test.each([
    ['log a new story in jira', 'JIRA_CREATE_ISSUE'],
    ['send an email with SendGrid', 'SENDGRID_SEND_EMAIL'],
    ['create a salesforce lead', 'SALESFORCE_CREATE_LEAD'],
    ['send an email with Resend', 'RESEND_SEND_EMAIL'],
    ['upload the contract to Box', 'BOX_UPLOAD_FILE'],
    ['list my bookings in Cal', 'CAL_FETCH_ALL_BOOKINGS'],
    ['list square payments', 'SQUARE_LIST_PAYMENTS'],
    ['restart my service on render', 'RENDER_RESTART_SERVICE'],
    ['create an item in Monday', 'MONDAY_CREATE_ITEM'],
    ['schedule a Zoom meeting for Monday', 'ZOOM_CREATE_A_MEETING'],
    ['list the worksheets in Excel', 'EXCEL_LIST_WORKSHEETS'],
    ['publish a post on X', 'TWITTER_CREATION_OF_A_POST'],
    ['send Ada a direct message on Teams', 'MICROSOFT_TEAMS_TEAMS_POST_CHAT_MESSAGE'],
    ['create a Drive folder', 'GOOGLEDRIVE_CREATE_FOLDER'],
    ['create a story in Shortcut', 'SHORTCUT_CREATE_STORY'],
    ['list teams in Linear', 'LINEAR_LIST_LINEAR_TEAMS'],
    ['list netlify sites', 'NETLIFY_LIST_SITES'],
    ['create a Jira issue about Stripe webhooks', 'JIRA_CREATE_ISSUE'],
    ['send a Slack message about the bug in Jira', 'SLACK_SEND_MESSAGE'],
    ['add Workday as a company in HubSpot', 'HUBSPOT_CREATE_COMPANY'],
  ])('"%s" finds %s, and nothing if that app is left out', async (query, slug) => {
    const { toolkit } = catalog.findTool(slug);
    const { tools, missing } = await find(query);
    expect([tools[0].tool.slug, missing]).toEqual([slug, []]);
    expect(tools.filter((entry) => entry.toolkit !== toolkit)).toEqual([]);
    expect(await find(query, (each) => !each.startsWith(toolkit.slug))).toEqual({
      tools: [],
      offers: [],
      missing: [expect.stringContaining(`Allow "${toolkit.slug}"`)],
    });
  });

  test('alone gives its tools', async () => {
    expect((await find('Zendesk')).tools.map(({ toolkit }) => toolkit.slug)).toEqual(
      Array(5).fill('zendesk'),
    );
  });
});

test.each([
  ['request time off in Workday', 'Workday'],
  ['create a ServiceNow ticket from this Slack thread', 'ServiceNow'],
  ['list employees in bamboohr', 'BambooHR'],
  ['post a photo to Instagram', 'Instagram'],
  ['create a ticket in Zorblax', 'Zorblax'],
  ['open a Quuxly ticket', 'Quuxly'],
  ['send a message via Blorp', 'Blorp'],
  ['list the leads in ZapDesk', 'ZapDesk'],
])('"%s" finds nothing, and says how to add %s', async (query, name) => {
  expect(await find(query)).toEqual({
    tools: [],
    offers: [],
    missing: [expect.stringMatching(new RegExp(`${name} is.*tollgate toolkits import`))],
  });
});

test.each([
  'resend the invite on Monday',
  'schedule the board meeting on Monday',
  'add a text box to the slide',
  'zoom in on the frame',
  'draw a square on the whiteboard',
  'render this markdown',
  'send an email to Cal',
  'list all teams',
  'create a shortcut to the file',
  'plot the x axis',
  'fix the typo in the README',
  'what is the exchange rate',
  'show the pull request linked in the issue',
  'email Ada the Zoom link',
  'email ada@stripe.com',
  'list the releases of vercel/next.js',
  'find the mail from Stripe',
  'schedule a meeting with Workday',
  'create a task to renew the Zoom licence',
  'create an Acme invoice',
  'create a task for McKinsey',
  'send a message to DeShawn',
  'create an issue in Backend',
  'create a ticket in Marketing',
  'move the ticket to In Review',
  'send an email in Spanish',
  'find customers in Tulsa',
  'add a contact in Germany',
  'book a meeting in Times Square',
  'close the deal',
  'ramp up the campaign',
  'send the contract to Clay',
  'find contacts for Clay',
  'share the document with Harvey',
  'convert the color in hex',
  'list my outreach sequences',
  'book the common room',
  'fix the stack overflow bug',
  'create an issue about the AWS bill',
  'email Ada the PayPal receipt',
])('"%s" names no app', async (query) => {
  expect(intentOf(query, catalog).apps.named).toEqual([]);
  // In a small session, fewer words are known.
  for (const allows of [undefined, (slug) => slug === 'gmail'])
    expect((await find(query, allows)).missing).toEqual([]);
});

describe('through the server', () => {
  const description = (title, summary) => ({
    openapi: '3.0.0',
    info: { title, version: '1' },
    servers: [{ url: 'https://api.example.test' }],
    paths: {
      '/tickets': {
        post: { operationId: 'createTicket', summary, responses: { 200: { description: 'ok' } } },
      },
    },
  });
  const importAs = (api, slug, ...texts) =>
    api.post(`/v1/toolkits/upload?slug=${slug}`, Buffer.from(JSON.stringify(description(...texts))), {
      'content-type': 'application/octet-stream',
    });

  test('each query gets its own answer, and a missing app gets no tools and no skill', async () => {
    const search = await searchIn(await startTollgate(), { toolkits: ['hubspot', 'github'] });
    const { results } = await search([
      'create a salesforce lead',
      'review a pull request in Gitea',
      'create a lead',
    ]);
    const nothing = { primary_tool_slugs: [], related_tool_slugs: [], toolkits: [] };
    expect(results.slice(0, 2)).toEqual([
      {
        ...nothing,
        index: 1,
        use_case: expect.any(String),
        error: expect.stringContaining('Allow "salesforce"'),
      },
      {
        ...nothing,
        index: 2,
        use_case: expect.any(String),
        error: expect.stringContaining('toolkits import'),
      },
    ]);
    expect(results[2].primary_tool_slugs[0]).toBe('HUBSPOT_CREATE_CONTACT');
  });

  test('an app with no account says how to connect', async () => {
    const search = await searchIn(await startTollgate(), { toolkits: ['jira', 'linear'] });
    expect((await search('log a new story in jira')).toolkit_connection_statuses).toMatchObject([
      {
        toolkit: 'jira',
        has_active_connection: false,
        status_message: expect.stringContaining('No account'),
      },
    ]);
  });

  test('the tools route gives the reason and no tools', async () => {
    const tollgate = await startTollgate();
    expect(await tollgate.get('/api/v3.1/tools?query=create+a+ServiceNow+ticket')).toMatchObject({
      items: [],
      message: expect.stringContaining('ServiceNow is not in the catalog'),
    });
  });

  test("an import is named in its own workspace, and is unknown in another's", async () => {
    const tollgate = await startTollgate();
    const stranger = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
    const answerIn = async (api, filters) =>
      (await (await searchIn(api, filters))('create a ticket in Zorblax')).first;
    const before = await answerIn(stranger, { toolkits: ['github'] });
    await importAs(tollgate, 'zorblax', 'Zorblax', 'Create a ticket');

    expect((await answerIn(tollgate, { toolkits: ['github', 'zorblax'] })).toolkits).toEqual(['zorblax']);
    expect((await answerIn(tollgate, { toolkits: ['github'] })).error).toContain('Allow "zorblax"');
    expect(before.error).toContain('No app called Zorblax');
    expect(await answerIn(stranger, { toolkits: ['github'] })).toEqual(before);
  });

  test('an import under another name stands for the app that it speaks of', async () => {
    const tollgate = await startTollgate();
    await importAs(tollgate, 'it_desk', 'IT desk', 'Create a ticket in ServiceNow');
    const search = await searchIn(tollgate, { toolkits: ['jira', 'it_desk'] });
    expect((await search('create a ServiceNow ticket')).first.toolkits).toEqual(['it_desk']);
  });
});
