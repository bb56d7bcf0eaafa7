import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { ExactNumber, Tollgate } from '../../src/client/index.ts';
import { AD, ID, PRICE, rawCallsTo, startWithAds } from '../support/ads.ts';
import { newUser } from '../support/cli.ts';
import { GITHUB_TOKEN, startGitHub, startHost } from '../support/hosts.ts';
import { connect } from '../support/imports.ts';
import { SESSIONS } from '../support/mcp.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { ISSUE_ADDED, issueNumbered, newTrigger, startReceiver } from '../support/triggers.ts';

const SET = `{"id":${ID},"after":[${ID}],"owner":${ID},"price":${PRICE},"campaign":{"id":${ID},"name":"7"}}`;
const SENT = {
  url: `/v1/ads/${ID}?after=${ID}`,
  headers: { owner: ID },
  body: `{"price":${PRICE},"campaign":{"id":${ID},"name":"7"}}`,
};
const inText = (json) => JSON.stringify(json).slice(1, -1);
const mcpCall = (name, args) =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;
const batchOf = (slug, args) =>
  mcpCall('COMPOSIO_MULTI_EXECUTE_TOOL', `{"tools":[{"tool_slug":"${slug}","arguments":${args}}]}`);

test('long numbers reach the app and come back, over REST, MCP, the client and the command line', async () => {
  const { app, tollgate, raw } = await startWithAds();
  const asText = SET.replace(/[\d.]{19,}/g, '"$&"');
  const execute = (args, headers) =>
    raw('POST', '/api/v3.1/tools/execute/SHOP_SET_AD', `{"arguments":${args}}`, headers);
  const keyed = { 'idempotency-key': 'one' };
  for (const reply of [await execute(SET, keyed), await execute(SET, keyed), await execute(asText)]) {
    expect(reply).toContain(AD);
  }
  expect(await execute(SET.replace(ID, '1234567890123456788'), keyed)).toContain('idempotency_key_reused');
  expect(await execute(SET.replace(PRICE, `-${PRICE}`))).toContain('price must be >= 0');

  const { session_id } = await tollgate.post(SESSIONS, { user_id: 'ada' });
  expect(await raw('POST', `/tool_router/${session_id}/mcp`, batchOf('SHOP_SET_AD', SET))).toContain(
    inText(AD),
  );

  const client = new Tollgate({ url: tollgate.url, apiKey: tollgate.key });
  const { data } = await client.tools.run('SHOP_GET_AD', { id: 1 });
  expect(data.id).toEqual(new ExactNumber(ID));
  app.requests.pop();
  const { id, price } = data;
  await client.tools.run('SHOP_SET_AD', { id, after: [id], owner: id, price, campaign: { id, name: '7' } });

  const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  const words = [
    `id=${ID}`,
    `after=${ID}`,
    `owner=${ID}`,
    `price=${PRICE}`,
    `campaign={"id":${ID},"name":"7"}`,
  ];
  const { stdout } = await user.tollgate(['tools', 'run', 'SHOP_SET_AD', ...words]);
  expect(stdout.replace(/\s/g, '')).toContain(AD);
  expect(app.requests).toMatchObject(Array(5).fill(SENT));
});

test('an approval shows the digits, and covers no call that differs only in the last of them', async () => {
  const { app, tollgate, raw } = await startWithAds({ config: { limits: { approval_wait_seconds: 0 } } });
  const session = await tollgate.newSession({
    tools: { composio: { toolkits: ['shop'], require_approval: { tags: ['updateHint'] } } },
    permissions: { allow: ['mcp__composio'], deny: ['mcp__composio__COMPOSIO_SEARCH_TOOLS'] },
  });
  const { url, headers } = await session.mcpServer();
  const curl = `curl -s ${url} -H 'x-api-key: ${headers['x-api-key']}' -H 'accept: application/json, text/event-stream' --json @-`;
  const call = async (args) => (await session.sh(curl, { stdin: batchOf('SHOP_SET_AD', args) })).stdout;

  expect(await call(SET)).toContain('approval_pending');
  const listed = await raw('GET', '/v1/approvals');
  expect(listed).toContain(`"arguments":${SET}`);
  await tollgate.post(`/v1/approvals/${JSON.parse(listed).data[0].id}/approve`);
  expect(await call(SET.replace(ID, '1234567890123456788'))).toContain('approval_pending');
  expect(await call(SET)).toContain(inText(AD));
  expect(app.requests).toMatchObject([SENT]);
});

test('a result that is cut and stored keeps them, as do a hand-written tool and proxy execute', async () => {
  const github = await startHost('api.github.com', ({ url }, response) =>
    response
      .setHeader('content-type', 'application/json')
      .end(url === '/user' ? '{"id":1,"login":"mona"}' : AD),
  );
  const respond = (_request, response) => response.end(`[${Array(2000).fill(AD)}]`);
  const { tollgate, raw } = await startWithAds({ respond, hosts: [github] });
  await connect(tollgate, 'github', GITHUB_TOKEN);
  const { workspace } = await tollgate.get('/v1/me');
  const { session_id } = await tollgate.post(SESSIONS, { user_id: workspace.id, workbench: false });
  const mcp = (slug, args) => raw('POST', `/tool_router/${session_id}/mcp`, batchOf(slug, args));

  const [result_id] = /res_\w+/.exec(await mcp('SHOP_GET_AD', '{"id":1}'));
  expect(await mcp('TOLLGATE_READ_RESULT', JSON.stringify({ result_id, path: 'items.1999' }))).toContain(
    inText(AD),
  );

  for (const id of [ID, `"${ID}"`]) {
    expect(await mcp('GITHUB_GET_AN_ISSUE', `{"owner":"a","repo":"b","issue_number":${id}}`)).not.toContain(
      'must be',
    );
    expect(github.requests.pop().url).toBe(`/repos/a/b/issues/${ID}`);
  }
  const proxied = `{"toolkit_slug":"github","method":"POST","endpoint":"/x","body":${AD},"parameters":[{"type":"query","name":"id","value":${ID}}]}`;
  expect(await raw('POST', `${SESSIONS}/${session_id}/proxy_execute`, proxied)).toContain(`"data":${AD}`);
  expect(github.requests.at(-1)).toMatchObject({ url: `/x?id=${ID}`, body: AD });
});

test.each(['application/json', 'text/event-stream'])(
  'an imported MCP server that answers in %s gets and gives them',
  async (type) => {
    const results = {
      initialize:
        '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"Ads","version":"1"}}',
      'tools/list':
        '{"tools":[{"name":"get","inputSchema":{"type":"object","properties":{"id":{"type":"integer"}}}}]}',
      'tools/call': `{"content":[],"structuredContent":${AD}}`,
    };
    const remote = await startHost('ads.test', ({ body }, response) => {
      const { id, method } = JSON.parse(body);
      if (!results[method]) return response.writeHead(id === undefined ? 202 : 400).end();
      const message = `{"jsonrpc":"2.0","id":${id},"result":${results[method]}}`;
      response
        .setHeader('content-type', type)
        .end(type.endsWith('json') ? message : `id: 1\ndata: ${message}\n\n`);
    });
    const tollgate = await startTollgate({ hosts: [remote] });
    const raw = rawCallsTo(tollgate);
    await tollgate.post('/v1/toolkits', { mcp_url: 'https://ads.test/mcp' });
    expect(await raw('POST', '/api/v3.1/tools/execute/ADS_GET', `{"arguments":{"id":"${ID}"}}`)).toContain(
      `"data":${AD}`,
    );
    expect(remote.requests.findLast(({ body }) => body.includes('tools/call')).body).toContain(
      `{"id":${ID}}`,
    );
  },
);

test("an app's event keeps them in the prompt, the transcript and a subscriber's webhook", async () => {
  const receiver = await startReceiver();
  const tollgate = await startTollgate({ clock: manualClock(), hosts: [await startGitHub(), receiver] });
  const account = await connect(tollgate, 'github', GITHUB_TOKEN);
  const inbound = await tollgate.post('/v1/inbound_webhooks', { account_id: account.account_id });
  await tollgate.post('/api/v3.1/webhook_subscriptions', {
    webhook_url: receiver.url,
    enabled_events: ['composio.trigger.message'],
  });
  const trigger = await newTrigger(tollgate, { ...ISSUE_ADDED, prompt: 'See {{issue_id}}.' });

  await tollgate.post('/api/v3.1/trigger_instances/GITHUB_ISSUE_ADDED_EVENT/upsert', {
    connected_account_id: account.account_id,
    trigger_config: ISSUE_ADDED.trigger_config,
  });
  const issue = issueNumbered(1, { id: 'ID' });
  const body = JSON.stringify({ action: 'opened', issue, repository: { full_name: 'mona/shop' } }).replace(
    '"ID"',
    ID,
  );
  await tollgate.as().call('POST', new URL(inbound.url).pathname, body, {
    'x-github-event': 'issues',
    'x-hub-signature-256': `sha256=${createHmac('sha256', inbound.secret).update(body).digest('hex')}`,
  });
  const [firing] = await trigger.until('completed');
  const said = JSON.stringify(await tollgate.session(firing.session_id).events('message'));
  expect(said).toContain(`See ${ID}.`);
  expect(said).toContain(inText(`"issue_id":${ID}`));
  await expect.poll(() => receiver.requests[0]?.body).toContain(`"issue_id":${ID}`);
});
