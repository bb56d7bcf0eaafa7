import { addAbortSignal, PassThrough, type Readable } from 'node:stream';
import { type EventSourceMessage, EventSourceParserStream } from 'eventsource-parser/stream';
import { type Dispatcher, request } from 'undici';
import { codeOf, type ErrorBody, isErrorCode, STATUS_BY_CODE } from '../base/errors.ts';
import { jsonIn, readJson } from '../base/json.ts';
import type { List } from '../base/paging.ts';
import { responseBody } from '../base/response-body.ts';
import type { Page } from '../engine/composio/pages.ts';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** An error that the server answered with, or the failure to get an answer. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: string;
  /** Undefined if there was no answer. */
  readonly status: number | undefined;
  /** Of a `version_conflict`: the version to name in order to go ahead. */
  readonly currentVersion: number | undefined;

  constructor(code: string, message: string, status?: number, currentVersion?: number) {
    super(message);
    this.code = code;
    this.status = status;
    this.currentVersion = currentVersion;
  }
}

/** Sending a request again with the same key does nothing, and gets the first reply. */
export interface Once {
  idempotencyKey?: string;
}

export type Query = Record<string, string | number | boolean | undefined>;

/** Composio's API, which has the catalog and the tool sessions. */
export const ENGINE = '/api/v3.1';

const PAGE_SIZE = 1000;

export const part = encodeURIComponent;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const text = given.map(([name, value]) => `${name}=${part(String(value))}`).join('&');
  return text ? `${path}?${text}` : path;
}

/** The messages of a stream of server-sent events. If the server ends it with an error, that is thrown. */
export async function* messagesOf(body: Readable, signal?: AbortSignal): AsyncGenerator<EventSourceMessage> {
  try {
    const bytes = responseBody(signal ? addAbortSignal(signal, body) : body);
    for await (const message of bytes
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())) {
      if (message.event === 'error') {
        const { code, message: text } = (readJson(message.data) as ErrorBody).error;
        throw new ApiError(code, text, isErrorCode(code) ? STATUS_BY_CODE[code] : undefined);
      }
      yield message;
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof ApiError ? error : connectionCut();
  }
}

export function connectionCut(): ApiError {
  return new ApiError(
    'server_unreachable',
    'The connection to Tollgate was cut. Check that it is still serving.',
  );
}

interface RequestOptions extends Once {
  signal?: AbortSignal | undefined;
}

export class Transport {
  readonly #url: string;
  readonly #key: string;

  constructor(url: string, key: string) {
    this.#url = url.replace(/\/+$/, '');
    this.#key = key;
  }

  async json<Reply>(method: Method, path: string, body?: object, options?: RequestOptions): Promise<Reply> {
    const reply = await this.send(
      method,
      path,
      body && { type: 'application/json', content: JSON.stringify(body) },
      options,
    );
    return readJson(await reply.text());
  }

  /** Sends a body that is not JSON. */
  async upload<Reply>(
    method: Method,
    path: string,
    type: string,
    content: string | Buffer | Readable,
  ): Promise<Reply> {
    return readJson(await (await this.send(method, path, { type, content })).text());
  }

  async send(
    method: Method,
    path: string,
    body?: { type: string; content: string | Buffer | Readable },
    { idempotencyKey, signal }: RequestOptions = {},
  ): Promise<Dispatcher.ResponseData['body']> {
    const reply = await request(this.#url + path, {
      method,
      headers: {
        authorization: `Bearer ${this.#key}`,
        'idempotency-key': idempotencyKey,
        ...(body && { 'content-type': body.type }),
      },
      body: body?.content ?? null,
      signal,
      // An install or a large upload answers only when it is done.
      headersTimeout: 0,
    }).catch((error) => {
      signal?.throwIfAborted();
      const message = `No answer from Tollgate at ${this.#url} (${codeOf(error) ?? error.name}). Start it with "tollgate serve", or check TOLLGATE_URL.`;
      throw new ApiError('server_unreachable', message);
    });
    if (reply.statusCode < 300) return reply.body;

    const { error } = ((await reply.body
      .text()
      .then(jsonIn)
      .catch(() => null)) ?? {}) as Partial<ErrorBody>;
    const message =
      error?.message ??
      `${this.#url} answered ${reply.statusCode}, and not as Tollgate does. Check TOLLGATE_URL.`;
    throw new ApiError(error?.code ?? 'unexpected_reply', message, reply.statusCode, error?.current_version);
  }

  /** A reply's bytes. The server can only cut one short, so the error then says why, if the key has ended. */
  async download(path: string): Promise<Readable> {
    const body = await this.send('GET', path);
    const bytes = new PassThrough().on('error', () => {}).once('close', () => body.destroy());
    body.on('error', async () => {
      if (bytes.destroyed) return;
      const refusal = await this.json('GET', '/v1/me').catch((error) => error);
      bytes.destroy(refusal instanceof ApiError && refusal.status === 401 ? refusal : connectionCut());
    });
    // Node's own disposal would throw the error again, on top of what its reader made of it.
    return Object.assign(body.pipe(bytes), { [Symbol.asyncDispose]: async () => void bytes.destroy() });
  }

  /** A list's items, up to `limit`, fetched a page at a time. `cursor` is the field that `after` takes. */
  async *items<Item>(
    path: string,
    { limit, ...query }: Query & { limit?: number | undefined } = {},
    cursor = 'id',
  ): AsyncGenerator<Item> {
    let after = query.after;
    for (let left = limit ?? Number.POSITIVE_INFINITY; ; ) {
      const page = withQuery(path, { ...query, limit: Math.min(left, PAGE_SIZE), after });
      const { data, has_more } = await this.json<List<Item>>('GET', page);
      yield* data;
      left -= data.length;
      if (!has_more || left <= 0) return;
      after = Object(data.at(-1))[cursor];
    }
  }

  /** The whole of a list that is paged in Composio's way. */
  async engineItems<Item>(path: string, query: Query): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.json<Page<Item>>(
        'GET',
        withQuery(path, { ...query, limit: PAGE_SIZE, cursor }),
      );
      items.push(...page.items);
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
    return items;
  }

  /** The workspace's own accounts are those of the user whose id is the workspace's. */
  async workspaceId(): Promise<string> {
    return (await this.json<{ workspace: { id: string } }>('GET', '/v1/me')).workspace.id;
  }
}
