import type { CallToolResult, Client, Progress } from '@modelcontextprotocol/client';
import { MINUTE } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import type { RequestLog } from '../../credentials/app-messages.ts';
import type { CredentialSource } from '../../credentials/credential.ts';
import type { App } from '../toolkit/app.ts';
import { OutcomeUnknown } from '../toolkit/app.ts';
import type { RemoteServerSpec, ServerCall } from '../toolkit/mcp-server.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** A call fails after this long with neither a result nor a report of progress. */
const IDLE_CALL_MS = 2 * MINUTE;
/** However much progress it reports. */
const MAX_CALL_MINUTES = 30;

/** Who is using a toolkit's MCP server. */
export interface ServerUse {
  toolkit: Toolkit;
  workspaceId: string;
  /** The account's credential. Its `accountId` is undefined if there is no account, or none is stored yet. */
  source: CredentialSource;
  /** Sends to the toolkit's base URL, with that credential. */
  app: App;
  /** Undefined for a listing. */
  userId?: string;
  /** Counts a call that does not go through `app`, for the meter. */
  requestLog?: RequestLog;
  /** Undefined for a listing, and for a call outside any tool session. `ownerId` is the platform's session, if any. */
  toolSession?: { id: string; ownerId: string | null } | undefined;
  /** Aborts when the call is to be cancelled at the server, as when its caller has hung up. */
  signal?: AbortSignal | undefined;
  /** Gets the server's reports of progress. It scrubs them itself. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Told which transport a remote server turned out to speak. */
  onTransport?: ((transport: RemoteServerSpec['transport']) => void) | undefined;
}

/** A use that only asks for the tools. They may be shown to agents, so the replies are scrubbed as a result is. */
export function listingUseOf(
  { apps, knownValues }: Parts<'apps' | 'knownValues'>,
  toolkit: Toolkit,
  workspaceId: string,
  given: CredentialSource,
): ServerUse {
  const source = { ...given, known: () => knownValues.of(workspaceId) };
  return { toolkit, workspaceId, source, app: apps.connect(toolkit, source, true) };
}

/** One way of reaching MCP servers. Whatever goes wrong is a TollgateError. */
export interface McpServer {
  callTool(use: ServerUse, call: ServerCall): Promise<CallToolResult>;
  /** Runs `work` in a session that is not kept. */
  useOnce<Result>(use: ServerUse, work: (client: Client) => Promise<Result>): Promise<Result>;
}

/** The arguments for the MCP client's `callTool`. The client then passes progress on, and cancels at the server. */
export function clientCallOf(
  { withHeaders, ...call }: ServerCall,
  { signal, onProgress }: Pick<ServerUse, 'signal' | 'onProgress'>,
): Parameters<Client['callTool']> {
  // The output schema is left out: a result that does not match it must still be returned, since the tool has run.
  const toolDefinition = { name: call.name, inputSchema: { ...withHeaders, type: 'object' as const } };
  // Progress is asked for even if nobody watches, since it keeps a long call alive.
  const onprogress = onProgress ?? ((): void => {});
  return [call, { toolDefinition, signal, onprogress, timeout: IDLE_CALL_MS, resetTimeoutOnProgress: true }];
}

/** Calls a tool, and cancels it at the server if its caller hangs up or it takes too long. */
export async function callUntilCancelled(
  server: McpServer,
  use: ServerUse,
  call: ServerCall,
): Promise<CallToolResult> {
  const cancelled = new AbortController();
  const onHangUp = (): void => cancelled.abort('its caller hung up');
  const onOverdue = (): void => cancelled.abort(`it took over ${MAX_CALL_MINUTES} minutes`);
  const timer = setTimeout(onOverdue, MAX_CALL_MINUTES * MINUTE);
  if (use.signal?.aborted) onHangUp();
  use.signal?.addEventListener('abort', onHangUp);
  try {
    return await server.callTool({ ...use, signal: cancelled.signal }, call);
  } catch (error) {
    if (!cancelled.signal.aborted) throw error;
    throw new OutcomeUnknown(
      'app_error',
      `The call to ${use.toolkit.name} was cancelled, since ${cancelled.signal.reason}. The tool may have run: check before you call it again.`,
    );
  } finally {
    clearTimeout(timer);
    use.signal?.removeEventListener('abort', onHangUp);
  }
}
