import type { App } from './app.ts';
import type { ServerCall } from './mcp-server.ts';
import type { Reach } from './reach.ts';
import type { JsonSchema } from './schema.ts';

export const TAGS = [
  'readOnlyHint',
  'createHint',
  'updateHint',
  'destructiveHint',
  'idempotentHint',
  'openWorldHint',
] as const;

export type Tag = (typeof TAGS)[number];
export type ToolData = Record<string, unknown>;

/**
 * `tested`: run against a server that we did not write. `checked`: its requests match the vendor's own
 * description. `compiled`: only built, from a description or from documentation.
 */
export const EVIDENCE_LEVELS = ['tested', 'checked', 'compiled'] as const;

export type Evidence = (typeof EVIDENCE_LEVELS)[number];

/** What the door gives a call beside its app. */
export interface CallContext {
  /** Calls a tool of the toolkit's `server`, as the account. */
  callServer(call: ServerCall): Promise<ToolData>;
}

/** A call whose arguments have been checked. Calling it sends it. */
interface PreparedCall {
  (app: App, context?: CallContext): Promise<ToolData>;
  /** Undefined if the tool does not say where its write goes. It may read from the app. */
  reach?: ((app: App) => Promise<Reach>) | undefined;
}

export interface Tool {
  /** `{TOOLKIT}_{ACTION}`, in upper case. */
  slug: string;
  /** Other slugs under which its toolkit lists it. */
  aliases?: string[];
  /** The slug of the tool that this is another name of. */
  aliasOf?: string;
  description: string;
  /** Other ways that people ask for it. They are indexed for search and never shown. */
  keywords?: string;
  /** Whole requests for it, which search reads too. */
  examples?: string[];
  /** One of the few that most people want from its app. Lists lead with these. */
  isImportant?: boolean;
  /** `compiled` if omitted. Only `npm run check:apps` raises it. */
  evidence?: Evidence;
  /** At least one of read-only, create, update and destructive. Only a read-only tool is ever retried. */
  tags: Tag[];
  /** The OAuth scopes that it needs. */
  scopes: string[];
  /** The requests that do its work, as in `POST /v1/boards/{}/cards`, where they are known. */
  sends?: string[];
  /**
   * The slugs of tools that do the same: its other names, and the compiled or hand-written tools that send the same
   * request. A rule that holds one back holds back its twins, and search leaves out a compiled tool that has any.
   */
  twins?: string[];
  /** Each of its calls can say where it goes. */
  declaresReach?: boolean;
  /** Made from an API description, not written by hand. */
  isCompiled?: boolean;
  inputSchema(): JsonSchema;
  outputSchema(): JsonSchema;
  /** Checks the arguments and sends nothing, so that a call refused here is not counted. */
  prepare(args: unknown): PreparedCall;
  /** The result without the noise that would only fill an agent's context. Programs get all of it. */
  forAgent?(data: ToolData): ToolData;
}

/** The slugs by which a rule can hold a tool back. */
export function slugsOf({ slug, twins = [] }: Pick<Tool, 'slug' | 'twins'>): string[] {
  return [slug, ...twins];
}
