import { expect, test } from 'vitest';
import { testEveryTool } from '../../../test/support/app-suite.ts';
import { KEY, mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, {
  hosts: ['acme.myshopify.com'],
  credential: { headers: { 'x-shopify-access-token': KEY } },
  replyTo: (tool) => ({ data: { [Object.keys(tool.outputSchema().properties)[0]]: {} } }),
});

test.each([
  ['graph_ql_query', { query: '{ x }' }, { errors: [{ message: 'No field x' }] }, /400.*No field x/],
  ['graph_ql_query', { query: '{ x }' }, { errors: [{ extensions: { code: 'THROTTLED' } }] }, /429/],
  [
    'create_product',
    { title: 'x' },
    { data: { productCreate: { userErrors: [{ message: 'Title is taken' }] } } },
    /Title is taken/,
  ],
  ['get_order', { order_id: 1 }, { data: { order: null } }, /no such order/],
])('%s fails on an error inside a 200 (%#)', async (action, args, reply, message) => {
  const shopify = await mockApp(toolkit);
  shopify.answer(reply);
  await expect(shopify.run(action, args)).rejects.toThrow(message);
});

test("a caller's text stays text inside a search", async () => {
  const shopify = await mockApp(toolkit);
  const text = String.raw`a" or 'b' \ `;
  const quoted = String.raw`"a\" or 'b' \\ "`;
  shopify.answer({ data: { products: {} } });
  await shopify.run('get_products', { query: 'red OR blue', vendor: text });
  expect(shopify.sent().json().variables.query).toBe(`(red OR blue) AND vendor:${quoted}`);
});

test('Shopify is asked for the outlined fields, by global id', async () => {
  const shopify = await mockApp(toolkit);
  shopify.answer({ data: { product: { title: 'Hat' } } });
  expect(await shopify.see('get_product', { product_id: 12 })).toEqual({ product: { title: 'Hat' } });
  const { query, variables } = shopify.sent().json();
  expect(variables).toEqual({ id: 'gid://shopify/Product/12' });
  expect(query).toContain(
    'variants(first: 100) { nodes { id title sku price inventoryQuantity } pageInfo { hasNextPage endCursor } }',
  );
});
