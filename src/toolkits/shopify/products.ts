import { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import type { Arguments } from '../builder/definition.ts';
import { choice, optional, text, texts } from '../builder/fields.ts';
import { connectionOf, defineTool, globalId, MONEY, paging, searchOf } from './api.ts';

const PRODUCT = {
  id: String,
  title: String,
  handle: String,
  status: String,
  vendor: String,
  productType: String,
  tags: [String],
  totalInventory: Number,
  priceRangeV2: { minVariantPrice: MONEY, maxVariantPrice: MONEY },
};

const status = (description: string): z.ZodType<string> =>
  choice(['active', 'draft', 'archived'], description);

const details = lazily(() =>
  optional({
    body_html: z.string().describe('The description, as HTML.'),
    vendor: text('Who makes it.'),
    product_type: text('Such as Shoes.'),
    tags: texts('All of its tags.'),
    status: status('Only an active product can be sold.'),
  }),
);

function productInput({
  body_html,
  product_type,
  status,
  ...same
}: Arguments<ReturnType<typeof details>>): object {
  return { ...same, descriptionHtml: body_html, productType: product_type, status: status?.toUpperCase() };
}

const list = defineTool({
  slug: 'SHOPIFY_GET_PRODUCTS',
  description: "List or search a Shopify store's products, with their prices and stock.",
  keywords: 'catalog items inventory find sku',
  scopes: ['read_products'],
  graphql: `query($first: Int!, $after: String, $query: String) {
    products(first: $first, after: $after, query: $query) { ...output }
  }`,
  input: () => ({
    ...optional({
      query: text('Words, or a Shopify search such as "sku:A-1" or "inventory_total:<5".'),
      vendor: text('Only from this vendor.'),
      status: status('Only with this status.'),
    }),
    ...paging(),
  }),
  resolve: ({ limit, page_info, query, vendor, status }) => ({
    first: limit,
    after: page_info,
    query: searchOf(query, ['vendor:', vendor], ['status:', status]),
  }),
  output: { products: connectionOf(PRODUCT) },
});

const get = defineTool({
  slug: 'SHOPIFY_GET_PRODUCT',
  description: 'Get a Shopify product, with its description and the price and stock of each variant.',
  keywords: 'item details inventory sizes sku',
  scopes: ['read_products'],
  graphql: 'query($id: ID!) { product(id: $id) { ...output } }',
  input: () => ({ product_id: globalId('Product') }),
  resolve: ({ product_id }) => ({ id: product_id }),
  output: {
    product: {
      ...PRODUCT,
      descriptionHtml: String,
      variants: connectionOf({
        id: String,
        title: String,
        sku: String,
        price: String,
        inventoryQuantity: Number,
      }),
    },
  },
});

const create = defineTool({
  slug: 'SHOPIFY_CREATE_PRODUCT',
  description: 'Add a product to a Shopify store. It has no price yet, and is on no sales channel.',
  keywords: 'new item listing catalog',
  scopes: ['write_products'],
  effect: 'create',
  graphql: `mutation($product: ProductCreateInput!) {
    productCreate(product: $product) { ...output userErrors { field message } }
  }`,
  input: () => ({ title: text("The product's name."), ...details() }),
  resolve: (product) => ({ product: productInput(product) }),
  output: { productCreate: { product: PRODUCT } },
});

const update = defineTool({
  slug: 'SHOPIFY_UPDATE_PRODUCT',
  description: "Change a Shopify product's title, description, tags or status.",
  keywords: 'edit item listing archive rename',
  scopes: ['write_products'],
  effect: 'update',
  graphql: `mutation($product: ProductUpdateInput!) {
    productUpdate(product: $product) { ...output userErrors { field message } }
  }`,
  input: () => ({ product_id: globalId('Product'), title: text('A new name.').optional(), ...details() }),
  resolve: ({ product_id, ...product }) => ({ product: { id: product_id, ...productInput(product) } }),
  output: { productUpdate: { product: PRODUCT } },
});

export const productTools: Tool[] = [list, get, create, update];
