import { z } from 'zod';
import { TollgateError } from '../base/errors.ts';
import { ADMINS, type Route, route } from '../tenancy/route.ts';
import type { Engine } from './engine.ts';
import { mcpRoutes } from './mcp.ts';
import { META_TOOLS } from './meta-tools/index.ts';
import { skillRoutes } from './skills/routes.ts';
import type { Selection } from './tool-sessions/filters.ts';
import { mcpPathOf, type ToolSession, toolSessionSettingsSchema } from './tool-sessions/tool-sessions.ts';

const API_VERSIONS = ['v3.1', 'v3'];

const toolSessionSchema = z
  .object({
    session_id: z.string(),
    mcp: z.object({ type: z.literal('http'), url: z.string() }),
    tool_router_tools: z.array(z.string()),
    config: z.record(z.string(), z.unknown()),
    config_version: z.int(),
  })
  .meta({ id: 'ToolSession' });

/** The routes that speak Composio's API. */
export function engineRoutes(engine: Engine): Route[] {
  return [
    ...API_VERSIONS.flatMap((version) => toolSessionRoutes(engine, version)),
    ...mcpRoutes(engine),
    ...skillRoutes(engine),
  ];
}

function toolSessionRoutes({ toolSessions }: Engine, version: string): Route[] {
  const path = `/api/${version}/tool_router/session` as const;
  const suffix = version.replace('.', '').toUpperCase();
  return [
    route({
      method: 'POST',
      path,
      name: `createToolSession${suffix}`,
      summary: "Make a tool session: one user's filtered view of the tools",
      keys: ADMINS,
      body: toolSessionSettingsSchema.extend({ user_id: z.string().min(1).max(256) }),
      status: 201,
      reply: toolSessionSchema,
      async handle({ caller, body, request }) {
        const user = { workspaceId: caller.workspaceId, userId: body.user_id };
        return present(
          await toolSessions.create(user, await toolSessions.resolve(user, body), null),
          request,
        );
      },
    }),
    route({
      method: 'GET',
      path: `${path}/{id}`,
      name: `getToolSession${suffix}`,
      summary: 'Show a tool session',
      keys: ADMINS,
      reply: toolSessionSchema,
      handle: async ({ caller, params, request }) =>
        present(await toolSessions.get(caller.workspaceId, params.id), request),
    }),
    route({
      method: 'DELETE',
      path: `${path}/{id}`,
      name: `deleteToolSession${suffix}`,
      summary: 'Delete a tool session',
      keys: ADMINS,
      reply: z.object({ session_id: z.string(), deleted: z.boolean() }),
      async handle({ caller, params }) {
        const { id, ownerId } = await toolSessions.get(caller.workspaceId, params.id);
        if (ownerId) {
          throw new TollgateError(
            'tool_session_owned',
            `This tool session belongs to ${ownerId}. End that session instead.`,
          );
        }
        await toolSessions.delete({ id });
        return { session_id: id, deleted: true };
      },
    }),
  ];
}

function present(session: ToolSession, request: Request): z.infer<typeof toolSessionSchema> {
  const { toolkits, tools, tags } = session.filters;
  const toolRules = Object.entries(tools).map(([slug, rule]) => [
    slug,
    rule.tags ? { tags: echo(rule.tags) } : echo(rule),
  ]);
  return {
    session_id: session.id,
    // Composio's SDK sends its key only to an MCP URL on the origin that it called.
    mcp: { type: 'http', url: new URL(mcpPathOf(session.id), request.url).href },
    tool_router_tools: META_TOOLS.map(({ slug }) => slug),
    config: {
      user_id: session.userId,
      toolkits: echo(toolkits),
      tools: Object.fromEntries(toolRules),
      tags: echo(tags),
      connected_accounts: Object.fromEntries(Object.entries(session.pins).map(([slug, id]) => [slug, [id]])),
      preload: { tools: [] },
      search: { enable: true },
      execute: { enable_multi_execute: true },
    },
    config_version: session.configVersion,
  };
}

/** Composio takes `enable` and `disable`, and answers with `enabled` and `disabled`. */
function echo({ enable, disable }: Selection<string>): object | undefined {
  return (enable ?? disable) ? { enabled: enable, disabled: disable } : undefined;
}
