import { z } from 'zod';
import type { App, AppRequest } from '../../../engine/toolkit/app.ts';
import { type Window, windowAround } from '../../shared/window.ts';
import { nextPageOf, parseReply } from '../api.ts';

export const PAGE_SIZE = 100;

export interface Listing<Item> {
  request: AppRequest;
  item: z.ZodType<Item>;
  idOf(item: Item): number | string;
}

/** A list that GitHub sorts by `timeOf`, the latest first. */
export interface Timeline<Item> extends Listing<Item> {
  timeOf(item: Item): string;
}

/** The whole list, or as far as the first page that ends with an item that `isPastEnd`. */
export async function readAll<Item>(
  app: App,
  { request, item, idOf }: Listing<Item>,
  isPastEnd: (item: Item) => boolean = () => false,
): Promise<Item[]> {
  async function readPages(): Promise<Item[][]> {
    const pages: Item[][] = [];
    for (let page: number | undefined = 1; page; ) {
      const reply = await app({ ...request, query: { ...request.query, per_page: PAGE_SIZE, page } });
      const items = parseReply(z.array(item), reply);
      pages.push(items);
      page = items.slice(-1).some(isPastEnd) ? undefined : nextPageOf(reply).next_page;
    }
    return pages;
  }
  const pages = await readPages();
  // Pages are numbered, so an item can be missed if the list changes between two requests. A second pass finds it.
  const again = pages.length > 1 ? await readPages() : [];
  return [...new Map([...pages, ...again].flat().map((each) => [idOf(each), each])).values()];
}

/** Oldest first. */
export async function readWindow<Item>(
  app: App,
  timeline: Timeline<Item>,
  { since }: Window,
): Promise<Item[]> {
  const items = await readAll(app, timeline, (item) => Date.parse(timeline.timeOf(item)) < since);
  return items.reverse();
}

/** A window around the newest item. It uses GitHub's times, so this machine's clock does not matter. */
export async function latestWindow<Item>(
  app: App,
  { request, item, timeOf }: Timeline<Item>,
): Promise<Window> {
  const [latest] = parseReply(
    z.array(item),
    await app({ ...request, query: { ...request.query, per_page: 1 } }),
  );
  return windowAround(latest ? Date.parse(timeOf(latest)) : 0);
}
