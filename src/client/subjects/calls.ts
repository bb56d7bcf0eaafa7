import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../base/clock.ts';
import type { ToolCallRecord } from '../../engine/calls/wire.ts';
import { ApiError } from '../api-error.ts';
import type { CallOptions, Query } from '../calls.ts';
import { listMethod, method, Subject } from '../subject.ts';

/** The record of app tool calls. */
export class ToolCalls extends Subject {
  list = listMethod(this.api, 'GET /v1/tool_calls');
  get = method(this.api, 'GET /v1/tool_calls/{id}');
  feed = method(this.api, 'GET /v1/tool_calls/feed');

  /** As `list`, with only one page in memory at a time. */
  each(query?: Omit<Query<'GET /v1/tool_calls'>, 'after'>): AsyncGenerator<ToolCallRecord> {
    return this.api.items('GET /v1/tool_calls', query);
  }

  /** Each call that ends from now on, or after `position`, once. It waits for a server that is away or busy. */
  async *follow(
    query: Query<'GET /v1/tool_calls/feed'> = {},
    { signal }: Pick<CallOptions, 'signal'> = {},
  ): AsyncGenerator<ToolCallRecord> {
    let position = query.position ?? (await this.feed(query)).position;
    while (!signal?.aborted) {
      const page = await this.api
        .call('GET /v1/tool_calls/feed', { ...query, position }, undefined, { signal })
        .catch((error) => {
          if (!signal?.aborted && isRefusal(error)) throw error;
        });
      yield* page?.data ?? [];
      position = page?.position ?? position;
      if (!page?.has_more) await sleep(SECOND, undefined, { signal }).catch(() => {});
    }
  }
}

function isRefusal(error: unknown): boolean {
  const status = error instanceof ApiError ? error.status : undefined;
  return status !== undefined && status < 500 && status !== 429;
}
