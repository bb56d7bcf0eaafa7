import { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { choice, optional, text, texts } from '../shared/rest/fields.ts';
import type { Arguments } from '../shared/rest/tool.ts';
import { globalId, graphTool, MONEY, pageOf, paging, searchOf } from './graphql.ts';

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

const list = graphTool({
  slug: 'SHOPIFY_GET_PRODUCTS',
  description: "List or search a Shopify store's products, with their prices and stock.",
  keywords: 'catalog items inventory find sku',
  scopes: ['read_products'],
  operation:
    'query($first: Int!, $after: String, $query: String) { products(first: $first, after: $after, query: $query)',
  input: () => ({
    ...optional({
      query: text('Words, or a Shopify search such as "sku:A-1" or "inventory_total:<5".'),
      vendor: text('Only from this vendor.'),
      status: status('Only with this status.'),
    }),
    ...paging(),
  }),
  variables: ({ limit, page_info, query, vendor, status }) => ({
    first: limit,
    after: page_info,
    query: searchOf(query, ['vendor:', vendor], ['status:', status]),
  }),
  output: { products: pageOf(PRODUCT) },
});

const get = graphTool({
  slug: 'SHOPIFY_GET_PRODUCT',
  description: 'Get a Shopify product, with its description and the price and stock of each variant.',
  keywords: 'item details inventory sizes sku',
  scopes: ['read_products'],
  operation: 'query($id: ID!) { product(id: $id)',
  input: () => ({ product_id: globalId('Product') }),
  variables: ({ product_id }) => ({ id: product_id }),
  output: {
    product: {
      ...PRODUCT,
      descriptionHtml: String,
      variants: pageOf({ id: String, title: String, sku: String, price: String, inventoryQuantity: Number }),
    },
  },
});

const create = graphTool({
  slug: 'SHOPIFY_CREATE_PRODUCT',
  description: 'Add a product to a Shopify store. It has no price yet, and is on no sales channel.',
  keywords: 'new item listing catalog',
  scopes: ['write_products'],
  effect: 'create',
  operation: 'mutation($product: ProductCreateInput!) { productCreate(product: $product)',
  input: () => ({ title: text("The product's name."), ...details() }),
  variables: (product) => ({ product: productInput(product) }),
  output: { productCreate: { product: PRODUCT } },
});

const update = graphTool({
  slug: 'SHOPIFY_UPDATE_PRODUCT',
  description: "Change a Shopify product's title, description, tags or status.",
  keywords: 'edit item listing archive rename',
  scopes: ['write_products'],
  effect: 'update',
  operation: 'mutation($product: ProductUpdateInput!) { productUpdate(product: $product)',
  input: () => ({ product_id: globalId('Product'), title: text('A new name.').optional(), ...details() }),
  variables: ({ product_id, ...product }) => ({ product: { id: product_id, ...productInput(product) } }),
  output: { productUpdate: { product: PRODUCT } },
});

export const productTools: Tool[] = [list, get, create, update];
