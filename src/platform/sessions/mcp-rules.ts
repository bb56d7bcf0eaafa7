import { z } from 'zod';
import { parseJson } from '../../base/documents.ts';
import { messageOf, TollgateError } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import { type Permissions, permitsMcpTool } from '../harnesses/permissions.ts';

const messageSchema = z.looseObject({ method: z.string().optional() });
const toolCallSchema = z.object({ params: z.object({ name: z.string() }) });

/**
 * Holds a request to an MCP server against the permission rules. The harness has them too, but a shell in the
 * sandbox can call the server without it.
 */
export function enforceMcpRules(
  permissions: Permissions,
  server: string,
  body: Buffer,
  limits: Limits,
): void {
  const denied = toolsCalledBy(body, limits).find((tool) => !permitsMcpTool(permissions, server, tool));
  if (denied === undefined) return;
  throw new TollgateError(
    'mcp_tool_denied',
    `This session may not call mcp__${server}__${denied.slice(0, 100)}. permissions.allow and permissions.deny in its environment decide that.`,
  );
}

function toolsCalledBy(body: Buffer, limits: Limits): string[] {
  try {
    return [parseJson(body, limits)]
      .flat()
      .filter((message) => messageSchema.parse(message).method === 'tools/call')
      .map((message) => toolCallSchema.parse(message).params.name);
  } catch (error) {
    const cause = error instanceof TollgateError ? messageOf(error) : 'Send a JSON-RPC message.';
    throw new TollgateError(
      'mcp_request_unreadable',
      `The MCP request cannot be checked against the permission rules. ${cause}`,
    );
  }
}
