import { z } from 'zod';
import type { JsonObject } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { metaToolsOf } from '../meta-tools/index.ts';
import type { Selection } from '../tool-sessions/filters.ts';
import { MAX_PRELOADED, preloadedTools } from '../tool-sessions/preload.ts';
import type { ToolSessionConfig } from '../tool-sessions/settings.ts';
import { mcpPathOf, type ToolSession } from '../tool-sessions/tool-sessions.ts';
import { jsonObject } from './wire.ts';

/** The most preloaded tools that Composio advises. */
const ADVISED_PRELOAD = 20;

export const toolSessionSchema = z
  .object({
    session_id: z.string(),
    mcp: z.object({ type: z.literal('http'), url: z.string() }),
    tool_router_tools: z.array(z.string()),
    config: jsonObject,
    config_version: z.int(),
    warnings: z.array(z.object({ code: z.string(), message: z.string() })),
    experimental: jsonObject.optional(),
  })
  .meta({ id: 'ToolSession' });

export type ToolSessionInfo = z.infer<typeof toolSessionSchema>;

export async function presentSession(
  parts: Parts<'publicUrl' | 'workbenches'>,
  session: ToolSession,
  request: Request,
): Promise<ToolSessionInfo> {
  const { publicUrl } = parts;
  const preloaded = preloadedTools(session.catalog, session).map(({ tool }) => tool.slug);
  const cut = preloaded.length === MAX_PRELOADED ? ' No more than that are listed.' : '';
  const message = `${preloaded.length} tools are preloaded, which fills much of a model's context.${cut} Narrow the filters, or use search.`;
  // Composio's SDK sends its key only to an MCP URL on the origin that it called. Behind a reverse proxy, that is the public one.
  const { host, origin } = new URL(request.url);
  const isPublic = [host, request.headers.get('x-forwarded-host')].includes(new URL(publicUrl).host);
  return {
    session_id: session.id,
    mcp: { type: 'http', url: (isPublic ? publicUrl : origin) + mcpPathOf(session.id) },
    tool_router_tools: [...(await metaToolsOf(parts, session)).map(({ slug }) => slug), ...preloaded],
    config: presentConfig(session.userId, session),
    config_version: session.configVersion,
    warnings:
      preloaded.length > ADVISED_PRELOAD ? [{ code: 'PRELOAD_TOOLS_HIGH_CONTEXT_USAGE', message }] : [],
  };
}

/** Composio's replies spell some keys differently from its requests, such as `enabled` for `enable`. */
export function presentConfig(userId: string, { filters, pins, options }: ToolSessionConfig): JsonObject {
  const { enable, ...connections } = options.manage_connections;
  const { enable_proxy_execution, ...workbench } = options.workbench;
  const rules = Object.entries(filters.tools).map(([slug, rule]) => [
    slug,
    rule.tags ? { tags: echo(rule.tags) } : echo(rule),
  ]);
  return {
    user_id: userId,
    toolkits: echo(filters.toolkits),
    tools: Object.fromEntries(rules),
    tags: echo(filters.tags),
    connected_accounts: pins,
    ...options,
    manage_connections: { enabled: enable, ...connections },
    workbench: { ...workbench, proxy_execution_enabled: enable_proxy_execution },
  };
}

function echo({ enable, disable }: Selection<string>): object | undefined {
  return (enable ?? disable) ? { enabled: enable, disabled: disable } : undefined;
}
