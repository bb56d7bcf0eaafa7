import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { fitsIn } from '../../base/fit.ts';
import { explain } from '../../base/log.ts';
import { callbackUrl, displayName } from '../../base/wire.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { needsNoAccount } from '../accounts/auth/methods.ts';
import { askerFor, scopesSchema } from '../accounts/links/new-link.ts';
import type { AccountRow } from '../accounts/rows.ts';
import { slugArgument } from '../catalog/catalog.ts';
import type { ToolResult } from '../execution/check-call.ts';
import { type Envelope, envelope, failure } from '../execution/envelope.ts';
import { executeTool } from '../execution/execute.ts';
import { proxyExecute, proxyRequestSchema } from '../execution/proxy-execute.ts';
import { META_TOOLS, metaToolsOf, switchedOn, whyUnavailable } from '../meta-tools/index.ts';
import type { MetaToolParts } from '../meta-tools/meta-tool.ts';
import { searchTools } from '../meta-tools/search-tools.ts';
import { fitOrStore, READ_RESULT, resultReader } from '../results/results.ts';
import { accountsIn, defaultAccount } from '../tool-sessions/choose-account.ts';
import { newLinkIn } from '../tool-sessions/connect-link.ts';
import { customToolsSchema, withCustomTools } from '../tool-sessions/custom-tools.ts';
import { allowsToolkit } from '../tool-sessions/filters.ts';
import { preloadedTools } from '../tool-sessions/preload.ts';
import { allowedToolkit, type ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { offloadIfLarge, type PreviewParts } from '../workbench/offloads.ts';
import { linkSchema, NOT_SHARED, presentAccounts, presentLink } from './account-wire.ts';
import { managedSchemesOf, presentTool, toolSchema } from './catalog-wire.ts';
import { answerOnce, envelopeOf, executionSchema, proxyReplySchema, withLogId } from './execution.ts';
import { paged, pageOf, pageParams } from './pages.ts';
import { argumentsFromSdk } from './sdk-arguments.ts';
import { mentions } from './toolkits.ts';
import { adminRoute, flagParam, jsonObject, listParam, nullsAllowed } from './wire.ts';

const callSchema = z.object({
  arguments: z.looseObject({}).nullish(),
  account: z.string().nullish(),
  enable_auto_workbench_offload: z.boolean().nullish(),
  experimental: customToolsSchema.nullish(),
});

interface SessionCall {
  caller: Caller;
  params: { id: string };
}

/** What can be done within a tool session, under its filters and its meter. */
export function sessionToolRoutes(parts: MetaToolParts) {
  const sessionOf = ({ caller, params }: SessionCall): Promise<ToolSession> =>
    parts.toolSessions.get(caller, params.id);

  async function execute(
    call: SessionCall & { request: Request; body: z.output<typeof callSchema> },
    slug: string,
  ): Promise<z.infer<typeof executionSchema> | Response> {
    const stored = { ...(await sessionOf(call)), request: call.request };
    const session = withCustomTools(stored, call.body.experimental ?? undefined);
    return answerOnce(parts, call, () =>
      withLogId(session, (logged) => run(parts, logged, slug, call.body, call.request)),
    );
  }

  return [
    adminRoute({
      method: 'GET',
      path: '/tool_router/session/{id}/tools',
      name: 'listToolSessionTools',
      summary: 'List the meta tools and the preloaded tools',
      query: pageParams,
      reply: pageOf(toolSchema),
      async handle(call) {
        const session = await sessionOf(call);
        const tools = [...(await metaToolsOf(parts, session)), ...preloadedTools(session.catalog, session)];
        return paged(tools, call.query, {
          defaultSize: 100,
          placeOf: () => [],
          nameOf: (entry) => ('tool' in entry ? entry.tool : entry).slug,
          present: presentTool,
        });
      },
    }),
    adminRoute({
      method: 'POST',
      path: '/tool_router/session/{id}/search',
      name: 'searchToolSession',
      summary: 'Find tools, as COMPOSIO_SEARCH_TOOLS does',
      body: nullsAllowed(z.looseObject({ experimental: customToolsSchema.optional() })),
      reply: jsonObject,
      async handle(call) {
        const session = withCustomTools(await sessionOf(call), call.body.experimental);
        return (await searchTools.run(parts, session, call.body)).data;
      },
    }),
    adminRoute({
      method: 'POST',
      path: '/tool_router/session/{id}/execute',
      name: 'executeInToolSession',
      summary: 'Run an app tool or a meta tool. A failure of the tool is a 200 with `error`',
      body: callSchema.extend({ tool_slug: slugArgument }),
      reply: executionSchema,
      handle: (call) => execute(call, call.body.tool_slug),
    }),
    adminRoute({
      method: 'POST',
      path: '/tool_router/session/{id}/execute_meta',
      name: 'executeMetaTool',
      summary: 'The same, as older clients ask for it',
      body: callSchema.extend({ slug: slugArgument }),
      reply: executionSchema,
      handle: (call) => execute(call, call.body.slug),
    }),
    adminRoute({
      method: 'POST',
      path: '/tool_router/session/{id}/proxy_execute',
      name: 'proxyExecuteInToolSession',
      summary: 'Send any request to an app that has no tools or tags filter',
      body: proxyRequestSchema.extend({ toolkit_slug: z.string(), account: z.string().optional() }),
      reply: proxyReplySchema,
      async handle(call) {
        const session = await sessionOf(call);
        return answerOnce(parts, call, () => proxyExecute(parts, session, call.body.toolkit_slug, call.body));
      },
    }),
    adminRoute({
      method: 'POST',
      path: '/tool_router/session/{id}/link',
      name: 'linkInToolSession',
      summary: "Make a Connect Link for the tool session's user",
      body: nullsAllowed(
        z.object({
          toolkit: z.string(),
          callback_url: callbackUrl.optional(),
          alias: displayName.optional(),
          scopes: scopesSchema.optional(),
          experimental: NOT_SHARED,
        }),
      ),
      status: 201,
      reply: linkSchema,
      async handle(call) {
        const session = await sessionOf(call);
        const { toolkit, callback_url: callbackUrl, alias, scopes } = call.body;
        const terms = { asker: askerFor(session), callbackUrl, alias, scopes };
        return presentLink(await newLinkIn(parts, session, allowedToolkit(session, toolkit), terms));
      },
    }),
    adminRoute({
      method: 'GET',
      path: '/tool_router/session/{id}/toolkits',
      name: 'listToolSessionToolkits',
      summary: 'List the allowed toolkits, each with the account that it would use',
      query: pageParams.extend({
        toolkits: listParam,
        is_connected: flagParam,
        search: z.string().optional(),
      }),
      reply: pageOf(jsonObject),
      async handle(call) {
        const session = await sessionOf(call);
        const { toolkits, is_connected, search } = call.query;
        const accounts = await parts.accounts.all(session);
        const accountOf = (toolkit: Toolkit): AccountRow | undefined => {
          const own = accountsIn(session, toolkit, accounts);
          return (
            defaultAccount(session, toolkit, own) ?? own.find(({ status }) => status === 'ACTIVE') ?? own[0]
          );
        };
        const isConnected = (toolkit: Toolkit): boolean => accountOf(toolkit)?.status === 'ACTIVE';
        const wanted = toolkits?.flatMap((slug) => session.catalog.findToolkit(slug) ?? []);
        const found = (wanted ?? session.catalog.toolkits)
          .filter((toolkit) => allowsToolkit(session.filters, toolkit.slug) && mentions(toolkit, search))
          .filter((toolkit) => is_connected === undefined || is_connected === isConnected(toolkit));
        const presented = await presentAccounts(parts, accounts);
        const named = toolkits?.map((slug) => slug.toLowerCase());
        return paged(found, call.query, {
          defaultSize: 20,
          placeOf: (toolkit) => (named ? [named.indexOf(toolkit.slug)] : parts.catalogs.placeOf(toolkit)),
          present: (toolkit) => ({
            name: toolkit.name,
            slug: toolkit.slug,
            enabled: true,
            is_no_auth: needsNoAccount(toolkit),
            composio_managed_auth_schemes: managedSchemesOf(parts, toolkit),
            meta: { logo: '', description: toolkit.description },
            connected_account: presented.find(({ id }) => id === accountOf(toolkit)?.id) ?? null,
          }),
        });
      },
    }),
  ];
}

async function run(
  parts: MetaToolParts,
  session: ToolSession,
  slug: string,
  call: z.output<typeof callSchema>,
  request: Request,
): Promise<Envelope> {
  const metaTool = META_TOOLS.find((each) => each.slug === slug.toUpperCase());
  const tool = metaTool ?? session.catalog.findTool(slug)?.tool;
  const args = argumentsFromSdk(tool, call.arguments ?? {}, request);
  if (slug.toUpperCase() === READ_RESULT) {
    return envelope(await resultReader(parts, session.id)(args, parts.limits.tool_result_chars));
  }
  if (!metaTool) {
    const account = call.account || undefined;
    const outcome = await executeTool(parts, session, { tool: slug, arguments: args, account });
    if (!call.enable_auto_workbench_offload || outcome instanceof TollgateError) return envelopeOf(outcome);
    return envelope(await forModel(parts, session, slug, outcome));
  }
  if (!switchedOn(session).includes(metaTool)) {
    throw new TollgateError(
      'invalid_request',
      `${metaTool.slug} is switched off in this tool session. Switch it on in its settings.`,
    );
  }
  const obstacle = await whyUnavailable(parts, metaTool);
  if (obstacle) throw new TollgateError('invalid_request', obstacle);
  return metaTool.run(parts, session, args, true).catch((error) => failure(explain(error, parts.log)));
}

/** The SDK asks for offloading when a model made the call. Its modifiers read the app's own fields, so they stay if they fit. */
async function forModel(
  parts: PreviewParts,
  session: ToolSession,
  slug: string,
  result: ToolResult,
): Promise<ToolData> {
  const offloaded = await offloadIfLarge(parts, session, slug, await result.whole());
  if (fitsIn(offloaded, parts.limits.tool_result_chars)) return offloaded;
  const { data, id } = await fitOrStore(parts, session.id, await result.forAgent());
  const next_steps = `This was cut where marked. The application can read the rest by running ${READ_RESULT} with this result_id.`;
  return id ? { ...data, result_id: id, next_steps } : data;
}
