import { SECOND } from '../../base/clock.ts';
import { pastedKey, scopesOf } from '../builder/auth.ts';
import { table, text } from '../builder/fields.ts';
import { at, identifyBy } from '../builder/replies.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { connectionOf, defineTool, MONEY, paging } from './api.ts';
import { orderTools } from './orders.ts';
import { productTools } from './products.ts';

const listCustomers = defineTool({
  slug: 'SHOPIFY_GET_ALL_CUSTOMERS',
  description: "List or search a Shopify store's customers, with what each has spent.",
  keywords: 'buyers shoppers find look up',
  scopes: ['read_customers'],
  graphql: `query($first: Int!, $after: String, $query: String) {
    customers(first: $first, after: $after, query: $query) { ...output }
  }`,
  input: () => ({
    query: text('A name, or a Shopify search such as "email:ada@example.com".').optional(),
    ...paging(),
  }),
  resolve: ({ limit, page_info, query }) => ({ first: limit, after: page_info, query }),
  output: {
    customers: connectionOf({
      id: String,
      displayName: String,
      defaultEmailAddress: { emailAddress: String },
      numberOfOrders: String,
      amountSpent: MONEY,
      tags: [String],
    }),
  },
});

const getShop = defineTool({
  slug: 'SHOPIFY_GET_SHOP_DETAILS',
  description: "Get a Shopify store's name, address, currency and time zone.",
  keywords: 'info settings domain',
  graphql: 'query { shop { ...output } }',
  output: {
    shop: {
      name: String,
      email: String,
      myshopifyDomain: String,
      primaryDomain: { url: String },
      currencyCode: String,
      ianaTimezone: String,
    },
  },
});

const runGraphql = defineTool({
  slug: 'SHOPIFY_GRAPH_QL_QUERY',
  description:
    "Run any query or mutation of Shopify's Admin GraphQL API, version 2026-10. Select a mutation's userErrors.",
  keywords: 'custom inventory discounts collections prices refunds fulfill',
  request: 'POST /graphql.json',
  effect: 'any',
  input: () => ({ query: text('The GraphQL document.'), variables: table('Its variables.').optional() }),
  output: { data: Object },
});

/** GraphQL's errors are a list, and come with a 200. Other errors are text, and have a status of their own. */
function failureIn(body: unknown): number | undefined {
  const errors = at(body, 'errors');
  if (!Array.isArray(errors) || errors.length === 0) return undefined;
  return errors.some((error) => at(error, 'extensions', 'code') === 'THROTTLED') ? 429 : 400;
}

/** A store's query budget refills at a steady rate, so the wait is the missing amount divided by that rate. */
function waitIn(body: unknown): number | undefined {
  const cost = (...keys: string[]): number => Number(at(body, 'extensions', 'cost', ...keys));
  const missing = cost('requestedQueryCost') - cost('throttleStatus', 'currentlyAvailable');
  return missing > 0 ? (missing / cost('throttleStatus', 'restoreRate')) * SECOND || undefined : undefined;
}

const tools = [...productTools, ...orderTools, listCustomers, getShop, runGraphql];

export default defineToolkit({
  slug: 'shopify',
  name: 'Shopify',
  description: 'Products, orders and customers of a Shopify store.',
  category: 'ecommerce',
  source: { name: "Written by hand from Shopify's Admin GraphQL schema, version 2026-10", date: '2026-10' },
  evidence: 'compiled',
  baseUrl: 'https://{subdomain}.myshopify.com/admin/api/2026-10',
  hostFields: [{ name: 'subdomain', label: 'Store', description: 'The "acme" of acme.myshopify.com.' }],
  auth: [
    {
      scheme: 'S2S_OAUTH2',
      tokenUrl: 'https://{subdomain}.myshopify.com/admin/oauth/access_token',
      scopes: [],
      tokenHeader: 'x-shopify-access-token',
    },
    pastedKey(
      'Admin API access token',
      `Paste the token of an app that is installed in the store with the scopes ${scopesOf(tools).join(', ')}. It starts with "shpat_".`,
      { name: 'x-shopify-access-token' },
    ),
  ],
  identify: identifyBy(
    { method: 'POST', path: '/graphql.json', body: { query: '{ shop { name } }' } },
    'data',
    'shop',
    'name',
  ),
  failureIn,
  waitIn,
  tools,
});
