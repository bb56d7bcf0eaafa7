import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { parseJson } from '../../base/documents.ts';
import { TollgateError } from '../../base/errors.ts';
import { sizeOf } from '../../base/fit.ts';
import { isJsonObject, type JsonObject } from '../../base/json.ts';
import { type Limits, tooLarge } from '../../base/limits.ts';
import { Definitions } from '../openapi/compile/definitions.ts';
import { slugsFor } from '../openapi/compile/slugs.ts';
import type { Report, Schema, ToolFacts } from '../openapi/compiled.ts';
import { asObject, asText } from '../openapi/json.ts';
import { plainLineOf, wordsOf } from '../openapi/prose.ts';
import { invalidDescription } from '../openapi/read.ts';
import type { Tag } from '../toolkit/tool.ts';
import type { ServerTool } from './toolkit.ts';

const DESCRIPTION_LENGTH = 1024;
const MAX_NAME_LENGTH = 300;
const MAX_NOTES = 100;

const MAX_TOOLS = 5000;
const MAX_PAGES = 500;

/** Loose, so that one faulty tool does not lose the others. */
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export interface Listing {
  /** What the server says of itself. */
  title: string | undefined;
  description: string | undefined;
  tools: unknown[];
  notes: string[];
}

/** One tool of a server, in the form that is stored. */
export type ListedTool = ToolFacts & { details: ServerTool };

export interface CompiledListing {
  tools: ListedTool[];
  report: Report;
}

/** Turns a server's list into a toolkit's data. Schemas take the compiler's form, and so get its bounds and checks. */
export async function compileListing(
  toolkit: string,
  listing: Listing,
  limits: Limits,
): Promise<CompiledListing> {
  const report: Report = { skipped: [], notes: [...listing.notes] };
  const byName = new Map<string, Omit<ListedTool, 'slug'>>();
  for (const [index, source] of listing.tools.map(asObject).entries()) {
    const name = asText(source.name);
    if (byName.has(name)) continue;
    const reason = whyUnusable(source, limits);
    if (reason) report.skipped.push({ operation: plainLineOf(name, 100) || `Tool ${index + 1}`, reason });
    else {
      const [tags, details] = [tagsOf(asObject(source.annotations)), detailsOf(name, source, report.notes)];
      byName.set(name, { description: describe(source), tags, scopes: [], details });
    }
    await nextTurn();
  }
  const calls = Array.from(byName.keys(), (id) => ({ method: 'POST' as const, path: id, id, summary: '' }));
  const slugs = slugsFor(toolkit, calls, 'id');
  return {
    tools: Array.from(byName.values(), (tool, index) => ({ slug: slugs[index] ?? '', ...tool })),
    report: { ...report, notes: report.notes.slice(0, MAX_NOTES) },
  };
}

function whyUnusable(source: JsonObject, limits: Limits): string | undefined {
  const { length } = asText(source.name);
  if (length === 0 || length > MAX_NAME_LENGTH)
    return `Its name must have 1 to ${MAX_NAME_LENGTH} characters.`;
  if (![asObject(source.inputSchema).type ?? 'object'].flat().includes('object'))
    return 'Its input schema does not describe an object.';
  if (asObject(source.execution).taskSupport === 'required')
    return 'It runs only as a background task, which is not supported.';
  try {
    parseJson(Buffer.from(JSON.stringify(source)), limits);
    return undefined;
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    return error.message;
  }
}

function detailsOf(name: string, { inputSchema, outputSchema }: JsonObject, notes: string[]): ServerTool {
  function convert(schema: JsonObject): Schema[] {
    const definitions = new Definitions(schema);
    definitions.add(schema, schema);
    const converted = definitions.finish();
    notes.push(
      ...definitions.notes
        .list()
        .map((note) => `${plainLineOf(name, 100)}: ${note}`)
        .slice(0, MAX_NOTES),
    );
    return converted;
  }
  const input = asObject(inputSchema);
  return {
    name,
    input: convert(input),
    ...(isJsonObject(outputSchema) && { output: convert(outputSchema) }),
    ...(JSON.stringify(input).includes('"x-mcp-header"') && { withHeaders: input }),
  };
}

function describe({ name, title, description, annotations }: JsonObject): string {
  const text = plainLineOf(description || title || asObject(annotations).title, DESCRIPTION_LENGTH);
  return text || wordsOf(asText(name)).join(' ') || plainLineOf(name, 100);
}

/** A hint that is missing has MCP's default, which assumes the worst. */
function tagsOf({ readOnlyHint, destructiveHint, idempotentHint, openWorldHint }: JsonObject): Tag[] {
  const reads = readOnlyHint === true;
  const has: Record<Tag, boolean> = {
    readOnlyHint: reads,
    createHint: !reads,
    updateHint: !reads,
    destructiveHint: !reads && destructiveHint !== false,
    idempotentHint: reads || idempotentHint === true,
    openWorldHint: openWorldHint !== false,
  };
  return (Object.keys(has) as Tag[]).filter((tag) => has[tag]);
}

export async function listTools(client: Client, limits: Limits): Promise<Listing> {
  const info = client.getServerVersion();
  const description = info?.description ?? client.getInstructions();
  const listing: Listing = { title: info?.title ?? info?.name, description, tools: [], notes: [] };
  const cursors = new Set<string>();
  let size = 0;
  for (let params = {}; ; ) {
    const { tools, nextCursor } = await client.request({ method: 'tools/list', params }, pageSchema);
    size += sizeOf(tools);
    if (size > limits.description_bytes) throw tooLarge('The list of tools', limits, 'description_bytes');
    if (listing.tools.length + tools.length > MAX_TOOLS || cursors.size >= MAX_PAGES)
      throw invalidDescription(
        `The server lists more than ${MAX_TOOLS} tools or ${MAX_PAGES} pages of them.`,
      );
    listing.tools.push(...tools);
    if (!nextCursor) return listing;
    if (cursors.has(nextCursor)) {
      listing.notes.push('The server gave the same cursor twice, so its list of tools may be incomplete.');
      return listing;
    }
    cursors.add(nextCursor);
    params = { cursor: nextCursor };
  }
}
