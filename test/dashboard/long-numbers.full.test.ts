import { expect, test } from 'vitest';
import { AD, ID, PRICE, startWithAds } from '../support/ads.ts';
import { startHosted } from '../support/backends.ts';
import { useDashboard } from '../support/dashboard.ts';
import { connectMcp } from '../support/mcp.ts';
import { WITH_GITHUB } from '../support/server.ts';

const openDashboard = useDashboard();

test("long numbers pass through a workbench's Python, and are whole in a saved batch", async () => {
  const rows = `[${Array(20_000).fill(AD)}]`;
  const { app, tollgate } = await startWithAds({ respond: (_request, response) => response.end(rows) });
  const { call, execute } = await connectMcp(tollgate);
  const getAd = { tool_slug: 'SHOP_GET_AD', arguments: { id: 1 } };
  const { data: batch } = await execute([getAd, { tool_slug: 'SHOP_NOTHING' }, getAd]);
  expect(batch.results[0].response.structure_info).toEqual({
    items: ['20000 items', { id: 'number', price: 'number' }],
  });

  const code_to_execute = `
import decimal, json
ad = run_composio_tool("SHOP_GET_AD", {"id": 1})[0]["data"]["items"][-1]
run_composio_tool("SHOP_SET_AD", ad)
run_composio_tool("SHOP_SET_AD", {"id": ad["id"], "price": decimal.Decimal("${PRICE}")})
saved = json.load(open("${batch.remote_file_info.file_path}"), parse_float=str)["results"]
print(ad, round(ad["price"] * 2, 2), [len(each["response"]["data"].get("items", [])) for each in saved])
print(saved[2]["response"]["data"]["items"][-1], sorted(saved[2]))`;
  expect((await call('REMOTE_WORKBENCH', { code_to_execute })).data.stdout).toBe(
    `{'id': ${ID}, 'price': ${PRICE}} 0.25 [20000, 0, 20000]\n` +
      `{'id': ${ID}, 'price': '${PRICE}'} ['index', 'response', 'tool_slug']\n`,
  );
  expect(app.requests.slice(-2)).toMatchObject(
    Array(2).fill({ url: `/v1/ads/${ID}`, body: `{"price":${PRICE}}` }),
  );
});

test('the dashboard sends the digits that were typed, and shows those of a result and of an approval', async () => {
  const { app, tollgate, raw } = await startWithAds({ config: { limits: { approval_wait_seconds: 0 } } });
  const { page, visit } = await openDashboard(tollgate);
  await visit('/integrations/shop/SHOP_GET_AD', 'SHOP_GET_AD');
  await page.getByLabel('id', { exact: true }).fill(ID);
  await page.getByRole('button', { name: 'Run' }).click();
  await page.getByText(`"price": ${PRICE}`).waitFor();
  expect(app.requests).toMatchObject([{ url: `/v1/ads/${ID}` }]);

  const { path } = await connectMcp(tollgate, { require_approval: { tags: ['updateHint'] } });
  await raw('POST', `${path}/execute`, `{"tool_slug":"SHOP_SET_AD","arguments":${AD}}`);
  await visit('/approvals', 'SHOP_SET_AD');
  await page.getByText(ID).waitFor();
  await page.getByText(PRICE).waitFor();
});

test.each(['application/json', 'text/event-stream'])(
  'the hosted backend gets and gives them in %s, though a large batch is trimmed',
  async (type) => {
    const { tollgate, composio } = await startHosted();
    const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 1 });
    const { url, headers } = await session.mcpServer();
    const told = `{"successful":true,"data":{"success_count":1,"results":[[${Array(5000).fill(AD)}]]}}`;
    const message = `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":${JSON.stringify(told)}}],"structuredContent":${told}}}`;
    composio.fault = (_request, response) =>
      response
        .writeHead(200, { 'content-type': type })
        .end(type.endsWith('json') ? message : `data: ${message}\n\n`);

    const tool = `{"tool_slug":"GITHUB_GET_AN_ISSUE","arguments":${AD}}`;
    const stdin = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"COMPOSIO_MULTI_EXECUTE_TOOL","arguments":{"tools":[${tool},${tool}]}}}`;
    const { stdout } = await session.sh(`curl -s ${url} -H 'x-api-key: ${headers['x-api-key']}' --json @-`, {
      stdin,
    });
    expect(composio.requests.at(-1).body).toContain(`"tools":[${tool}]`);
    expect([`:${ID},`, `:${PRICE}}`].map((text) => stdout.split(text).length - 1)).toEqual([10_000, 10_000]);
    expect(JSON.parse(stdout.replace('data: ', '')).result.structuredContent.data.error_count).toBe(1);
  },
);
