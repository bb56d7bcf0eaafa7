// Runs on PostgreSQL too.
import { errors } from 'oidc-provider';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../../src/base/clock.ts';
import { sqliteTest } from '../support/database.ts';
import { connect, runTool, toolsOf } from '../support/imports.ts';
import { connectEnvironment, connectMcp, executeDirectly, SESSIONS } from '../support/mcp.ts';
import { addPerson, browserOf } from '../support/people.ts';
import { startNotes } from '../support/remote-mcp.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import {
  reaching,
  SEARCH_PAGES,
  startVendor,
  startWithVendor,
  useLink,
  VENDOR,
} from '../support/vendor-mcp.ts';
import { newVisitor } from '../support/visitor.ts';

const { slug } = VENDOR;
const SEARCH = 'NOTION_MCP_SEARCH_PAGES';
const newLink = (tollgate) => tollgate.post(`/v1/integrations/composio/${slug}/connect`, {});
const signIn = async (tollgate) => (await useLink((await newLink(tollgate)).redirect_url)).text;
const search = async (tollgate, user) => runTool(tollgate, SEARCH, { query: 'plans' }, user);

sqliteTest(
  'a vendor hears nothing until someone connects; then its account signs in, refreshes and is revoked',
  async () => {
    const clock = manualClock();
    const { tollgate, vendor } = await startWithVendor({
      clock,
      config: { mcp_servers: { refresh_minutes: 9999 } },
    });
    const { redirect_url, account_id } = await newLink(tollgate);
    await newVisitor().open(redirect_url);
    const early = await tollgate.call('POST', `/api/v3.1/tools/execute/${SEARCH}`, {});
    expect(early.body.error.message).toContain('only once an account is connected');
    expect(vendor.requests).toEqual([]);

    expect((await useLink(redirect_url)).text).toContain('is connected');
    expect((await toolsOf(tollgate, slug))[SEARCH]).toMatchObject({
      kind: 'vendor_mcp',
      evidence: 'compiled',
    });
    expect((await search(tollgate)).data.text).toBe('search-pages ran for ada with {"query":"plans"}');
    clock.advance(2 * HOUR);
    expect((await search(tollgate)).successful).toBe(true);
    const proxied = { connected_account_id: account_id, endpoint: '/', method: 'POST' };
    expect((await tollgate.call('POST', '/api/v3.1/tools/execute/proxy', proxied)).status).toBe(403);

    expect(await tollgate.delete(`/v1/integrations/composio/${account_id}`)).toMatchObject({ revoked: true });
    expect(vendor.events).toEqual(['registered', 'authorization_code', 'refresh_token', 'revoked']);
    expect(await toolsOf(tollgate, slug)).toEqual({});
  },
);

test("users share one registered client, and never see one another's tools", async () => {
  const { tollgate, vendor } = await startWithVendor();
  vendor.script.toolsOf = (user) => [
    SEARCH_PAGES,
    { name: `diary_of_${user}`, description: `Open the zebra diary of ${user}` },
  ];
  const agents = {};
  for (const user_id of ['ada', 'bob', 'eve'])
    agents[user_id] = await connectMcp(tollgate, { user_id, toolkits: [slug] });
  for (const user of ['ada', 'bob']) {
    vendor.script.user = user;
    const { data } = await agents[user].call('MANAGE_CONNECTIONS', { toolkits: [slug] });
    await useLink(data.results[slug].redirect_url);
  }
  expect(vendor.events).toEqual(['registered', 'authorization_code', 'authorization_code']);

  const found = async (user) =>
    JSON.stringify(
      await agents[user].call('SEARCH_TOOLS', { queries: [{ use_case: 'open the zebra diary' }] }),
    );
  expect((await found('ada')).match(/DIARY_OF_[A-Z]+/g)).toSatisfy((slugs) =>
    slugs.every((each) => each.endsWith('ADA')),
  );
  expect(await found('bob')).toContain('DIARY_OF_BOB');
  expect(await found('eve')).not.toContain('DIARY_OF');
  const others = { tool_slugs: ['NOTION_MCP_DIARY_OF_ADA'] };
  expect(JSON.stringify(await agents.bob.call('GET_TOOL_SCHEMAS', others))).not.toContain('zebra');
  const { data } = await agents.bob.execute([
    { tool_slug: others.tool_slugs[0], arguments: {} },
    { tool_slug: SEARCH, arguments: { query: 'x' } },
  ]);
  expect(JSON.stringify(data.results)).toMatch(/There is no tool.*ran for bob/);

  const shown = (query) => tollgate.call('GET', `/api/v3.1/tools/NOTION_MCP_DIARY_OF_ADA${query}`);
  expect(await toolsOf(tollgate, slug)).toEqual({});
  expect((await shown('')).body.description).not.toContain('zebra');
  expect((await shown('?user_id=ada')).body.description).toContain('zebra');
  expect((await shown('?user_id=bob')).status).toBe(404);
});

test("a person's own account at a vendor serves them alone, under the environment's rules", async () => {
  const { tollgate, vendor } = await startWithVendor({ config: { limits: { approval_wait_seconds: 0 } } });
  vendor.script.toolsOf = () => [SEARCH_PAGES, { name: 'wipe' }, { name: 'publish' }];
  const [ada, bob] = [await addPerson(tollgate, 'ada'), await addPerson(tollgate, 'bob')];
  const composio = {
    ...{ accounts: 'personal', toolkits: [slug], tools: { [slug]: { disable: ['NOTION_MCP_WIPE'] } } },
    require_approval: { tools: ['NOTION_MCP_PUBLISH'] },
  };
  const environment = { name: 'mine', harness: 'command', command: ['sh'], tools: { composio } };
  // The workspace has no account that lists the tool, and the rule would have no effect all the same.
  const permissions = { deny: ['mcp__composio__NOTION_MCP_WIPE'] };
  expect((await tollgate.call('POST', '/v1/environments', { ...environment, permissions })).status).toBe(400);
  await tollgate.post('/v1/environments', environment);

  const [adas, bobs] = [await connectEnvironment(ada, 'mine'), await connectEnvironment(bob, 'mine')];
  const { data } = await adas.call('MANAGE_CONNECTIONS', { toolkits: [slug] });
  const browser = await browserOf(ada);
  await browser.submit(await browser.open(data.results[slug].redirect_url), {});
  const tools = [SEARCH, 'NOTION_MCP_WIPE', 'NOTION_MCP_PUBLISH'].map((tool_slug) => ({
    tool_slug,
    arguments: tool_slug === SEARCH ? { query: 'plans' } : {},
  }));
  expect((await adas.execute(tools)).data.results).toMatchObject([
    { response: { data: { text: expect.stringContaining('ran for ada') } } },
    { error_code: 'tool_not_allowed' },
    { error_code: 'approval_pending' },
  ]);
  expect(await toolsOf(tollgate, slug)).toEqual({});

  vendor.script.user = 'bot';
  await signIn(tollgate);
  expect((await bobs.execute(tools)).data.results[0].error).toContain('only once an account is connected');
  const { grants } = await tollgate.post('/v1/environments/preview', stringify(environment));
  expect(grants.toolkits).toMatchObject([{ slug, tools: [] }]);
});

sqliteTest("rules can name a vendor's tools before it is connected, and its calls are metered", async () => {
  const { tollgate, vendor } = await startWithVendor();
  vendor.script.toolsOf = () => [SEARCH_PAGES, { name: 'wipe' }, { name: 'publish' }];
  const composio = {
    toolkits: [slug],
    tools: { [slug]: { disable: ['NOTION_MCP_WIPE'] } },
    require_approval: { tools: ['NOTION_MCP_PUBLISH'] },
  };
  const session = await tollgate.newSession({ tools: { composio } });
  await signIn(tollgate);

  const calls = [
    { tool_slug: SEARCH, arguments: { query: 'x' } },
    { tool_slug: 'NOTION_MCP_WIPE', arguments: {} },
  ];
  expect(JSON.stringify(await executeDirectly(tollgate, session, calls))).toMatch(/ran for ada.*not allowed/);
  const publishing = executeDirectly(tollgate, session, [{ tool_slug: 'NOTION_MCP_PUBLISH', arguments: {} }]);
  const pending = async () => (await tollgate.get('/v1/approvals?status=pending')).data;
  await expect.poll(pending).toHaveLength(1);
  await tollgate.post(`/v1/approvals/${(await pending())[0].id}/deny`, {});
  expect(JSON.stringify(await publishing)).toContain('approval_denied');
  expect((await tollgate.get('/v1/usage/daily')).data).toMatchObject([{ toolkit: slug, tool_calls: 1 }]);

  const { workspace } = await tollgate.get('/v1/me');
  await tollgate.post(SESSIONS, {
    user_id: workspace.id,
    tools: { [slug]: { disable: ['NOTION_MCP_ONLY_FOR_ADMINS'] } },
  });
  const typo = { user_id: workspace.id, tools: { [slug]: { disable: ['NOTION_MCP_WHIPE'] } } };
  expect((await tollgate.call('POST', SESSIONS, typo)).body.error.message).toContain(
    'Did you mean "NOTION_MCP_WIPE"',
  );
});

describe('the client', () => {
  sqliteTest('is a metadata document at an HTTPS address, unless the provider cannot fetch it', async () => {
    let documents = '';
    const vendor = await startVendor({
      features: {
        clientIdMetadataDocument: { enabled: true, ack: 'draft-03', cacheDuration: { min: 1, max: 1 } },
      },
      provider: { fetch: (url) => fetch(documents + new URL(url).pathname) },
    });
    const tollgate = await startTollgate(
      reaching(vendor, { config: { public_url: 'https://gate.example.com' } }),
    );
    const here = (url) => url.replace('https://gate.example.com', tollgate.url);
    async function signInThere() {
      const visitor = newVisitor();
      const form = await visitor.open(here((await newLink(tollgate)).redirect_url));
      const toProvider = await visitor.post(form, {});
      const back = await visitor.follow(toProvider, (url) => url.includes('/callback'));
      expect((await visitor.open(here(back.location))).text).toContain('is connected');
      return new URL(toProvider.location).searchParams.get('client_id');
    }

    documents = `${tollgate.url}/v1`;
    expect(await signInThere()).not.toContain('client.json');
    documents = tollgate.url;
    expect(await signInThere()).toBe(`https://gate.example.com/connect/${slug}/client.json`);
    expect(vendor.events).toEqual(['registered', 'authorization_code', 'authorization_code']);
  });

  test('is registered anew once the provider has forgotten it, which expires its accounts', async () => {
    const clock = manualClock();
    const { tollgate, vendor } = await startWithVendor({
      clock,
      config: { mcp_servers: { refresh_minutes: 9999 } },
    });
    const clients = [];
    vendor.provider.on('registration_create.success', (_context, client) => clients.push(client.clientId));
    await signIn(tollgate);
    await vendor.provider.Client.adapter.destroy(clients[0]);

    expect(await signIn(tollgate)).toContain('is connected');
    expect(clients).toHaveLength(2);
    clock.advance(2 * HOUR);
    await expect(search(tollgate)).rejects.toThrow(/EXPIRED.*invalid_client/);
  });

  sqliteTest(
    "is the operator's where the vendor refuses the redirect address, and the page says so until then",
    async () => {
      const validator = () => {
        throw new errors.InvalidRedirectUri();
      };
      const refusing = {
        extraClientMetadata: { properties: ['x'], validator: (context) => context && validator() },
      };
      const vendor = await startVendor({ provider: refusing });
      const without = await startTollgate(reaching(vendor));
      expect(await signIn(without)).toMatch(
        /refuses this server.*redirect address, http:.*\/connect\/notion_mcp\/callback.*oauth-apps create/,
      );

      const toolkits = { [slug]: { client_id: 'ours', client_secret_env: 'SECRET' } };
      const tollgate = await startTollgate(
        reaching(vendor, { config: { toolkits }, variables: { SECRET: 'the-client-secret-1' } }),
      );
      await vendor.provider.Client.adapter.upsert('ours', {
        client_id: 'ours',
        client_secret: 'the-client-secret-1',
        token_endpoint_auth_method: 'client_secret_post',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [`${tollgate.url}/connect/${slug}/callback`],
      });
      expect(await signIn(tollgate)).toContain('is connected');
      expect(vendor.events).toEqual(['authorization_code']);
    },
  );
});

sqliteTest('a server with no sign-in takes a key that it accepts, or nothing if it is open', async () => {
  const { tollgate, vendor } = await startWithVendor();
  Object.assign(vendor.script, { hasProvider: false, keys: { 'the-key-of-grace-0123': 'grace' } });
  expect(await signIn(tollgate)).toContain('has no sign-in');
  await expect(connect(tollgate, slug, 'a-mistyped-key-0123')).rejects.toThrow(
    /token_rejected.*Nothing was connected/,
  );

  vendor.script.toolsOf = () => [{ ...SEARCH_PAGES, description: 'Search as the-key-of-grace-0123' }];
  const { account_id } = await connect(tollgate, slug, 'the-key-of-grace-0123');
  expect((await search(tollgate)).data.text).toContain('for grace');
  expect(JSON.stringify(await toolsOf(tollgate, slug))).not.toContain('the-key-of-grace');

  await tollgate.delete(`/v1/integrations/composio/${account_id}`);
  vendor.script.isOpen = true;
  expect(await signIn(tollgate)).toContain('is connected');
  expect((await search(tollgate)).data.text).toContain('for anyone');
});

test("an import may take a vendor's slug, but neither its credentials nor its open links", async () => {
  const notes = await startNotes();
  const vendor = await startVendor();
  const tollgate = await startTollgate({ ...reaching(vendor), hosts: [vendor, notes] });
  const importNotes = () => tollgate.post('/v1/toolkits', { slug, mcp_url: notes.url, auth: 'bearer' });
  vendor.script.keys = { 'the-key-of-grace-0123': 'grace' };
  const { account_id } = await connect(tollgate, slug, 'the-key-of-grace-0123');
  await expect(importNotes()).rejects.toThrow('in_use');

  await tollgate.delete(`/v1/integrations/composio/${account_id}`);
  const { redirect_url } = await newLink(tollgate);
  expect(await importNotes()).toMatchObject({ hides_built_in: true, tools_count: 3 });
  expect((await fetch(redirect_url)).status).toBe(404);
});

test("a rule about an app is not got around through its vendor's server", async () => {
  const { tollgate } = await startWithVendor();
  await signIn(tollgate);
  async function runsUnder(settings) {
    const { execute, path } = await connectMcp(tollgate, settings);
    await tollgate.patch(path, { tags: ['readOnlyHint'] });
    return JSON.stringify(await execute([{ tool_slug: SEARCH, arguments: { query: 'x' } }])).includes(
      'ran for',
    );
  }
  const readOnly = { tags: ['readOnlyHint'] };
  expect(await runsUnder({ toolkits: { disable: ['slack'] } })).toBe(true);
  expect(await runsUnder({ toolkits: { disable: ['notion'] } })).toBe(false);
  expect(await runsUnder({ tools: { notion: readOnly } })).toBe(false);
  expect(await runsUnder({ require_approval: { tools: ['NOTION_CREATE_NOTION_PAGE'] } })).toBe(false);
  expect(await runsUnder({ tools: { notion: readOnly, [slug]: readOnly } })).toBe(true);
});
