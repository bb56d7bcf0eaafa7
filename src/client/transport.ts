import type { Readable } from 'node:stream';
import { type Dispatcher, request } from 'undici';
import { codeOf, type ErrorBody } from '../base/errors.ts';
import type { List } from '../base/paging.ts';

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** An error that the server answered with, or the failure to get an answer. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: string;
  /** Undefined if there was no answer. */
  readonly status: number | undefined;

  constructor(code: string, message: string, status?: number) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

export class Transport {
  readonly #url: string;
  readonly #key: string;

  constructor(url: string, key: string) {
    this.#url = url.replace(/\/+$/, '');
    this.#key = key;
  }

  async json<Reply>(method: Method, path: string, body?: object): Promise<Reply> {
    const reply = await this.send(
      method,
      path,
      body && { type: 'application/json', content: JSON.stringify(body) },
    );
    return reply.json() as Promise<Reply>;
  }

  async send(
    method: Method,
    path: string,
    body?: { type: string; content: string | Buffer | Readable },
  ): Promise<Dispatcher.ResponseData['body']> {
    const reply = await request(this.#url + path, {
      method,
      headers: { authorization: `Bearer ${this.#key}`, ...(body && { 'content-type': body.type }) },
      body: body?.content ?? null,
      // An install or a large upload answers only when it is done.
      headersTimeout: 0,
    }).catch((error) => {
      const message = `No answer from Tollgate at ${this.#url} (${codeOf(error) ?? error.name}). Start it with "tollgate serve", or check TOLLGATE_URL.`;
      throw new ApiError('server_unreachable', message);
    });
    if (reply.statusCode < 300) return reply.body;

    const { error } = ((await reply.body.json().catch(() => null)) ?? {}) as Partial<ErrorBody>;
    const message =
      error?.message ??
      `${this.#url} answered ${reply.statusCode}, and not as Tollgate does. Check TOLLGATE_URL.`;
    throw new ApiError(error?.code ?? 'unexpected_reply', message, reply.statusCode);
  }

  async all<Item>(path: string, cursorOf: (item: Item) => string): Promise<Item[]> {
    return (await Array.fromAsync(this.pages(path, cursorOf))).flat();
  }

  async *pages<Item>(path: string, cursorOf: (item: Item) => string): AsyncGenerator<Item[]> {
    for (let after = ''; ; ) {
      const { data, has_more } = await this.json<List<Item>>(
        'GET',
        `${path}${path.includes('?') ? '&' : '?'}limit=1000${after}`,
      );
      yield data;
      if (!has_more) return;
      after = `&after=${encodeURIComponent(cursorOf(data.at(-1) as Item))}`;
    }
  }
}
