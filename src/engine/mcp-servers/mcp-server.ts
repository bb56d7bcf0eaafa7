import type { CallToolResult, Client } from '@modelcontextprotocol/client';
import { MINUTE } from '../../base/clock.ts';
import type { CredentialSource } from '../../credentials/credential.ts';
import type { App } from '../toolkit/app.ts';
import type { ServerCall } from '../toolkit/mcp-server.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

const CALL_TIMEOUT_MS = 2 * MINUTE;

/** Who is using a toolkit's MCP server. */
export interface ServerUse {
  toolkit: Toolkit;
  workspaceId: string;
  /** The account's credential. Its `accountId` is undefined if there is no account, or none is stored yet. */
  source: CredentialSource;
  /** Sends to the toolkit's base URL, with that credential. */
  app: App;
  /** Undefined for a listing, and for a call outside any tool session. `ownerId` is the platform's session, if any. */
  toolSession?: { id: string; ownerId: string | null } | undefined;
}

/** One way of reaching MCP servers. Whatever goes wrong is a TollgateError. */
export interface McpServer {
  callTool(use: ServerUse, call: ServerCall): Promise<CallToolResult>;
  /** Runs `work` in a session that is not kept. */
  useOnce<Result>(use: ServerUse, work: (client: Client) => Promise<Result>): Promise<Result>;
}

/** The arguments for the MCP client's `callTool`. */
export function clientCallOf({ withHeaders, ...call }: ServerCall): Parameters<Client['callTool']> {
  // The output schema is left out: a result that does not match it must still be returned, since the tool has run.
  const toolDefinition = { name: call.name, inputSchema: { ...withHeaders, type: 'object' as const } };
  return [call, { toolDefinition, timeout: CALL_TIMEOUT_MS }];
}
