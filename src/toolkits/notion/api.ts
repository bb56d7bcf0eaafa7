import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { isJsonObject } from '../../base/json.ts';
import type { App, AppReply, AppRequest } from '../../engine/toolkit/app.ts';
import { path } from '../../engine/toolkit/path.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { pagesOf } from '../builder/pages.ts';
import { hasStatus, ignoring, unexpectedReply } from '../builder/replies.ts';
import { toolDefiner } from '../builder/tool.ts';

const PAGE_SIZE = 100;
const MAX_WAITS = 3;
const MAX_WAIT_SECONDS = 10;

/** Pages are read as Markdown under a later version of the API than the rest. */
export const MARKDOWN_VERSION = { 'notion-version': '2026-03-11' };

/** A page, block, comment or any other of Notion's objects. */
export interface Item extends ToolData {
  id: string;
  type: string;
  created_time: string;
  last_edited_time: string;
  properties?: Record<string, Item>;
}

export interface List extends ToolData {
  results: Item[];
  next_cursor: string | null;
}

export type Paging = { page_size: number; start_cursor: string | undefined };

export const defineTool = toolDefiner({ pathPrefix: '/v1', readReply });

export async function send<Reply = Item>(app: App, request: AppRequest): Promise<Reply> {
  return readReply(await app(request)) as Reply;
}

function readReply({ body }: AppReply): ToolData {
  if (isJsonObject(body)) return body;
  throw unexpectedReply('Notion', 'notion');
}

/**
 * Retries after a rate limit, so that a write of many steps is not left half done. That is safe, because Notion does
 * not act on a request that it answers with 429.
 */
export async function sendWithRetries<Reply = Item>(app: App, request: AppRequest): Promise<Reply> {
  for (let waits = 0; ; waits++) {
    try {
      return await send(app, request);
    } catch (error) {
      if (!hasStatus(error, 429) || waits === MAX_WAITS) throw error;
      const seconds = Number(error.reply.headers['retry-after'] ?? 1);
      if (!(seconds <= MAX_WAIT_SECONDS)) throw error;
      await sleep(seconds * SECOND);
    }
  }
}

/** For a `catch` after trying an id as one kind of object, such as a page. Notion answers 400 or 404 if it is another. */
export const ignoringOtherKind = ignoring(400, 404);

/** Adds to an error's message what had already been done when it occurred. */
export function withProgressNote(error: unknown, done: string): unknown {
  return error instanceof TollgateError ? new TollgateError(error.code, `${error.message} ${done}`) : error;
}

/** The items of every page of a list, which are read as they are needed. */
export async function* everyItem(
  readPage: (paging: Paging) => Promise<List>,
  page_size = PAGE_SIZE,
): AsyncGenerator<Item> {
  const read = (start_cursor: string | undefined): Promise<List> => readPage({ page_size, start_cursor });
  for await (const { results } of pagesOf('Notion', read, ({ next_cursor }) => next_cursor)) yield* results;
}

export function childrenOf(app: App, id: string, pageSize?: number): AsyncGenerator<Item> {
  return everyItem(
    (query) => send(app, { method: 'GET', path: path`/v1/blocks/${id}/children`, query }),
    pageSize,
  );
}

export function getPage(app: App, id: string): Promise<Item> {
  return send(app, { method: 'GET', path: path`/v1/pages/${id}` });
}

export function getBlock(app: App, id: string): Promise<Item> {
  return send(app, { method: 'GET', path: path`/v1/blocks/${id}` });
}

export function getMarkdown(app: App, id: string): Promise<{ markdown: string; truncated: boolean }> {
  return send(app, { method: 'GET', path: path`/v1/pages/${id}/markdown`, headers: MARKDOWN_VERSION });
}

const ADVICE = new Map([
  [
    'object_not_found',
    'If it exists, a person must share it: on the page, open the ••• menu, then Connections.',
  ],
  [
    'restricted_resource',
    "Check the integration's capabilities at https://www.notion.so/profile/integrations.",
  ],
]);

export function describeError(body: unknown): string | undefined {
  if (!isJsonObject(body) || typeof body.message !== 'string') return undefined;
  return [body.message, ADVICE.get(String(body.code))].filter(Boolean).join(' ');
}
