import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import composioSdk from '../support/programs/composio-sdk.ts';
import { startWithVendor, useLink, VENDOR } from '../support/vendor-mcp.ts';

test("Composio's SDK connects a user to a vendor's server, and runs its tool directly and in a session", async () => {
  const { tollgate } = await startWithVendor();
  const { Composio } = createRequire(`${composioSdk()}/`)('@composio/core');
  const sdk = new Composio({
    baseURL: tollgate.url,
    apiKey: tollgate.key,
    allowTracking: false,
    disableVersionCheck: true,
  });
  const request = await sdk.toolkits.authorize('ada', VENDOR.slug);
  await useLink(request.redirectUrl);
  expect(await request.waitForConnection()).toMatchObject({ status: 'ACTIVE' });

  const [slug, args] = ['NOTION_MCP_SEARCH_PAGES', { query: 'plans' }];
  const ran = { data: { text: 'search-pages ran for ada with {"query":"plans"}' } };
  const direct = { userId: 'ada', arguments: args, dangerouslySkipVersionCheck: true };
  expect(await sdk.tools.execute(slug, direct)).toMatchObject(ran);
  expect(await (await sdk.create('ada')).execute(slug, args)).toMatchObject(ran);
});
