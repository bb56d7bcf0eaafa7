/**
 * Decides on one request to an MCP server, before any of it is sent. `body` is its JSON, or undefined if it has
 * none, as with the GET that opens or resumes a stream. To refuse the request, throw a TollgateError.
 */
export type McpInspector = (body: unknown) => McpDecision | Promise<McpDecision>;

type McpDecision = Answer | Forwarding;

interface Answer {
  /** JSON for the sandbox, with status 200. Nothing is sent to the server. */
  answer: unknown;
}

/** Each hook is awaited. If a hook throws, the reply is cut. */
export interface Forwarding {
  /** JSON to send in place of the request's own. */
  body?: unknown;
  /** Called before any of the reply's body is passed on. */
  onStatus?(status: number): void | Promise<void>;
  /**
   * Called in order for each JSON-RPC message of the reply, be that JSON, a batch or an event stream. The message
   * is not yet scrubbed; what is returned will be. Return the same object to leave its text as it is.
   */
  mapMessage?(message: unknown): unknown;
  /** Called once, last. After `failed` without an `onStatus`, the server may or may not have had the request. */
  onEnd?(outcome: 'complete' | 'failed' | 'unsent'): void | Promise<void>;
}
