import { TollgateError } from '../../base/errors.ts';

const MAX_PAGES = 1000;

/** The pages of a list, read as they are needed. A list that never ends is an error. */
export async function* pagesOf<Page>(
  appName: string,
  read: (cursor: string | undefined) => Promise<Page>,
  nextCursorOf: (page: Page) => string | null | undefined,
): AsyncGenerator<Page> {
  const followed = new Set<string>();
  for (let cursor: string | undefined; ; ) {
    const page = await read(cursor);
    yield page;
    cursor = nextCursorOf(page) ?? undefined;
    if (!cursor) return;
    if (followed.has(cursor))
      throw new TollgateError('app_error', `${appName} gave one page twice. Try again.`);
    if (followed.add(cursor).size === MAX_PAGES)
      throw new TollgateError(
        'app_error',
        `${appName}'s list has more than ${MAX_PAGES} pages, which is too many to read.`,
      );
  }
}
