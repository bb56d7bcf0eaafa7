// What users stored goes on working when the catalog loses a name that it used, or gains one that they had taken.
import { describe, expect, test } from 'vitest';
import { databaseOf } from '../support/database.ts';
import { description } from '../support/descriptions.ts';
import { startHost } from '../support/hosts.ts';
import { connect, runTool, toolsOf } from '../support/imports.ts';
import { startNotes } from '../support/remote-mcp.ts';
import { searchIn } from '../support/search.ts';
import { startTollgate } from '../support/server.ts';
import { newTrigger } from '../support/triggers.ts';

const TOKEN = 'the-token-of-the-shop';
const LIST = { '/orders': { get: { operationId: 'listOrders' } } };
const PATHS = { ...LIST, '/refunds': { post: { operationId: 'refund' } } };

const startShop = () => startHost('api.shop.test', (_request, response) => response.end('{"orders":1}'));
const upload = (tollgate, slug, paths, query = 'auth=bearer') =>
  tollgate.post(`/v1/toolkits/upload?slug=${slug}&${query}`, description(paths));

/** Stops the server, and edits the text of its rows into what an earlier release would have stored. */
async function rewriteRows(tollgate, columnsByTable, from, to) {
  await tollgate.close();
  const db = await databaseOf(tollgate);
  for (const [table, columns] of Object.entries(columnsByTable)) {
    for (const row of await db.selectFrom(table).selectAll().execute()) {
      const rewritten = (text) => text.replaceAll(from, to).replaceAll(from.toUpperCase(), to.toUpperCase());
      const changes = Object.fromEntries(columns.map((column) => [column, rewritten(row[column])]));
      await db.updateTable(table).set(changes).where('id', '=', row.id).execute();
    }
  }
  // Options are sealed to their slug, and an earlier release stored none.
  await db.updateTable('imports').set({ sealed_options: null }).execute();
  await db.destroy();
}

const OWNED = { accounts: ['toolkit'], auth_configs: ['toolkit'] };
const IMPORTED = { ...OWNED, imports: ['slug', 'about', 'tools', 'details'] };

describe('a tool or toolkit that a release removed', () => {
  const SETTINGS = {
    toolkits: ['shop', 'bitbucket', 'google_merchant'],
    tools: {
      bitbucket: { disable: ['BITBUCKET_LIST_MILESTONES'] },
      google_merchant: { enable: ['GOOGLE_MERCHANT_LIST_PRODUCTS'] },
    },
    connected_accounts: { google_merchant: 'store' },
    preload: { tools: ['BITBUCKET_LIST_COMPONENTS'] },
    require_approval: { toolkits: ['google_merchant'], tools: ['BITBUCKET_LIST_COMPONENTS'] },
  };

  test('may be named by a tool session, an environment and the settings, and the other tools run', async () => {
    const config = { toolkits: { google_merchant: { client_id: 'id' } } };
    const tollgate = await startTollgate({ hosts: [await startShop()], config });
    await upload(tollgate, 'shop', PATHS, 'auth=none');

    const { session_id } = await tollgate.post('/api/v3.1/tool_router/session', {
      user_id: 'ada',
      ...SETTINGS,
    });
    const path = `/api/v3.1/tool_router/session/${session_id}`;
    await tollgate.patch(path, { workbench: { enable: false } });
    const execute = async (tool_slug) =>
      (await tollgate.call('POST', `${path}/execute`, { tool_slug, arguments: {} })).body;
    expect((await execute('SHOP_LIST_ORDERS')).data).toEqual({ orders: 1 });
    expect(JSON.stringify(await execute('BITBUCKET_LIST_COMPONENTS'))).toContain('closed its issue tracker');

    const environment = { tools: { composio: SETTINGS } };
    const trigger = await newTrigger(tollgate, { name: 'nightly', cron: '@yearly' }, environment);
    await tollgate.post(`${trigger.path}/firings`, {});
    await trigger.until('completed');

    const mistyped = { user_id: 'ada', tools: { bitbucket: { disable: ['BITBUCKET_LIST_MILESTONE'] } } };
    expect((await tollgate.call('POST', '/api/v3.1/tool_router/session', mistyped)).status).toBe(400);
  });

  test('leaves its accounts to be listed and deleted, and a skill that names it to be found', async () => {
    const before = await startTollgate();
    const { account_id } = await before.post('/v1/integrations/composio/google_books/connect', {
      token: TOKEN,
      verify: false,
    });
    const skill =
      '# Shelf drill\n\nRun the shelf drill.\n\n## Steps\n\n1. `GOOGLE_BOOKS_GET_VOLUME`\n2. `SLACK_SEND_MESSAGE`\n';
    const save = (tollgate, markdown) =>
      tollgate.call('POST', '/v1/skills', markdown, { 'content-type': 'text/markdown' });
    expect((await save(before, skill)).body).toMatchObject({ tools: { length: 2 } });
    await rewriteRows(
      before,
      { ...OWNED, skills: ['markdown', 'card', 'plan'] },
      'google_books',
      'google_merchant',
    );

    const tollgate = await startTollgate({ dataDir: before.dataDir });
    const listed = async () => (await tollgate.get('/v1/integrations/composio')).data;
    expect(await listed()).toMatchObject([{ account_id, toolkit: 'google_merchant' }]);
    expect((await tollgate.get('/api/v3.1/connected_accounts')).items).toMatchObject([{ id: account_id }]);
    expect((await tollgate.get('/api/v3.1/auth_configs')).items).toHaveLength(1);
    expect(await tollgate.get(`/v1/integrations/composio/${account_id}/dependents`)).toMatchObject({
      dependents: [],
    });
    await tollgate.delete(`/v1/integrations/composio/${account_id}`);
    expect(await listed()).toEqual([]);

    const found = await (await searchIn(tollgate))('run the shelf drill');
    expect(JSON.stringify(found)).toContain('recommended_plan_steps');
    const { error } = (await save(tollgate, skill.replace('BOOKS', 'MERCHANT'))).body;
    expect(error.message).toContain('Content API for Shopping');
  });
});

test('a saved environment and a tool session outlive a tool and an import that their rules name', async () => {
  const tollgate = await startTollgate({ hosts: [await startShop()] });
  await upload(tollgate, 'shop', PATHS, 'auth=none');
  await upload(tollgate, 'stall', PATHS);
  const settings = {
    tools: { shop: { disable: ['SHOP_REFUND'] } },
    require_approval: { toolkits: ['stall'], tools: ['STALL_REFUND'] },
  };
  const file = { name: 'shop', harness: 'command', command: ['sh'], tools: { composio: settings } };
  await tollgate.post('/v1/environments', file);
  const { session_id } = await tollgate.post('/api/v3.1/tool_router/session', {
    user_id: 'ada',
    ...settings,
  });
  await upload(tollgate, 'shop', LIST, 'auth=none');
  await tollgate.delete('/v1/toolkits/stall');

  const session = tollgate.session((await tollgate.post('/v1/sessions', { environment_id: 'shop' })).id);
  const run = async (tool_slug) => JSON.stringify(await session.execute([{ tool_slug, arguments: {} }]));
  expect(await run('SHOP_LIST_ORDERS')).toContain('"orders":1');
  const patch = (body) => tollgate.call('PATCH', `/api/v3.1/tool_router/session/${session_id}`, body);
  expect((await patch({ workbench: { enable: false } })).status).toBe(200);
  expect((await patch({ tools: { shop: { disable: ['SHOP_REFUNDS'] } } })).status).toBe(400);
  expect((await tollgate.call('POST', '/v1/environments', { ...file, name: 'new' })).status).toBe(400);

  await upload(tollgate, 'shop', PATHS, 'auth=none');
  expect(await run('SHOP_REFUND')).toContain('is not allowed in this session');
});

describe('an import whose slug a release built in', () => {
  test("keeps its tools and accounts, and nothing passes between it and the operator's app", async () => {
    const [shop, gitlab] = [await startShop(), await startHost('gitlab.com')];
    const before = await startTollgate();
    const oauth =
      'auth=oauth&authorize_url=https://api.shop.test/authorize&token_url=https://api.shop.test/token';
    await upload(before, 'stall', PATHS, oauth);
    await connect(before, 'stall', TOKEN);
    await rewriteRows(before, IMPORTED, 'stall', 'gitlab');

    const config = {
      toolkits: { gitlab: { client_id: 'the-operators-app', base_url: 'https://gitlab.com/api/v4' } },
    };
    const tollgate = await startTollgate({ dataDir: before.dataDir, hosts: [shop, gitlab], config });
    expect(await upload(tollgate, 'gitlab', LIST, oauth)).toMatchObject({ hides_built_in: true });
    expect(Object.keys(await toolsOf(tollgate, 'gitlab'))).toEqual(['GITLAB_LIST_ORDERS']);
    expect((await runTool(tollgate, 'GITLAB_LIST_ORDERS')).data).toEqual({ orders: 1 });
    expect(shop.requests).toMatchObject([
      { url: '/v1/orders', headers: { authorization: `Bearer ${TOKEN}` } },
    ]);

    // Narrowed scopes can only be had by OAuth, and the import has no OAuth app.
    const link = await tollgate.call('POST', '/v1/integrations/composio/gitlab/connect', {
      scopes: ['read'],
    });
    expect(link.body.error.code).toBe('oauth_app_missing');

    await tollgate.delete('/v1/toolkits/gitlab');
    expect(await tollgate.get('/api/v3.1/toolkits/gitlab')).toMatchObject({ kind: 'written' });
    expect((await tollgate.get('/v1/integrations/composio')).data).toEqual([]);
    expect(gitlab.requests).toEqual([]);
  });

  test("gets no OAuth app from the built-in one's family, in its workspace or from the operator", async () => {
    const before = await startTollgate();
    await upload(
      before,
      'stall',
      PATHS,
      'auth=oauth&authorize_url=https://api.shop.test/a&token_url=https://api.shop.test/t',
    );
    await rewriteRows(before, IMPORTED, 'stall', 'googlemeet');
    const config = { toolkits: { google: { client_id: 'the-operators-app' } } };
    const tollgate = await startTollgate({ dataDir: before.dataDir, config });
    await tollgate.post('/api/v3.1/auth_configs', {
      toolkit: { slug: 'gmail' },
      auth_config: {
        type: 'use_custom_auth',
        authScheme: 'OAUTH2',
        credentials: { client_id: 'id', client_secret: TOKEN },
      },
    });
    const link = (slug) =>
      tollgate.call('POST', `/v1/integrations/composio/${slug}/connect`, { scopes: ['read'] });
    expect((await link('googledocs')).body).toHaveProperty('redirect_url');
    expect((await link('googlemeet')).body.error.code).toBe('oauth_app_missing');
    await expect(upload(tollgate, 'google', PATHS)).rejects.toThrow('is a family of built-in toolkits');
  });

  test('lists the tools of its MCP server again', async () => {
    const notes = await startNotes();
    const before = await startTollgate({ hosts: [notes] });
    await before.post('/v1/toolkits', { mcp_url: notes.url, slug: 'stall' });
    await rewriteRows(before, IMPORTED, 'stall', 'zendesk');
    const tollgate = await startTollgate({ dataDir: before.dataDir, hosts: [notes] });
    await tollgate.post('/v1/toolkits', { mcp_url: notes.url, slug: 'zendesk' });
    expect((await runTool(tollgate, 'ZENDESK_TIDY')).data).toEqual({ text: 'Done' });
  });
});
