import { z } from 'zod';
import { isoTime, SECOND } from '../../base/clock.ts';
import { sizeOf } from '../../base/fit.ts';
import { randomHex } from '../../base/ids.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import { scopeOf } from '../tool-sessions/scope.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { connectionStatus } from './connection-status.ts';
import { defineMetaTool, envelope, summaryOf } from './meta-tool.ts';

const TOOLS_PER_QUERY = 5;
const PRIMARY_TOOLS = 2;

export const searchTools = defineMetaTool({
  slug: 'COMPOSIO_SEARCH_TOOLS',
  description:
    'Find the tools for a task in apps such as GitHub. Start here. Give one query for each step of the task; ' +
    'you get tool slugs, their input schemas, and whether each app has a connected account.',
  annotations: { readOnlyHint: true, openWorldHint: true },
  input: z.object({
    queries: z
      .array(
        z.object({
          use_case: z
            .string()
            .min(1)
            .max(1024)
            .describe('One step in plain words, such as "create a GitHub issue"'),
          known_fields: z
            .string()
            .max(500)
            .optional()
            .describe('Values that you already have, such as "repo: app"'),
        }),
      )
      .min(1)
      .max(20),
    session: z.object({ id: z.string().max(256).optional(), generate_id: z.boolean().optional() }).optional(),
  }),

  async run(engine, session, args) {
    const accounts = await engine.accounts.active(session);
    const scope = scopeOf(session, accounts);
    const searches = await Promise.all(
      args.queries.map(async ({ use_case }) => {
        const found = await engine.search.find(use_case, scope, TOOLS_PER_QUERY);
        return { use_case, found, primary: found.slice(0, PRIMARY_TOOLS) };
      }),
    );
    const everyTool = searches.flatMap(({ found }) => found);
    const now = engine.clock.now();

    return envelope({
      success: true,
      error: null,
      results: searches.map(({ use_case, found, primary }, position) => ({
        index: position + 1,
        use_case,
        primary_tool_slugs: slugsOf(primary),
        related_tool_slugs: slugsOf(found.slice(PRIMARY_TOOLS)),
        toolkits: toolkitsOf(found).map(({ slug }) => slug),
        ...(found.length === 0 && { error: 'No tool in this session matches. Try other words.' }),
      })),
      tool_schemas: schemasOf(
        searches.flatMap(({ primary }) => primary),
        everyTool,
        engine.limits.tool_result_chars / 2,
      ),
      toolkit_connection_statuses: toolkitsOf(everyTool).map((toolkit) =>
        connectionStatus(session, toolkit, accounts),
      ),
      time_info: {
        current_time_utc: isoTime(now),
        current_time_utc_epoch_seconds: Math.floor(now / SECOND),
        message: 'Work out relative dates from this time.',
      },
      session: {
        id: args.session?.id ?? randomHex(8),
        generate_id: args.session?.id === undefined,
        instructions: 'You may pass this as session_id to the other tools.',
      },
      next_steps_guidance: [
        'Run tools with COMPOSIO_MULTI_EXECUTE_TOOL. Put calls that do not depend on each other in one batch.',
        'For a tool that came with a schemaRef, get its schema from COMPOSIO_GET_TOOL_SCHEMAS first.',
      ],
    });
  },
});

/** Full schemas for the best matches while the budget lasts, and a pointer for the rest. */
function schemasOf(primary: CatalogEntry[], all: CatalogEntry[], budget: number): Record<string, ToolData> {
  const schemas: Record<string, ToolData> = {};
  let left = budget;
  for (const entry of new Set([...primary, ...all])) {
    const { slug, inputSchema } = entry.tool;
    if (primary.includes(entry)) left -= sizeOf(inputSchema());
    schemas[slug] =
      primary.includes(entry) && left >= 0
        ? { ...summaryOf(entry), hasFullSchema: true, input_schema: inputSchema() }
        : {
            ...summaryOf(entry),
            hasFullSchema: false,
            schemaRef: { tool: 'COMPOSIO_GET_TOOL_SCHEMAS', args: { tool_slugs: [slug] } },
          };
  }
  return schemas;
}

function slugsOf(entries: CatalogEntry[]): string[] {
  return entries.map(({ tool }) => tool.slug);
}

function toolkitsOf(entries: CatalogEntry[]): Toolkit[] {
  return [...new Set(entries.map(({ toolkit }) => toolkit))];
}
