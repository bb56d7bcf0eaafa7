import type { z } from 'zod';
import type { App, AppReply, AppRequest } from '../../engine/toolkit/app.ts';
import type { Reach } from '../../engine/toolkit/reach.ts';
import type { CallContext, Tag, Tool, ToolData } from '../../engine/toolkit/tool.ts';
import type { Outline } from './outline.ts';

/** Arguments by name, or a strict object of them if some are checked together. */
export type Input = z.ZodRawShape | z.ZodObject;
export type Arguments<Of extends Input> = Of extends z.ZodObject
  ? z.output<Of>
  : Of extends z.ZodRawShape
    ? z.output<z.ZodObject<Of>>
    : never;

/** `any` is for a tool that runs what it is given, such as SQL. */
export type Effect = 'read' | 'create' | 'update' | 'delete' | 'any';

/** Such as `GET /boards/{board_id}/cards`. A full URL must be on one of the toolkit's `otherOrigins`. */
export type RequestLine = `${Exclude<AppRequest['method'], 'HEAD'>} ${'/' | 'https://'}${string}`;

type Places<Line> = Line extends `${string}{${infer Name}}${infer Rest}`
  ? (Name extends `+${infer Bare}` ? Bare : Name) | Places<Rest>
  : never;

/** What every tool says. `Args` are its arguments once they are resolved. */
interface Facts<Of extends Input, Args>
  extends Pick<Tool, 'slug' | 'description' | 'isImportant' | 'forAgent'> {
  /** Other slugs that run it, such as those that Composio had for it before. */
  aliases?: string[];
  keywords: string;
  /** Requests as people word them, separated by "; ". They name no app, person or topic. */
  examples?: string;
  scopes?: string[];
  /** Sets the tags. It follows from a request's method, or from whether a document is a query. */
  effect?: Effect;
  /** For a tool whose tags are not those of any effect. */
  tags?: Tag[];
  input?(): Of;
  /**
   * Other names that it takes for its arguments, which its schema does not show: `{ issue_key: 'issueIdOrKey' }`. A name
   * can also stand for one key of a table: `{ assignees__add: 'assignees.add' }`.
   */
  argumentAliases?: Record<string, string>;
  /** Names that code written for Composio passes and that could change nothing here. They are dropped. */
  ignoredArguments?: string[];
  /** The table argument that gets those which the tool does not list. Only for an app that refuses a name it does not know. */
  otherArgumentsIn?: string;
  /** Turns what a person would say into what the app takes, such as a name into an id. It may only read. */
  resolve?(args: Arguments<Of>, app: App): Args | Promise<Args>;
  /** For a write: whom and what it reaches. It gets the same resolved arguments that are then sent. */
  reach?(args: NoInfer<Args>, app: App): Reach | Promise<Reach>;
  /** An outline is the output schema, and also all that an agent sees. A schema only describes the result. */
  output: Outline | (() => z.ZodObject);
  /** The reply can carry a credential, so programs too get only the fields of the outline. */
  holdsSecrets?: true;
}

/** A tool that is one request. */
export interface RestForm<Line, Args> {
  /** `{name}` takes an argument as one segment. `{+name}` keeps its slashes: use it only where no other endpoint lies below. */
  request: Line;
  /** With none of these three, the arguments go as they are: in the query of a GET or DELETE, or else as JSON. */
  query?(args: Omit<Args, Places<Line>>): AppRequest['query'];
  body?(args: Omit<Args, Places<Line>>, all: Args): unknown;
  headers?(args: Omit<Args, Places<Line>>): AppRequest['headers'];
  /** For a download. `readReply` then gets the body as a Buffer. */
  wantsBytes?: true;
  /** The field that gets the reply, where that is a list. */
  list?: string;
  /** Takes the place of the app's usual way to read a reply. */
  readReply?(reply: AppReply): ToolData;
  /** Adds to the result, or reshapes it. */
  result?(data: ToolData, reply: AppReply, args: Args): ToolData;
}

/** A tool that is one GraphQL operation. Its resolved arguments are the variables. */
export interface GraphqlForm {
  /** `...output` in it selects what the outline has under its first field, so the two cannot drift apart. */
  graphql: `${'query' | 'mutation'}${string}`;
  /** Adds to the result, or reshapes it. */
  readData?(data: ToolData): ToolData;
}

/** A tool that sends its own requests, or that calls the toolkit's MCP server. */
type CodeForm<Args> = (
  | { run(args: Args, app: App): Promise<ToolData> }
  | { runOnServer(args: Args, context: CallContext): Promise<ToolData> }
) &
  ({ effect: Effect } | { tags: Tag[] });

/**
 * Each place in a request must be one of the resolved arguments. TypeScript checks a definition once before it reads
 * `resolve`, while `Args` are still the `Given` ones, so at that point it is enough that there is a `resolve`.
 */
type PlacesFilled<Line, Args, Given> = [Places<Line>] extends [keyof Args]
  ? unknown
  :
      | { [Place in Exclude<Places<Line>, keyof Args> as `No argument is called ${Place}`]: never }
      | ([Args, Given] extends [Given, Args] ? { resolve: unknown } : never);

export type Definition<Of extends Input, Args, Line> = Facts<Of, Args> &
  (
    | (RestForm<Line, NoInfer<Args>> & PlacesFilled<NoInfer<Line>, NoInfer<Args>, NoInfer<Arguments<Of>>>)
    | GraphqlForm
    | CodeForm<NoInfer<Args>>
  );

/** What all the tools of one app have in common. */
export interface Conventions {
  /** For a tool that names none. */
  scopes?(tags: Tag[]): string[];
  /** `issueId` is then taken for `issue_id`. */
  acceptsCamelCase?: true;
  /** As a tool's own, for each tool that has the argument. */
  argumentAliases?: Record<string, string>;
  /** As a tool's own, for each tool that does not have the argument. */
  ignoredArguments?: string[];
  /** As a tool's own, for each tool that has that argument. */
  otherArgumentsIn?: string;
  /** Goes before the path of each `request`, and may have places too. */
  pathPrefix?: string;
  /** Follows the `resolve` of each tool that has a `request`. */
  resolve?(args: ToolData, app: App): ToolData | Promise<ToolData>;
  /** For an app whose bodies are not JSON. */
  encodeBody?(body: unknown): unknown;
  /** `list` is the tool's. */
  readReply?(reply: AppReply, list: string | undefined): ToolData;
  /** Sends a `graphql` tool's operation, and returns its result. `field` is the first that it asks for. */
  sendGraphql?(app: App, query: string, variables: ToolData, field: string): Promise<ToolData>;
}

/** The part of a tool that differs between the forms of a definition. */
export interface Sender {
  /** For a tool that states none. */
  effect: Effect;
  /** Adds the checks that this form needs. */
  refine?(input: z.ZodObject): z.ZodObject;
  resolve?: Conventions['resolve'];
  send(args: ToolData, app: App, context?: CallContext): Promise<ToolData>;
}
