import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { PEOPLE, route } from '../../tenancy/route.ts';
import { TOOLKIT_KINDS, type Toolkit } from '../toolkit/toolkit.ts';
import {
  authDetailsOf,
  categoryOf,
  presentToolkit,
  type ToolkitDetails,
  type ToolkitListing,
  toolkitSchema,
} from './catalog-wire.ts';
import { type Page, paged, pageOf, pageParams } from './pages.ts';
import { pageOfToolkit } from './toolkit-page.ts';
import { asSeenBy, catalogFor } from './user-catalog.ts';

const listParams = pageParams.extend({
  category: z.string().optional(),
  search: z.string().optional(),
  managed_by: z
    .enum(['composio', 'project', 'all'])
    .optional()
    .describe('"project": those that the workspace imported'),
  sort_by: z
    .enum(['usage', 'alphabetically'])
    .optional()
    .describe('"usage", the default: the popular apps first'),
  kind: z.enum(TOOLKIT_KINDS).optional(),
});

export function toolkitRoutes(parts: Parts<'catalogs' | 'operatorAuth'>) {
  const { catalogs } = parts;

  function list(
    caller: Caller,
    toolkits: Toolkit[],
    params: z.output<typeof listParams>,
  ): Page<ToolkitListing> {
    const { category, search, kind, managed_by = 'all', sort_by } = params;
    const isBuiltIn = (toolkit: Toolkit): boolean => toolkit.kind !== 'imported';
    // A workspace's own toolkits come after the hand-written ones, and before the long tail.
    const rank = (toolkit: Toolkit): number[] => {
      if (sort_by === 'alphabetically') return [0, 0];
      const place = toolkit.kind === 'written' ? catalogs.builtIn.own.indexOf(toolkit) : 0;
      return [['written', 'imported', 'vendor_mcp', 'compiled'].indexOf(toolkit.kind), place];
    };
    const found = toolkits
      .map((toolkit) => asSeenBy(caller, toolkit))
      .filter((toolkit) => !category || Object.values(categoryOf(toolkit)).includes(category.toLowerCase()))
      .filter((toolkit) => managed_by === 'all' || (managed_by === 'composio') === isBuiltIn(toolkit))
      .filter((toolkit) => !kind || toolkit.kind === kind)
      .filter((toolkit) => mentions(toolkit, search));
    return paged(found, params, {
      defaultSize: 1000,
      placeOf: (toolkit) => [...rank(toolkit), toolkit.name.toLowerCase(), toolkit.slug],
      present: (toolkit) => presentToolkit(parts, toolkit),
    });
  }

  return [
    route({
      method: 'GET',
      path: '/toolkits',
      name: 'listToolkits',
      summary: 'List the catalog',
      keys: PEOPLE,
      query: listParams,
      reply: pageOf(toolkitSchema),
      handle: async ({ caller, query }) => list(caller, (await catalogFor(parts, caller)).toolkits, query),
    }),
    route({
      method: 'POST',
      path: '/toolkits/multi',
      name: 'getToolkits',
      summary: 'Show several toolkits',
      keys: PEOPLE,
      body: listParams.extend({ toolkits: z.array(z.string()).max(1000) }),
      reply: pageOf(toolkitSchema),
      async handle({ caller, body }) {
        const catalog = await catalogFor(parts, caller);
        const toolkits = body.toolkits.flatMap((slug) => catalog.findToolkit(slug) ?? []);
        return list(caller, toolkits, body);
      },
    }),
    route({
      method: 'GET',
      path: '/toolkits/categories',
      name: 'listCategories',
      summary: 'List the categories of toolkits',
      keys: PEOPLE,
      query: pageParams,
      reply: pageOf(z.object({ id: z.string(), name: z.string() })),
      async handle({ caller, query }) {
        const { toolkits } = await catalogFor(parts, caller);
        return paged([...new Map(toolkits.map((toolkit) => [toolkit.category, toolkit])).values()], query, {
          defaultSize: 1000,
          placeOf: ({ category }) => [category],
          present: categoryOf,
        });
      },
    }),
    route({
      method: 'GET',
      path: '/toolkits/{slug}',
      name: 'getToolkit',
      summary: 'Show a toolkit, with what it takes to connect it',
      keys: PEOPLE,
      reply: toolkitSchema as z.ZodType as z.ZodType<ToolkitDetails>,
      async handle({ caller, params }) {
        const catalog = await catalogFor(parts, caller);
        const toolkit = asSeenBy(
          caller,
          orNotFound(() => catalog.toolkit(params.slug)),
        );
        return {
          ...presentToolkit(parts, toolkit),
          ...pageOfToolkit(toolkit),
          base_url: toolkit.baseUrl || undefined,
          auth_config_details: authDetailsOf(toolkit),
        };
      },
    }),
  ];
}

export function mentions({ slug, name, description, aliases = [] }: Toolkit, search = ''): boolean {
  return [slug, name, description, ...aliases].join(' ').toLowerCase().includes(search.toLowerCase());
}

/** An unknown slug is a 400 in a body, and a 404 in a path. */
function orNotFound<Found>(find: () => Found): Found {
  try {
    return find();
  } catch (error) {
    throw error instanceof TollgateError ? new TollgateError('not_found', error.message) : error;
  }
}
