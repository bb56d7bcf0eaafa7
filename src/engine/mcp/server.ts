import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import { TollgateError } from '../../base/errors.ts';
import { fit } from '../../base/fit.ts';
import { explain } from '../../base/log.ts';
import { didYouMean } from '../../base/nearest.ts';
import type { Parts } from '../../base/parts.ts';
import { holdingReplies } from '../../base/reply-memory.ts';
import { VERSION } from '../../base/version.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import { type Envelope, envelope, failure } from '../execution/envelope.ts';
import { executeTool, refuseCall } from '../execution/execute.ts';
import { once } from '../execution/once.ts';
import { META_TOOLS, metaToolsOf, switchedOn, whyUnavailable } from '../meta-tools/index.ts';
import type { MetaToolParts } from '../meta-tools/meta-tool.ts';
import { roomInReply } from '../results/blocks.ts';
import { fitOrStore, type ReadParts, resultReader } from '../results/results.ts';
import { isPreloaded, preloadedTools } from '../tool-sessions/preload.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { appCallsIn, listedAtEndpoint, refusalAtEndpoint, whileOffering } from './endpoint-rules.ts';
import { instructionsFor } from './instructions.ts';

const RESULTS_URI = 'tollgate://results/';
/** An older client would refuse a whole result over a resource link. */
const FIRST_VERSION_WITH_LINKS = '2025-06-18';
const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'] as const;

/** The MCP server of one tool session, for one request. */
export function serverFor(
  parts: MetaToolParts,
  session: ToolSession,
  idempotencyKey: string | undefined,
): Server {
  const hasDirectTools = session.options.preload.tools.length > 0;
  const capabilities = { tools: {}, ...(hasDirectTools && { resources: {} }) };
  const server = new Server(
    { name: 'tollgate', version: VERSION },
    { capabilities, ...(session.endpoint && { instructions: instructionsFor(session, session.endpoint) }) },
  );
  server.setRequestHandler('tools/list', async () => ({ tools: await listTools(parts, session) }));
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }, context) => {
    const run = await runnerOf(
      parts,
      { ...whileOffering(session, name), mcpClient: clientOf(session, context) },
      name,
      args,
    );
    const { workspaceId, personId } = session;
    const call = { workspaceId, personId, key: idempotencyKey, request: [session.id, name, args] };
    return holdingReplies(parts.limits, session.id, () => once(parts, call, () => run(args)))
      .catch((error) => failure(explain(error, parts.log)))
      .then((result) => present(parts, result));
  });
  if (hasDirectTools) serveResults(parts, session, server);
  return server;
}

function clientOf(
  { request }: ToolSession,
  { mcpReq }: ServerContext,
): NonNullable<ToolSession['mcpClient']> {
  const takesLinks = (request?.headers?.get('mcp-protocol-version') ?? '') >= FIRST_VERSION_WITH_LINKS;
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { takesLinks };
  return {
    takesLinks,
    // It fails only if the client has left.
    onProgress: (progress) =>
      void mcpReq
        .notify({ method: 'notifications/progress', params: { ...progress, progressToken } })
        .catch(() => {}),
  };
}

async function listTools(parts: Parts<'workbenches'>, session: ToolSession): Promise<Tool[]> {
  const direct = preloadedTools(session.catalog, session).map(({ tool }) => ({
    ...tool,
    annotations: Object.fromEntries(HINTS.map((hint) => [hint, tool.tags.includes(hint)])),
  }));
  const tools = [...(await metaToolsOf(parts, session)), ...direct].map(
    (tool): Tool => ({
      name: tool.slug,
      description: tool.description,
      annotations: tool.annotations,
      inputSchema: { ...tool.inputSchema(), type: 'object' },
    }),
  );
  return session.endpoint ? listedAtEndpoint(session, tools) : tools;
}

async function runnerOf(
  parts: MetaToolParts,
  session: ToolSession,
  name: string,
  given: unknown,
): Promise<(args: unknown) => Promise<Envelope>> {
  const refusal = refusalAtEndpoint(session, name);
  if (refusal) {
    await Promise.all(
      appCallsIn(parts, name, given).map((call) => refuseCall(parts, session, call, refusal)),
    );
    return () => Promise.reject(refusal);
  }
  const metaTools = switchedOn(session);
  const metaTool = metaTools.find(({ slug }) => slug === name);
  const obstacle = metaTool && (await whyUnavailable(parts, metaTool));
  if (obstacle) throw new ProtocolError(ProtocolErrorCode.InvalidParams, obstacle);
  if (metaTool) return (args) => metaTool.run(parts, session, args);
  const entry = session.catalog.findTool(name);
  if (entry && isPreloaded(session, entry)) return (args) => runDirectly(parts, session, entry, args);
  if (!META_TOOLS.some(({ slug }) => slug === name)) {
    const refusal = new TollgateError(
      entry ? 'tool_not_allowed' : 'unknown_tool',
      'This server has no such tool.',
    );
    await refuseCall(parts, session, { tool: name, arguments: given }, refusal);
  }
  const slugs = metaTools.map(({ slug }) => slug);
  const hint =
    entry && session.options.execute.enable_multi_execute
      ? ' App tools run through COMPOSIO_MULTI_EXECUTE_TOOL.'
      : didYouMean(name, slugs);
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, `This server has no such tool.${hint}`);
}

async function runDirectly(
  parts: MetaToolParts,
  session: ToolSession,
  tool: CatalogEntry,
  args: unknown,
): Promise<Envelope> {
  const outcome = await executeTool(parts, session, { tool, arguments: args });
  if (outcome instanceof TollgateError) return failure(outcome);
  const blocks = session.mcpClient && { blocks: [], room: roomInReply(session.mcpClient) };
  const { data, id } = await fitOrStore(parts, session.id, await outcome.forAgent({ blocks }));
  const next_steps =
    `This was cut where marked. Do not run the tool again for the rest: read the MCP resource ${RESULTS_URI}${id} with ` +
    '?path= (dotted, such as messages.3.body), &offset= (items of a list, or characters of a text) or &fields= (a,b).';
  return { ...envelope(data), ...(id && { next_steps }), blocks: blocks?.blocks };
}

/** A session with direct tools may have no batch tool to read a cut result through. */
function serveResults(parts: ReadParts & Parts<'log'>, session: ToolSession, server: Server): void {
  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/templates/list', () => ({
    resourceTemplates: [
      {
        name: 'result',
        description: 'The rest of a result that was cut',
        uriTemplate: `${RESULTS_URI}{id}{?path,offset,fields}`,
      },
    ],
  }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }) => {
    const { pathname = '', searchParams } = URL.parse(uri) ?? {};
    const args = {
      ...Object.fromEntries(searchParams ?? []),
      fields: searchParams?.get('fields')?.split(','),
      result_id: pathname.slice(1),
    };
    const excerpt = await holdingReplies(parts.limits, session.id, () =>
      resultReader(parts, session.id)(args, parts.limits.tool_result_chars),
    ).catch((error) => {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, explain(error, parts.log).message);
    });
    return { contents: [{ uri, mimeType: 'application/json', text: JSON.stringify(excerpt) }] };
  });
}

/** Never with `structuredContent`: Claude Code and Codex would show their model that, and drop text or blocks. */
function present({ limits }: Parts<'limits'>, { blocks = [], ...result }: Envelope): CallToolResult {
  const whole = JSON.stringify(result);
  const text =
    whole.length <= limits.tool_result_chars ? whole : JSON.stringify(fit(result, limits.tool_result_chars));
  // A batch in which something ran is not an error as a whole: a client might repeat it, writes and all.
  return {
    content: [{ type: 'text', text }, ...blocks],
    isError: !result.successful && !result.data.success_count,
  };
}
