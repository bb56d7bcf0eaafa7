import type { AgentSetup } from './launchers/options.ts';
import type { Permissions } from './permissions.ts';

/** Where a sandbox finds its MCP servers, in Claude Code's format. `~/.mcp.json` is a link to it. */
export const MCP_CONFIG = { underEtc: 'tollgate/mcp.json', path: '/etc/tollgate/mcp.json' };

/** As the sandbox sees it: the headers hold placeholders. */
export interface HttpMcpServer {
  url: string;
  headers?: Record<string, string | undefined> | undefined;
}

/** A program that the harness starts. It needs the sandbox's own variables too, to reach the proxy. */
export interface StdioMcpServer {
  command: string;
  args: string[];
  env: Record<string, string>;
}

type McpServer = HttpMcpServer | StdioMcpServer;

export type McpServers = Record<string, McpServer>;

/** The part of an environment that concerns its harness. */
export interface HarnessSettings {
  command?: string[] | undefined;
  model?: string | undefined;
  keep_alive_minutes?: number | undefined;
  max_turns?: number | undefined;
  env?: Record<string, string | number | boolean>;
  secrets?: string[];
  permissions?: Permissions | undefined;
  agent_setup?: AgentSetup | undefined;
}

export interface TokenCounts {
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
}

/** What a harness adds to the transcript. Every harness gives the same kinds. */
export type HarnessEvent =
  | { type: 'message'; data: { role: 'assistant' | 'system'; text: string } }
  | { type: 'tool_use'; data: { id: string; name: string; input: unknown } }
  | { type: 'tool_result'; data: { tool_use_id: string; content: string; is_error: boolean } };

export interface Failure {
  code: string;
  message: string;
  /** The MCP server that the harness could not connect to. */
  mcpServer?: string;
}

export interface HarnessResult {
  output: string;
  failure: Failure | undefined;
  /** Undefined if the harness does not report them. */
  tokens: TokenCounts | undefined;
}

/** Follows the output of one run. The agent can forge that output, so a reader validates all that it takes from it. */
export interface RunReader {
  /** The most that `read` takes at once. A longer line comes in pieces. */
  readonly maxReadLength: number;
  /** `lines` is one or more lines, with their line breaks. */
  read(stream: 'stdout' | 'stderr', lines: string): HarnessEvent[];
  /** True once it is plain that the run should not go on. */
  readonly shouldStop: boolean;
  /** True while the harness has answered, and stays only for commands that it started in the background. */
  readonly isLingering?: boolean;
  finish(exitCode: number): HarnessResult;
}

export interface NpmPackage {
  name: string;
  version: string;
  integrity: string;
  /** Paths in the package. Each appears in the sandbox's PROGRAMS_DIR, under its file name. */
  programs: string[];
  /** If set, the whole package appears in PROGRAMS_DIR under this name. */
  folder?: string;
  /** Code that the install replaces with spaces, at its place in a file of the package. */
  blankOut?: { path: string; offset: number; text: string };
}

/** A program that is published to npm, as one package for each processor. */
interface HarnessProgram {
  /** The version that Tollgate is tested with. */
  version: string;
  packages: Partial<Record<NodeJS.Architecture, NpmPackage>>;
  /** A second package that it needs. */
  companions?: Partial<Record<NodeJS.Architecture, NpmPackage>>;
}

/** An agent program. It gets the prompt on standard input. */
export interface Harness {
  program?: HarnessProgram;
  /** Whether it applies `mcp__` rules itself. Only then do they hold for a stdio server, which the proxy never sees. */
  appliesMcpRules?: true;
  /** Whether `[agent_setup]` has an effect on it. */
  takesAgentSetup?: true;
  /** Throws if the harness cannot honour a setting. */
  check(settings: HarnessSettings): void;
  /** Runs that share `conversationId` continue one conversation. */
  launch(
    settings: HarnessSettings,
    conversationId: string,
    mcpServers: McpServers,
  ): { command: string[]; env: Record<string, string>; etcFiles?: Record<string, string> };
  /** `tokensBefore` is what the conversation's earlier runs took. */
  createReader(maxOutputLength: number, tokensBefore: TokenCounts): RunReader;
  /** Whether this is a request that the harness makes by itself, and that it works fine without. */
  isOptionalRequest?(host: string, path: string): boolean;
}
