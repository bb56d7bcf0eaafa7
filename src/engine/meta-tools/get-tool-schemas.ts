import { z } from 'zod';
import { sizeOf } from '../../base/fit.ts';
import { type CatalogEntry, similarTools, slugArgument } from '../catalog/catalog.ts';
import { envelope } from '../execution/envelope.ts';
import { allowsTool } from '../tool-sessions/filters.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { defineMetaTool, summaryOf } from './meta-tool.ts';

const SUGGESTIONS = 3;
/** The share of a result that schemas may fill; the rest is for the lists around them. */
const SCHEMA_SHARE = 0.8;

export const getToolSchemas = defineMetaTool({
  slug: 'COMPOSIO_GET_TOOL_SCHEMAS',
  description:
    'Get the schemas of tools whose slugs you know. Use it before running a tool whose schema you lack.',
  annotations: { readOnlyHint: true },
  input: z.object({
    tool_slugs: z.array(slugArgument).max(100),
    include: z.array(z.enum(['input_schema', 'output_schema'])).default(['input_schema']),
  }),

  async run(parts, session, { tool_slugs, include }) {
    const isAllowed = (entry: CatalogEntry): boolean => allowsTool(session.filters, entry);
    const schemas: Record<string, ToolData> = {};
    const missing: string[] = [];
    const leftOut: string[] = [];
    let left = parts.limits.tool_result_chars * SCHEMA_SHARE;

    for (const slug of new Set(tool_slugs)) {
      const entry = session.catalog.findTool(slug);
      if (!entry || !isAllowed(entry)) {
        missing.push(slug);
        continue;
      }
      const schema = {
        ...summaryOf(entry),
        ...(include.includes('input_schema') && { input_schema: entry.tool.inputSchema() }),
        ...(include.includes('output_schema') && { output_schema: entry.tool.outputSchema() }),
      };
      left -= sizeOf(schema);
      if (left >= 0 || Object.keys(schemas).length === 0) schemas[entry.tool.slug] = schema;
      else leftOut.push(slug);
    }

    return envelope({
      success: missing.length === 0,
      tool_schemas: schemas,
      ...(leftOut.length > 0 && {
        left_out: leftOut,
        left_out_message: 'These did not fit. Ask for them next.',
      }),
      ...(missing.length > 0 && {
        not_found: missing,
        suggestions: Object.fromEntries(
          missing.map((slug) => [slug, similarTools(session.catalog, slug, SUGGESTIONS, isAllowed)]),
        ),
        not_found_message: 'This session has no such tools. Pick a suggestion, or use COMPOSIO_SEARCH_TOOLS.',
      }),
    });
  },
});
