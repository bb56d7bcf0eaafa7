import { TollgateError } from '../../base/errors.ts';
import { isJsonObject } from '../../base/json.ts';
import type { App, AppReply } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';

const PAGE_SIZE = 999;
const MAX_PAGES = 50;

/** Calls a Web API method. */
export async function call<Reply = ToolData>(app: App, method: string, args: ToolData = {}): Promise<Reply> {
  return readReply(await app({ method: 'POST', path: `/${method}`, body: formOf(args) })) as Reply;
}

/** Arguments go as a form, because every method takes one and only some take JSON. */
export function formOf(args: unknown): URLSearchParams {
  const fields = Object.entries(Object(args))
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]);
  return new URLSearchParams(Object.fromEntries(fields));
}

export function readReply({ body }: AppReply): ToolData {
  if (isJsonObject(body) && body.ok === true) return body;
  throw new TollgateError(
    'app_error',
    "The reply does not have the form of Slack's API. If tollgate.toml sets toolkits.slack.base_url, check that it ends in /api.",
  );
}

/** The list under `key`, from every page of a method's reply. */
export async function callForAll<Item>(
  app: App,
  method: string,
  args: ToolData,
  key: string,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const reply = await call(app, method, { ...args, limit: PAGE_SIZE, cursor });
    items.push(...((reply[key] ?? []) as Item[]));
    cursor = nextCursorOf(reply);
    if (!cursor) return items;
  }
  throw new TollgateError(
    'app_error',
    `Slack's ${method} has more than ${MAX_PAGES} pages, which is too many to read. Give an id instead of a name or a search.`,
  );
}

export function nextCursorOf({ response_metadata }: ToolData): string | undefined {
  return (isJsonObject(response_metadata) && String(response_metadata.next_cursor ?? '')) || undefined;
}
