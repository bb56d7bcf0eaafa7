import { TollgateError } from '../../base/errors.ts';
import { isNumber } from '../../base/json.ts';
import type { App, AppReply, AppRequest } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { isObject } from './views.ts';

/** A result is always an object: a list goes under the name `list`, and an empty reply says that it worked. */
export function dataFrom({ body }: AppReply, list = 'items'): ToolData {
  if (Array.isArray(body)) return { [list]: body };
  if (body === null) return { success: true };
  if (isObject(body)) return body;
  throw notTheApi();
}

/** What lies under these keys of a reply, or undefined. */
export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

/** A parameter of the address that an app gives for the next page. Null on the last page. */
export function parameterOf(nextUrl: unknown, name: string): string | null {
  if (typeof nextUrl !== 'string') return null;
  return new URLSearchParams(/\?([^#]*)/.exec(nextUrl)?.[1]).get(name);
}

/** The same, for a page number or an offset. */
export function numberOf(nextUrl: unknown, name: string): number | null {
  const value = parameterOf(nextUrl, name);
  return value === null ? null : Number(value);
}

/** A toolkit's `identify`, from a request and the keys under which its reply has the account's name. */
export function identifyBy(request: AppRequest, ...keys: string[]): (app: App) => Promise<{ name: string }> {
  return async (app) => {
    const name = at((await app(request)).body, ...keys);
    if (typeof name !== 'string' && !isNumber(name)) throw notTheApi();
    return { name: String(name) };
  };
}

export function notTheApi(): TollgateError {
  return new TollgateError(
    'app_error',
    "The reply is not what the app's API sends. Check the account's subdomain, or the toolkit's base_url.",
  );
}
