import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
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
import { executeTool } from '../execution/execute.ts';
import { once } from '../execution/once.ts';
import { metaToolsOf, switchedOn, whyUnavailable } from '../meta-tools/index.ts';
import type { MetaToolParts } from '../meta-tools/meta-tool.ts';
import { fitOrStore, type ReadParts, resultReader } from '../results/results.ts';
import { isPreloaded, preloadedTools } from '../tool-sessions/preload.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';

const RESULTS_URI = 'tollgate://results/';
const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'] as const;

/** The MCP server of one tool session, for one request. */
export function serverFor(
  parts: MetaToolParts,
  session: ToolSession,
  idempotencyKey: string | undefined,
): Server {
  const hasDirectTools = session.options.preload.tools.length > 0;
  const capabilities = { tools: {}, ...(hasDirectTools && { resources: {} }) };
  const server = new Server({ name: 'tollgate', version: VERSION }, { capabilities });
  server.setRequestHandler('tools/list', async () => ({ tools: await listTools(parts, session) }));
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }) => {
    const run = await runnerOf(parts, session, name);
    const call = { workspaceId: session.workspaceId, key: idempotencyKey, request: [session.id, name, args] };
    return holdingReplies(parts.limits, session.id, () => once(parts, call, () => run(args)))
      .catch((error) => failure(explain(error, parts.log)))
      .then((result) => present(parts, result));
  });
  if (hasDirectTools) serveResults(parts, session, server);
  return server;
}

async function listTools(parts: Parts<'workbenches'>, session: ToolSession): Promise<Tool[]> {
  const direct = preloadedTools(session.catalog, session).map(({ tool }) => ({
    ...tool,
    annotations: Object.fromEntries(HINTS.map((hint) => [hint, tool.tags.includes(hint)])),
  }));
  return [...(await metaToolsOf(parts, session)), ...direct].map((tool) => ({
    name: tool.slug,
    description: tool.description,
    annotations: tool.annotations,
    inputSchema: { ...tool.inputSchema(), type: 'object' },
  }));
}

async function runnerOf(
  parts: MetaToolParts,
  session: ToolSession,
  name: string,
): Promise<(args: unknown) => Promise<Envelope>> {
  const metaTools = switchedOn(session);
  const metaTool = metaTools.find(({ slug }) => slug === name);
  const obstacle = metaTool && (await whyUnavailable(parts, metaTool));
  if (obstacle) throw new ProtocolError(ProtocolErrorCode.InvalidParams, obstacle);
  if (metaTool) return (args) => metaTool.run(parts, session, args);
  const entry = session.catalog.findTool(name);
  if (entry && isPreloaded(session, entry)) return (args) => runDirectly(parts, session, entry, args);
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
  const { data, id } = await fitOrStore(parts, session.id, await outcome.forAgent());
  const next_steps =
    `This was cut where marked. Do not run the tool again for the rest: read the MCP resource ${RESULTS_URI}${id} with ` +
    '?path= (dotted, such as messages.3.body), &offset= (items of a list, or characters of a text) or &fields= (a,b).';
  return { ...envelope(data), ...(id && { next_steps }) };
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

function present({ limits }: Parts<'limits'>, result: Envelope): CallToolResult {
  const whole = JSON.stringify(result);
  const text =
    whole.length <= limits.tool_result_chars ? whole : JSON.stringify(fit(result, limits.tool_result_chars));
  // A batch in which something ran is not an error as a whole: a client might repeat it, writes and all.
  return { content: [{ type: 'text', text }], isError: !result.successful && !result.data.success_count };
}
