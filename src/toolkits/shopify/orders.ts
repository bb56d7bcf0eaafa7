import type { Tool } from '../../engine/toolkit/tool.ts';
import { choice, optional, text } from '../builder/fields.ts';
import { connectionOf, defineTool, globalId, MONEY, paging, searchOf } from './api.ts';

const ORDER = {
  id: String,
  name: String,
  createdAt: String,
  email: String,
  displayFinancialStatus: String,
  displayFulfillmentStatus: String,
  cancelledAt: String,
  totalPriceSet: { shopMoney: MONEY },
};

const listOrders = defineTool({
  slug: 'SHOPIFY_GET_ORDERS_WITH_FILTERS',
  description:
    "List or search a Shopify store's orders, newest first. Without read_all_orders, only those of the last 60 days.",
  keywords: 'sales purchases recent unfulfilled revenue find',
  scopes: ['read_orders'],
  graphql: `query($first: Int!, $after: String, $query: String) {
    orders(first: $first, after: $after, query: $query, sortKey: CREATED_AT, reverse: true) { ...output }
  }`,
  input: () => ({
    ...optional({
      query: text('A Shopify search, such as "name:1001" or "email:ada@example.com".'),
      status: choice(['any', 'open', 'closed', 'cancelled'], 'Default: any.'),
      financial_status: text('Such as paid, pending or refunded.'),
      fulfillment_status: text('Such as unfulfilled, partial or shipped.'),
      created_at_min: text('Only from this ISO 8601 date or time on.'),
      created_at_max: text('Only up to this one.'),
    }),
    ...paging(),
  }),
  resolve: (args) => ({
    first: args.limit,
    after: args.page_info,
    query: searchOf(
      args.query,
      ['status:', args.status === 'any' ? undefined : args.status],
      ['financial_status:', args.financial_status],
      ['fulfillment_status:', args.fulfillment_status],
      ['created_at:>=', args.created_at_min],
      ['created_at:<=', args.created_at_max],
    ),
  }),
  output: { orders: connectionOf(ORDER) },
});

const getOrder = defineTool({
  slug: 'SHOPIFY_GET_ORDER',
  description: 'Get a Shopify order, with its items, shipping address and tracking numbers.',
  keywords: 'purchase details shipment where is delivery',
  scopes: ['read_orders'],
  graphql: 'query($id: ID!) { order(id: $id) { ...output } }',
  input: () => ({ order_id: globalId('Order') }),
  resolve: ({ order_id }) => ({ id: order_id }),
  output: {
    order: {
      ...ORDER,
      note: String,
      tags: [String],
      shippingAddress: { name: String, formatted: [String] },
      lineItems: connectionOf({
        name: String,
        sku: String,
        quantity: Number,
        originalUnitPriceSet: { shopMoney: MONEY },
      }),
      fulfillments: [{ status: String, trackingInfo: [{ company: String, number: String, url: String }] }],
    },
  },
});

export const orderTools: Tool[] = [listOrders, getOrder];
