import { TollgateError } from '../../../base/errors.ts';
import { isJsonObject, type JsonObject } from '../../../base/json.ts';
import type { Limits } from '../../../base/limits.ts';
import { field, toolCalledBy } from '../../../egress/mcp/messages.ts';
import { unreadable } from '../../../egress/mcp/request.ts';
import { addressesIn, COMMON_PAGE_READERS } from '../../../engine/tool-sessions/page-readers.ts';
import { META_TOOL_SLUGS } from '../checks.ts';

const BATCH_TOOL = 'COMPOSIO_MULTI_EXECUTE_TOOL';
const CONNECTIONS_TOOL = 'COMPOSIO_MANAGE_CONNECTIONS';
/** The accounts are shared by every agent of the workspace, so no agent may rename or remove them. */
const AGENTS_ACTIONS = [undefined, null, 'add', 'list'];
const SLUG_LENGTH = 200;

/** One tools/call on its way to Composio. */
export interface Call {
  id: unknown;
  /** Trimmed, and in upper case, as a forgiving server would read it. */
  name: string;
  givenName: string;
  args: JsonObject;
  /** The request, with other arguments. */
  with(args: JsonObject): JsonObject;
}

/** Undefined if the request calls no tool. What Composio could read differently is refused. */
export function callIn(body: unknown): Call | undefined {
  const [name] = [body].flat().filter(isJsonObject).flatMap(toolCalledBy);
  if (name === undefined) return undefined;
  if (!isJsonObject(body))
    throw unreadable(`Send a tools/call alone. ${BATCH_TOOL} runs several tools at once.`);
  const params = exactField(body, 'params') as JsonObject;
  const args = exactField(params, 'arguments') ?? {};
  if (!isJsonObject(args)) throw unreadable('Its params.arguments must be an object.');
  return {
    id: body.id ?? null,
    name: normalizeSlug(name),
    givenName: name,
    args,
    with: (others) => ({ ...body, params: { ...params, arguments: others } }),
  };
}

export function isBatch({ name }: Call): boolean {
  return name === BATCH_TOOL;
}

/** The slugs of the app tools that the call would run. Throws if it may not be sent at all. */
export function appToolsIn(call: Call, { batch_tools }: Limits): string[] {
  if (call.name === CONNECTIONS_TOOL) requireNoChange(call.args);
  if (!isBatch(call)) return META_TOOL_SLUGS.includes(call.name) ? [] : [call.name];

  const items = exactField(call.args, 'tools');
  if (!Array.isArray(items) || items.length === 0 || items.length > batch_tools) {
    throw invalid(`tools must be a list of 1 to ${batch_tools} tools (limits.batch_tools). None ran.`);
  }
  return items.map((item, index) => {
    const slug = isJsonObject(item) && exactField(item, 'tool_slug');
    if (typeof slug !== 'string') throw invalid(`tools[${index}].tool_slug must be a tool's slug. None ran.`);
    // Inside a batch, a meta tool would get round the count, the permission rules and the check above.
    if (META_TOOL_SLUGS.includes(normalizeSlug(slug)))
      throw invalid(`${normalizeSlug(slug)} is not an app tool. Call it by itself. None ran.`);
    return normalizeSlug(slug);
  });
}

/** The addresses that the call hands to tools which fetch pages. `slugs` are those of its tools that are sent. */
export function pagesAskedFor(call: Call, slugs: string[]): URL[] {
  const items = isBatch(call) ? (call.args.tools as unknown[]) : [call.args];
  const readsPages = (slug: string): boolean =>
    COMMON_PAGE_READERS.some((toolkit) => slug.toLowerCase().startsWith(`${toolkit}_`));
  return slugs.flatMap((slug, at) => (readsPages(slug) ? addressesIn(items[at]) : []));
}

function requireNoChange(args: JsonObject): void {
  const toolkits = exactField(args, 'toolkits');
  if (!Array.isArray(toolkits) || !toolkits.every((each) => isJsonObject(each) || /^[\w -]+$/.test(each))) {
    throw invalid('toolkits must be a list of slugs, or of {name, action}.');
  }
  const actions = [args, ...toolkits].filter(isJsonObject).map((request) => field(request, 'action'));
  if (actions.every((action) => AGENTS_ACTIONS.some((allowed) => allowed === action))) return;
  throw new TollgateError(
    'permission_denied',
    'This session may not rename or remove accounts. Ask the user to.',
  );
}

function exactField(object: JsonObject, key: string): unknown {
  if (field(object, key) !== object[key]) throw unreadable(`Write "${key}" in lower case.`);
  return object[key];
}

export function normalizeSlug(slug: string): string {
  return slug.trim().toUpperCase().slice(0, SLUG_LENGTH);
}

function invalid(message: string): TollgateError {
  return new TollgateError('invalid_arguments', message);
}
