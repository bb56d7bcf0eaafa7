import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { unsupported } from '../../base/validation.ts';
import { type Caller, memberIdOf } from '../../tenancy/keys.ts';
import { PEOPLE, route } from '../../tenancy/route.ts';
import { userOf } from '../accounts/accounts.ts';
import { type Catalog, type CatalogEntry, entriesOf, unknownTool } from '../catalog/catalog.ts';
import { type ExecutionParts, executeTool, refuseCall, refuseCaller } from '../execution/execute.ts';
import { proxyExecute, proxyRequestSchema } from '../execution/proxy-execute.ts';
import { META_TOOLS } from '../meta-tools/index.ts';
import { adviceOn } from '../search/offers.ts';
import type { Findings } from '../search/tool-search.ts';
import { directSession, requireDirectUse } from '../tool-sessions/direct.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { presentTool, type ToolInfo, toolSchema } from './catalog-wire.ts';
import { answerOnce, envelopeOf, executionSchema, proxyReplySchema, withLogId } from './execution.ts';
import { paged, pageOf, pageParams } from './pages.ts';
import { argumentsFromSdk } from './sdk-arguments.ts';
import { catalogFor, refuseMember, undescribedTool, userParams } from './user-catalog.ts';
import { adminRoute, flagParam, listParam, nullsAllowed, userId } from './wire.ts';

type ToolRouteParts = ExecutionParts & Parts<'search'>;

const SEARCH_DEPTH = 200;
/** The SDK hands a toolkit's important tools straight to a model, and some model APIs take 128 in all. */
const IMPORTANT_COMPILED = 100;

const listParams = pageParams.extend({
  ...userParams.shape,
  toolkit_slug: listParam,
  tool_slugs: listParam,
  auth_config_ids: listParam,
  tags: listParam,
  scopes: listParam.describe('Only tools that need no other scopes'),
  important: flagParam.describe("Only a toolkit's hand-written tools, or else its first 100"),
  query: z.string().max(1024).optional(),
  search: z.string().max(1024).optional().describe('The older name of `query`'),
});

const missingApps = z
  .string()
  .optional()
  .describe('Why an app that was asked for has no tools here, and how to get them');

const NO_OWN_CREDENTIALS = unsupported('Connect an account, and name it instead.');

const executeSchema = z.object({
  arguments: z.looseObject({}).default({}),
  user_id: userId.optional(),
  entity_id: userId.optional(),
  connected_account_id: z.string().optional(),
  text: unsupported('Send "arguments".'),
  custom_auth_params: NO_OWN_CREDENTIALS,
  custom_connection_data: NO_OWN_CREDENTIALS,
});

export function toolRoutes(parts: ToolRouteParts) {
  return [
    route({
      method: 'GET',
      path: '/tools',
      name: 'listTools',
      summary: 'List or search tools',
      keys: PEOPLE,
      query: listParams,
      reply: pageOf<ToolInfo, { message?: string }>(toolSchema, { message: missingApps }),
      async handle({ caller, query }) {
        const metaTools = META_TOOLS.filter(({ slug }) => query.tool_slugs?.includes(slug));
        const isBounded = query.important || query.tool_slugs;
        const isRanked = Boolean(query.tool_slugs?.length || (query.query ?? query.search));
        const named = query.toolkit_slug?.map((slug) => slug.toLowerCase()) ?? [];
        const { tools, offers, missing } = await findTools(parts, caller, query);
        const page = paged([...metaTools, ...tools], query, {
          defaultSize: isBounded ? 1000 : 20,
          placeOf: (entry) =>
            isRanked || !('toolkit' in entry)
              ? []
              : [named.indexOf(entry.toolkit.slug), ...parts.catalogs.placeOf(entry.toolkit)],
          nameOf: (entry) => ('tool' in entry ? entry.tool : entry).slug,
          present: presentTool,
        });
        const message = [
          ...missing,
          ...offers.map((offer) => adviceOn(offer, memberIdOf(caller) !== undefined)),
        ].join(' ');
        return { ...page, ...(message && { message }) };
      },
    }),
    route({
      method: 'GET',
      path: '/tools/enum',
      name: 'listToolSlugs',
      summary: "List every tool's slug",
      keys: PEOPLE,
      reply: z.array(z.string()),
      handle: async ({ caller }) =>
        (await catalogFor(parts, caller)).toolkits.flatMap(({ tools }) => tools.map(({ slug }) => slug)),
    }),
    route({
      method: 'GET',
      path: '/tools/{slug}',
      name: 'getTool',
      summary: 'Show a tool, with its schemas',
      keys: PEOPLE,
      query: userParams,
      reply: toolSchema,
      async handle({ caller, params, query }) {
        const metaTool = META_TOOLS.find(({ slug }) => slug === params.slug);
        const catalog = await catalogFor(parts, caller, query);
        const known = metaTool ?? catalog.findTool(params.slug);
        const ofAnother =
          known || query.user_id || memberIdOf(caller)
            ? undefined
            : await undescribedTool(parts, caller.workspaceId, catalog, params.slug);
        return presentTool(known ?? ofAnother ?? entryIn(catalog, params.slug));
      },
    }),
    adminRoute({
      method: 'POST',
      path: '/tools/execute/proxy',
      name: 'proxyExecute',
      summary: 'Send any request to an app, as an account',
      body: proxyRequestSchema.extend({ connected_account_id: z.string() }),
      reply: proxyReplySchema,
      async handle(call) {
        const { caller, body } = call;
        const account = await parts.accounts.get(caller, body.connected_account_id).catch(async (error) => {
          throw await refuseCaller(parts, caller, { tool: 'PROXY_EXECUTE', arguments: body }, error);
        });
        const session = await parts.toolSessions.unfiltered(userOf(account));
        return answerOnce(parts, call, () =>
          proxyExecute(parts, session, account.toolkit, { ...body, account: account.id }),
        );
      },
    }),
    route({
      method: 'POST',
      path: '/tools/execute/{slug}',
      keys: PEOPLE,
      name: 'executeTool',
      summary: 'Run a tool outside any tool session. Nothing filters or meters it',
      body: nullsAllowed(executeSchema, 1),
      reply: executionSchema,
      async handle(call) {
        const { caller, body } = call;
        const account = body.connected_account_id;
        const { slug } = call.params;
        const session = await sessionFor(parts, caller, body).catch(async (error) => {
          throw await refuseCaller(parts, caller, { tool: slug, arguments: body.arguments }, error);
        });
        const tool = session.catalog.findTool(slug);
        if (!tool) {
          const unknown = unknownTool(session.catalog, slug);
          await refuseCall(parts, session, { tool: slug, arguments: body.arguments }, unknown);
          throw new TollgateError('not_found', unknown.message);
        }
        try {
          requireDirectUse(caller, tool.toolkit);
        } catch (error) {
          throw await refuseCall(parts, session, { tool, arguments: body.arguments }, error);
        }
        // The same body means another user for an admin's key, which must not be given the person's stored reply.
        const identified = session.isPersonal
          ? { ...call, body: { ...body, user_id: session.userId } }
          : call;
        return answerOnce(parts, identified, () =>
          withLogId({ ...session, request: call.request }, async (logged) => {
            const args = argumentsFromSdk(tool.tool, body.arguments, call.request);
            const outcome = await executeTool(parts, logged, { tool, arguments: args, account });
            // The SDK has its own error class for a missing account, which it raises only for an HTTP error.
            if (outcome instanceof TollgateError && outcome.code === 'no_connected_account') throw outcome;
            return envelopeOf(outcome);
          }),
        );
      },
    }),
  ];
}

async function sessionFor(
  parts: Parts<'accounts' | 'toolSessions'>,
  caller: Caller,
  { user_id, entity_id, connected_account_id: account }: z.output<typeof executeSchema>,
): Promise<ToolSession> {
  const user =
    user_id ??
    entity_id ??
    (account ? (await parts.accounts.get(caller, account)).user_id : (memberIdOf(caller) ?? 'default'));
  return directSession(parts, caller, user);
}

function entryIn(catalog: Catalog, slug: string): CatalogEntry {
  const entry = catalog.findTool(slug);
  if (entry) return entry;
  throw new TollgateError('not_found', unknownTool(catalog, slug).message);
}

async function findTools(
  parts: Parts<'authConfigs' | 'catalogs' | 'search'>,
  caller: Caller,
  params: z.output<typeof listParams>,
): Promise<Findings> {
  const { tool_slugs, tags, scopes, important, query = params.search } = params;
  const catalog = await catalogFor(parts, caller, params);
  if (params.auth_config_ids) refuseMember(caller, 'auth_config_ids');
  const configs = await Promise.all(
    (params.auth_config_ids ?? []).map((id) => parts.authConfigs.get(caller.workspaceId, id)),
  );
  const named = [...(params.toolkit_slug ?? []), ...configs.map(({ toolkit }) => toolkit)];
  const toolkits =
    named.length > 0
      ? [...new Set(named.map((slug) => catalog.toolkit(slug, 'toolkit_slug')))]
      : catalog.toolkits;
  const slugs = new Set(toolkits.map(({ slug }) => slug));
  const allowsTool = ({ toolkit, tool }: CatalogEntry): boolean =>
    slugs.has(toolkit.slug) &&
    (!tags?.length || tool.tags.some((tag) => tags.includes(tag))) &&
    (!scopes?.length || tool.scopes.every((scope) => scopes.includes(scope)));

  if (tool_slugs?.length)
    return {
      tools: tool_slugs.flatMap((slug) => catalog.findTool(slug) ?? []).filter(allowsTool),
      offers: [],
      missing: [],
    };
  if (query) {
    const scope = {
      catalog,
      allowsTool,
      allowsToolkit: (slug: string) => slugs.has(slug),
      connected: new Set<string>(),
    };
    return parts.search.find(query, scope, SEARCH_DEPTH);
  }
  const tools = toolkits.flatMap((toolkit) => {
    const entries = [...entriesOf(toolkit).values()].filter(allowsTool);
    const handWritten = entries.filter(({ tool }) => !tool.isCompiled);
    if (!important) return entries;
    return handWritten.length > 0 ? handWritten : entries.slice(0, IMPORTANT_COMPILED);
  });
  return { tools, offers: [], missing: [] };
}
