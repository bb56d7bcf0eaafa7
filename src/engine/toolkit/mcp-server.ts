import type { JsonObject } from '../../base/json.ts';

/** An MCP server at the toolkit's base URL. `http` is streamable HTTP, and `sse` the older HTTP+SSE. */
export interface RemoteServerSpec {
  transport: 'http' | 'sse';
}

/** How to reach the MCP server that runs a toolkit's tools. It is JSON, and is stored with an import. */
export type ServerSpec = RemoteServerSpec;

/** A call of one tool, under the server's own name for it. */
export interface ServerCall {
  name: string;
  arguments: JsonObject;
  /** The input schema as the server wrote it, if it wants arguments repeated in headers. */
  withHeaders?: JsonObject | undefined;
}
