import type { App } from './app.ts';
import type { AuthMethod, HostField, KeyPlace } from './auth.ts';
import type { Authorship } from './authorship.ts';
import type { ServerSpec } from './mcp-server.ts';
import type { Pace } from './pace.ts';
import type { Tool } from './tool.ts';
import type { Trigger, Webhooks } from './trigger.ts';

/**
 * `written`: by hand. `compiled`: by Tollgate's build, from the vendor's description. `imported`: by a workspace.
 * `vendor_mcp`: the vendor's own MCP server, which has no tools until it has listed them to an account.
 */
export const TOOLKIT_KINDS = ['written', 'compiled', 'imported', 'vendor_mcp'] as const;

export type ToolkitKind = (typeof TOOLKIT_KINDS)[number];

export interface Source {
  /** What its tools were made from, with any credit that is owed. */
  name: string;
  /** Of that material, as precisely as it is known: `2026`, `2026-10` or `2026-10-14`. */
  date: string;
  licence?: string;
}

/** Words that imply an app without naming it, as "inbox" does. */
export interface Cues {
  /** In lower case, separated by ", ". Each is at most three words. */
  words: string;
  /** A day or a time of day implies the app too. */
  includesTimes?: true;
  /** They speak of messages, which can be about any other app. */
  isMessaging?: true;
}

export interface Toolkit {
  /** Lower case. */
  slug: string;
  name: string;
  /** Other names that people use for the app. They are for search. */
  aliases?: string[];
  /** Its names that are also ordinary words, such as "box", in lower case. Search takes them as names only in context. */
  everydayNames?: string[];
  cues?: Cues[];
  /** For a vendor's server: the slugs of Tollgate's own toolkits for the same app. */
  sameAppAs?: string[];
  /** For a vendor's server that covers only a part of an app: the slug of the app's main toolkit. */
  partOf?: string;
  description: string;
  /** In lower case, such as "email" or "developer tools". */
  category: string;
  kind: ToolkitKind;
  source: Source;
  /** Of the compiled tools in a hand-written toolkit. */
  compiledFrom?: Source;
  /** For the app's page: its limits, and what differs from Composio. Each is a sentence or two of plain text. */
  notes?: string[];
  /** The tools of Composio's, or of its `server`, that it lacks on purpose, each with the reason, as a sentence. */
  leftOut?: Record<string, string>;
  /** The tools that an earlier release had, each with the reason why it is gone. Settings may still name them. */
  removed?: Record<string, string> | undefined;
  /** Its tools run in the caller's process. The server only finds them. */
  isLocal?: boolean;
  /** Set if an MCP server runs its tools. */
  server?: ServerSpec;
  baseUrl: string;
  hostFields?: HostField[];
  /** The app's other origins, which may get the credential too. Not once the operator moves the base URL. */
  otherOrigins?: string[];
  /** Sent with every request. */
  headers?: Record<string, string>;
  /** The ways to connect, the best first. */
  auth: AuthMethod[];
  /** For a vendor that can make an OAuth app from a manifest: that, and the address that opens with it filled in. */
  appManifest?(redirectUri: string, scopes: string[]): { content: Record<string, unknown>; url: string };
  /** Where the operator's own key goes, for a toolkit whose users need none. */
  operatorKey?: KeyPlace;
  /** Asks the app whose credential it is. `name` is shown to people and agents. Undefined if it accepts it and names nobody. */
  identify?(app: App): Promise<{ name: string } | undefined>;
  /** The app's own words for what went wrong, from the body of an error reply. */
  describeError?(body: unknown): string | undefined;
  /** For an app that reports failures in its body: the status that this one stands for, such as 401, 429 or 400. */
  failureIn?(body: unknown): number | undefined;
  /** How long a rate limit lasts, in milliseconds, for an app that says so in the body and not in a header. */
  waitIn?(body: unknown): number | undefined;
  /**
   * For an app that puts tokens of its own in ordinary replies. It gets every result, a large one in pieces, and returns
   * the same object if there is nothing to take out.
   */
  withoutTokens?(json: unknown): unknown;
  /** Without one, writes go out as they come. */
  pace?: Pace;
  /** May load them when it is first read, so `toolCount` is the cheaper way to count. */
  readonly tools: Tool[];
  toolCount?: number;
  triggers?: Trigger[];
  authorship?: Authorship;
  /** By their slugs, the other toolkits whose triggers see its writes, each with how those triggers name them. */
  alsoChanges?: Record<string, Authorship>;
  webhooks?: Webhooks;
}
