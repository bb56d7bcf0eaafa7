import type { z } from 'zod';
import type { Access, Audience, Caller, KeyKind } from './keys.ts';

export const OPERATORS: readonly KeyKind[] = ['operator'];
export const ADMINS: readonly KeyKind[] = [...OPERATORS, 'admin'];
export const MEMBERS: readonly KeyKind[] = [...ADMINS, 'member'];
/** A member key that belongs to nobody is left out. The handler narrows what a member gets, with `memberIdOf`. */
export const PEOPLE: readonly Audience[] = [...ADMINS, 'person'];

export type HttpMethod = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** A body with no schema. The handler reads or writes it itself. `Json` is its type, if it can be JSON. */
export interface Media<Json = never> {
  mediaType: string;
  description: string;
  /** Never set: it only carries the type. */
  json?: Json;
}

export type PathParams<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & PathParams<Rest>
  : unknown;

interface Call<Who, Params, Query, Body> {
  caller: Who;
  params: Params;
  query: Query;
  body: Body;
  request: Request;
}

/** Lets a route take OAuth access tokens as well as keys. */
export interface OAuthAccess {
  isToken(presented: string): boolean;
  /** Throws unless the token is live, and is for what the path names. */
  callerOf(token: string, params: Record<string, string>): Promise<Caller>;
  /** The WWW-Authenticate header of a 401, which tells a client where to get a token. */
  challenge(request: Request): string;
}

interface Declaration<Method, Path, Reply> {
  method: Method;
  /** With parameters in braces, as OpenAPI writes them. */
  path: Path;
  /** The operation's id in the OpenAPI document. */
  name: string;
  summary: string;
  /** The body may also be sent as `application/toml`. */
  acceptsToml?: boolean;
  /** Its body has an `env` table, whose numbers become text as they were typed. */
  hasVariables?: boolean;
  /** 200 if omitted. */
  status?: 201;
  reply: z.ZodType<Reply> | Media<Reply>;
  /** For a route that moves money or starts paid work: a repeat with the same Idempotency-Key gets the first reply. */
  idempotency?: 'for a day' | 'by the handler';
  /** The handler watches the key itself, and reports its end in its own way. Other requests are simply stopped. */
  watchesKey?: true;
  /** A script on any site may call its path (CORS). Only for a path that no cookie opens. */
  allowsOtherSites?: true;
  oauth?: OAuthAccess;
}

/**
 * One declaration gives a route its access rule, its validation, its OpenAPI entry and its types in the client. `Line`
 * is its request line, such as "GET /v1/sessions/{id}". A function that makes routes has no return type written,
 * because `Route[]` would erase those types.
 */
export interface Route<Line extends string = string, Query = unknown, Body = unknown, Reply = unknown>
  extends Declaration<HttpMethod, string, unknown> {
  query?: z.ZodObject;
  body?: z.ZodType | Media;
  /** Never set: it only carries the types. */
  types?: { line: Line; query: Query; body: Body; reply: Reply };
  /** The kinds of key that may call the route. It is closed to all others. */
  keys: readonly Audience[] | 'none needed';
  /** Whether this is a token that opens this route alone, in place of a key. */
  isOwnToken?(presented: string): boolean;
  /** For a URL that needs no key because a key made it. Returns that key, whose end also ends the URL. */
  madeBy?(params: unknown): Access | undefined;
  /** Throws unless the caller may reach what the path names. Returns the caller, with a `lapse` if that can change. */
  guard?(caller: Caller, params: Record<string, string>): Promise<Caller>;
  /** Runs before the input is read, and throws if the route is switched off. */
  precondition?(): void;
  handle(call: Call<Caller | undefined, unknown, unknown, unknown>): Promise<unknown>;
}

/** What a handler gets. */
type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

/** A body as its caller writes it. */
type Written<Schema> = Schema extends z.ZodType ? z.input<Schema> : Schema extends Media ? Media : undefined;

/** A query as its caller writes it: with a number or a boolean where the server reads the text as one. */
type WrittenQuery<Input, Output> = {
  [Name in keyof Input]: unknown extends Input[Name]
    ? Output[Name & keyof Output]
    : Input[Name] | (Extract<Output[Name & keyof Output], boolean | 'true'> extends never ? never : boolean);
};

export function route<
  Method extends HttpMethod,
  Path extends string,
  Query extends z.ZodObject | undefined = undefined,
  Body extends z.ZodType | Media | undefined = undefined,
  Reply = never,
>(
  declaration: Declaration<Method, Path, Reply> & {
    keys: readonly Audience[];
    query?: Query;
    body?: Body;
    handle(
      call: Call<Caller, PathParams<Path>, Parsed<Query>, Parsed<Body>>,
    ): Promise<NoInfer<Reply> | Response>;
  },
): Route<`${Method} ${Path}`, WrittenQuery<Written<Query>, Parsed<Query>>, Written<Body>, Reply> {
  return declaration;
}

/** A route that anyone who can reach the server may call. */
export function publicRoute<
  Method extends HttpMethod,
  Path extends string,
  Reply = never,
  Body extends z.ZodType | undefined = undefined,
>(
  declaration: Declaration<Method, Path, Reply> & {
    body?: Body | Media;
    madeBy?(params: PathParams<Path>): Access | undefined;
    handle(
      call: Call<undefined, PathParams<Path>, undefined, Parsed<Body>>,
    ): Promise<NoInfer<Reply> | Response>;
  },
): Route<`${Method} ${Path}`, undefined, Written<Body>, Reply> {
  return { ...declaration, keys: 'none needed' };
}
