// The types of a call, all inferred from the server's routes.
import type { Api } from '../server/routes.ts';
import type { Media, PathParams } from '../tenancy/route.ts';

/** A route's request line, such as "GET /v1/sessions/{id}". */
export type Line = keyof Api;

export type Query<L extends Line> = Api[L]['query'];
export type Body<L extends Line> = Api[L]['body'];
export type Reply<L extends Line> = Api[L]['reply'];

/** The routes that answer with JSON. */
export type JsonLine = { [L in Line]: [Reply<L>] extends [never] ? never : L }[Line];

type PageOf<Each> = { data: Each[]; has_more: boolean } | { items: Each[]; next_cursor: string | null };

/** The routes that list things a page at a time, in our way or in Composio's. */
export type ListLine = {
  [L in JsonLine]: Reply<L> extends PageOf<object> ? L : never;
}[JsonLine & `GET ${string}`];

export type Item<L extends Line> = Reply<L> extends PageOf<infer Each> ? Each : never;

/** The path's parameters and the query, side by side. */
export type Params<L extends Line> = L extends unknown
  ? Query<L> extends object
    ? PathParams<L> & Query<L>
    : L extends `${string}{${string}`
      ? PathParams<L>
      : Record<string, never>
  : never;

/** `Arguments`, made optional if `Value` has no required field. */
export type IfNeeded<Value, Arguments extends unknown[]> =
  Record<never, never> extends Value ? Partial<Arguments> : Arguments;

/** Sending a request again with the same key does nothing, and gets the first reply. */
export interface Once {
  idempotencyKey?: string;
}

export interface CallOptions extends Once {
  signal?: AbortSignal | undefined;
}

/** A body that is sent as it is, and not as JSON. */
export class Upload<Content> {
  readonly content: Content;
  /** The media type. A browser works it out itself for a file or a form. */
  readonly type: string | undefined;

  constructor(content: Content, type?: string) {
    this.content = content;
    this.type = type;
  }
}

/** What a call takes after its request line. `Content` is what an upload may hold. */
export type CallArguments<L extends Line, Content> =
  Body<L> extends undefined
    ? [...IfNeeded<Params<L>, [params: Params<L>]>, body?: undefined, options?: CallOptions]
    : Body<L> extends Media
      ? [params: Params<L>, body: Upload<Content>, options?: CallOptions]
      : [params: Params<L>, ...IfNeeded<Body<L>, [body: Body<L> | Upload<Content>]>, options?: CallOptions];
