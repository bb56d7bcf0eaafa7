// The dashboard's bundle holds this file, so it imports nothing of Node's, and only types of the server's.
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { readJson } from '../base/json.ts';
import type { List } from '../base/paging.ts';
import type { Page } from '../engine/composio/pages.ts';
import type { HttpMethod } from '../tenancy/route.ts';
import {
  type CallArguments,
  type CallOptions,
  type Item,
  type JsonLine,
  type Line,
  type ListLine,
  type Params,
  type Reply,
  Upload,
} from './calls.ts';

const PAGE_SIZE = 1000;

export const PATH_PARAMETER = /\{(\w+)\}/g;

export interface Outgoing<Content> {
  method: HttpMethod;
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  body: Content | string | undefined;
  signal: AbortSignal | undefined;
}

/** The parameters that choose a page of a list. */
export interface PageParams {
  after?: string | number | undefined;
  cursor?: string;
}

/** Calls any route by its request line. `Content` is what an upload may hold, and `Answer` is a reply not yet read. */
export class Transport<Content, Answer extends { text(): Promise<string> }> {
  readonly #deliver: (request: Outgoing<Content>) => Promise<Answer>;

  /** `deliver` authenticates and sends a request. It throws an ApiError for a refusal, or if no answer comes. */
  constructor(deliver: (request: Outgoing<Content>) => Promise<Answer>) {
    this.#deliver = deliver;
  }

  /** For example: `call('POST /v1/sessions/{id}/runs', { id }, { prompt })`. */
  call<L extends JsonLine>(line: L, ...rest: NoInfer<CallArguments<L, Content>>): Promise<Reply<L>>;
  call(line: Line, params?: object, body?: unknown, options?: CallOptions): Promise<unknown> {
    return this.callUnchecked(...addressOf(line, params), body, options);
  }

  /** As `call`, for a reply that its caller reads: a file or a stream of events. */
  send<L extends Line>(line: L, ...rest: NoInfer<CallArguments<L, Content>>): Promise<Answer>;
  send(line: Line, params?: object, body?: unknown, options?: CallOptions): Promise<Answer> {
    return this.#send(...addressOf(line, params), body, options);
  }

  /** For code that is generic over routes, and so has checked the types in its own signature. */
  async callUnchecked<Json>(
    method: HttpMethod,
    path: string,
    body?: unknown,
    options?: CallOptions,
  ): Promise<Json> {
    return readJson(await (await this.#send(method, path, body, options)).text());
  }

  /** One page of a list, and the parameters that give the next page, if there is one. */
  async page<L extends ListLine>(
    line: L,
    params: Params<L> | undefined,
    which: PageParams & { limit?: number },
    options?: CallOptions,
  ): Promise<{ items: Item<L>[]; next: PageParams | undefined }> {
    const address = addressOf(line, { ...params, ...which });
    const page = await this.callUnchecked<List<Item<L>> | Page<Item<L>>>(...address, undefined, options);
    if ('items' in page) {
      return { items: page.items, next: page.next_cursor ? { cursor: page.next_cursor } : undefined };
    }
    return { items: page.data, next: page.has_more ? { after: idOf(Object(page.data.at(-1))) } : undefined };
  }

  /** A list's items, fetched a page at a time: all of them, or as many as the parameter `limit` says. */
  async *items<L extends ListLine>(
    line: L,
    params?: Params<L>,
    options?: CallOptions,
  ): AsyncGenerator<Item<L>> {
    let left: number = Object(params).limit ?? Number.POSITIVE_INFINITY;
    for (let which: PageParams = {}; ; ) {
      const { items, next } = await this.page(
        line,
        params,
        { ...which, limit: Math.min(left, PAGE_SIZE) },
        options,
      );
      yield* items;
      left -= items.length;
      if (!next || left <= 0) return;
      which = next;
    }
  }

  #send(method: HttpMethod, path: string, body: unknown, options: CallOptions = {}): Promise<Answer> {
    const { content, type }: Upload<Content | string | undefined> =
      body instanceof Upload ? body : new Upload(JSON.stringify(body), body ? 'application/json' : undefined);
    const { idempotencyKey, signal } = options;
    const headers = {
      ...(type && { 'content-type': type }),
      ...(idempotencyKey !== undefined && { 'idempotency-key': idempotencyKey }),
    };
    return this.#deliver({ method, path, headers, body: content, signal });
  }
}

/** Puts each parameter in its place in the path. The others make the query. */
export function addressOf(line: Line, params: object = {}): [method: HttpMethod, path: string] {
  const [method, template] = line.split(' ') as [HttpMethod, string];
  const unused = new Map(Object.entries(params).filter(([, value]) => value !== undefined));
  const path = template.replace(PATH_PARAMETER, (_, name) => {
    const value = unused.get(name);
    unused.delete(name);
    return encodeURIComponent(value);
  });
  const query = Array.from(unused, ([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&');
  return [method, query ? `${path}?${query}` : path];
}

/** The field that identifies an item in its list, which is also the `after` of the next page. */
export function idOf(item: {
  id?: string;
  seq?: number;
  account_id?: string;
  slug?: string;
  name?: string;
  path?: string;
}): string | number | undefined {
  return item.id ?? item.seq ?? item.account_id ?? item.slug ?? item.name ?? item.path;
}

/** Server-sent events, batched as they arrive, so that a page can draw a long history at once. */
export async function* eventBatches(body: ReadableStream<Uint8Array>): AsyncGenerator<EventSourceMessage[]> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  const decoder = new TextDecoder();
  // Not every browser can iterate over a stream.
  const reader = body.getReader();
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      parser.feed(decoder.decode(chunk.value, { stream: true }));
      if (events.length > 0) yield events.splice(0);
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}
