import type { TokenCounts } from '../harness.ts';

/** What the client prints, one to a line. */
export type Line =
  | { type: 'message'; role: 'assistant' | 'system'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'tool_result'; tool_use_id: string; content: string; is_error: boolean }
  | { type: 'usage'; tokens: TokenCounts }
  | { type: 'stopped'; reason: string }
  | { type: 'failed'; message: string }
  | { type: 'key_rejected'; variable?: string | undefined }
  | { type: 'mcp_server_failed'; server: string };

/** A notification of our own, by which an adapter inside the agent has the client print a line. */
export const PRINT = '_tollgate/print';

/** Taken early, since an agent may replace it to keep its own logs out of the protocol. */
const write = process.stdout.write.bind(process.stdout);

export function print(line: Line): void {
  write(`${JSON.stringify(line)}\n`);
}

/** For an adapter: sends a notification as the agent. */
export function notifyClient(method: typeof PRINT, params: Line): void;
export function notifyClient(method: 'session/update', params: { update: object }): void;
export function notifyClient(method: string, params: object): void {
  write(`${JSON.stringify({ jsonrpc: '2.0', method, params })}\n`);
}
