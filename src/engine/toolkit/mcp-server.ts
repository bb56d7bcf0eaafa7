import type { ErrorCode } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';

/** An MCP server at the toolkit's base URL. `http` is streamable HTTP, and `sse` the older HTTP+SSE. */
export interface RemoteServerSpec {
  transport: 'http' | 'sse';
}

/** One folder of a package's tree. `path` is such as `node_modules/zod`, and `integrity` is its tarball's hash. */
export interface LockedPackage {
  path: string;
  name: string;
  version: string;
  integrity: string;
  /** Set for an optional one that is only for some processors. */
  cpu?: string[];
}

/** An npm package with all that it depends on, pinned so that every replica gets the same bytes. */
export interface PinnedPackage {
  name: string;
  version: string;
  /** The file that Node.js runs, from the package's own folder. */
  bin: string;
  tree: LockedPackage[];
}

/** An MCP server that runs in a sandbox, and speaks on its standard input and output. */
export interface PackagedServerSpec {
  transport: 'stdio';
  /** `command` is a name in `[mcp_servers.commands]` of tollgate.toml. */
  program: { package: PinnedPackage } | { command: string };
  args: string[];
  variables: Record<string, string>;
  /** The variable that holds the placeholder, and the headers in which that becomes the account's key. */
  key?: { variable: string; headers: string[] };
  /** What it may reach: these hosts or, for the browser, whatever the calling session may. */
  network: { hosts: string[] } | 'session';
  /** The text of more files for the sandbox's /etc, by their path below it. */
  etc?: Record<string, string>;
  /** New with each import, so that the sandboxes of an earlier one are stopped. */
  revision?: string;
}

/** How to reach the MCP server that runs a toolkit's tools. It is JSON, and is stored with an import. */
export type ServerSpec = RemoteServerSpec | PackagedServerSpec;

export function packageOf({ server }: { server?: ServerSpec | undefined }): PinnedPackage | undefined {
  return server?.transport === 'stdio' && 'package' in server.program ? server.program.package : undefined;
}

export function isBrowser({ server }: { server?: ServerSpec | undefined }): boolean {
  return server?.transport === 'stdio' && server.network === 'session';
}

/** The browser's results list these as `refused`. `message` names the rule. */
export interface RefusedRequest {
  host: string;
  code: ErrorCode;
  message: string;
}

/** A call of one tool, under the server's own name for it. */
export interface ServerCall {
  name: string;
  arguments: JsonObject;
  /** The input schema as the server wrote it, if it wants arguments repeated in headers. */
  withHeaders?: JsonObject | undefined;
}
