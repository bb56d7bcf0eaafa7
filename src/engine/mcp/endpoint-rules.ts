import type { Tool } from '@modelcontextprotocol/server';
import { TollgateError } from '../../base/errors.ts';
import { isJsonObject } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import type { ToolCall } from '../execution/check-call.ts';
import { IN_SANDBOX, META_TOOLS, switchedOn } from '../meta-tools/index.ts';
import { multiExecute } from '../meta-tools/multi-execute.ts';
import { needsSandbox } from '../tool-sessions/endpoint.ts';
import type { Filters } from '../tool-sessions/filters.ts';
import { isPreloaded } from '../tool-sessions/preload.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';

// For a sandbox, the proxy applies the environment's permission rules. An endpoint has no proxy, so they are applied here.

/** The permitted tools, with the title and the hints by which a desktop client decides whether to ask its user first. */
export function listedAtEndpoint({ endpoint, filters }: ToolSession, tools: Tool[]): Tool[] {
  return tools
    .filter(({ name }) => endpoint?.permits(name))
    .map((tool) => {
      const title = titleOf(tool.name);
      const readOnlyHint =
        tool.name === multiExecute.slug ? onlyReads(filters) : tool.annotations?.readOnlyHint === true;
      const destructiveHint = !readOnlyHint && tool.annotations?.destructiveHint === true;
      const annotations = { openWorldHint: false, ...tool.annotations, title, readOnlyHint, destructiveHint };
      return { ...tool, title, annotations };
    });
}

export function refusalAtEndpoint({ endpoint }: ToolSession, name: string): TollgateError | undefined {
  if (!endpoint) return undefined;
  if (IN_SANDBOX.some(({ slug }) => slug === name)) return needsSandbox(name);
  if (endpoint.permits(name)) return undefined;
  return new TollgateError(
    'mcp_tool_denied',
    `${name.slice(0, 100)} is not allowed. permissions.allow and permissions.deny in the environment "${endpoint.environmentName}" decide that, and only an admin can change them.`,
  );
}

/** The app tools that a call of the MCP tool `name` asks for, so that its refusal goes on record for each. */
export function appCallsIn({ limits }: Parts<'limits'>, name: string, args: unknown): ToolCall[] {
  if (!META_TOOLS.some(({ slug }) => slug === name)) return [{ tool: name, arguments: args }];
  const items = name === multiExecute.slug ? [Object(args).tools].flat().filter(isJsonObject) : [];
  return items.slice(0, limits.batch_tools).map((item) => ({
    tool: typeof item.tool_slug === 'string' ? item.tool_slug : '',
    arguments: item.arguments ?? {},
  }));
}

/** For a call of the MCP tool `name`. If that tool is taken away while the call waits, the call is refused. */
export function whileOffering(session: ToolSession, name: string): ToolSession {
  const { endpoint } = session;
  if (!endpoint) return session;
  const reload = async (): Promise<ToolSession> => {
    const current = await endpoint.reload();
    const refusal = refusalAtEndpoint(current, name);
    if (refusal) throw refusal;
    if (current.id === session.id && offers(current, name)) return current;
    throw new TollgateError(
      'tool_not_allowed',
      `The environment "${endpoint.environmentName}" was changed while this call waited, so it has not run. List the tools again.`,
    );
  };
  return { ...session, endpoint: { ...endpoint, reload } };
}

function offers(session: ToolSession, name: string): boolean {
  const entry = session.catalog.findTool(name);
  return entry ? isPreloaded(session, entry) : switchedOn(session).some(({ slug }) => slug === name);
}

/** A toolkit's own list of tools or of tags outranks the tags of the whole. */
function onlyReads({ tags, tools }: Filters): boolean {
  return (
    tags.enable?.every((tag) => tag === 'readOnlyHint') === true &&
    Object.values(tools).every((rule) => !rule.enable && !rule.tags)
  );
}

/** COMPOSIO_SEARCH_TOOLS becomes "Search tools". */
function titleOf(name: string): string {
  if (name === multiExecute.slug) return 'Run app tools';
  const words = name.replace(/^COMPOSIO_/, '').replaceAll('_', ' ');
  return words.slice(0, 1) + words.slice(1).toLowerCase();
}
