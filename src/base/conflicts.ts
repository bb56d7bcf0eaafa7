import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { TollgateError } from './errors.ts';
import { isJsonObject } from './json.ts';

const MAX_LINES = 60;
const MAX_LINE_LENGTH = 1000;

export const baseVersion = z.coerce
  .number<number>()
  .int()
  .min(0)
  .optional()
  .describe(
    'The version that this was made from, or 0 for none. Changing any other is a 409 with the difference',
  );

/** What it takes to get from `before` to `after`, as lines such as `- network.allow = "a.example"`. */
export function differenceOf(before: unknown, after: unknown, path = ''): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  const line = (sign: string, value: unknown): string => `${sign} ${path} = ${JSON.stringify(value)}`;
  const [old, next] = [before ?? emptyLike(after), after ?? emptyLike(before)];
  let lines: string[] = [];
  if (Array.isArray(old) && Array.isArray(next)) {
    const item = (sign: string) => (json: string) => `${sign} ${path}: ${json}`;
    lines = [...onlyIn(old, next).map(item('-')), ...onlyIn(next, old).map(item('+'))];
  } else if (isJsonObject(old) && isJsonObject(next)) {
    const keys = [...new Set([...Object.keys(old), ...Object.keys(next)])];
    lines = keys.flatMap((key) => differenceOf(old[key], next[key], path ? `${path}.${key}` : key));
    if (before && after) return lines;
  } else if (typeof old === 'string' && typeof next === 'string' && `${old}${next}`.includes('\n')) {
    return differenceOf(old.split('\n'), next.split('\n'), path);
  }
  // Some changes, such as a new order or a new empty list, give no lines above. Then the whole value is shown.
  if (lines.length > 0) return lines;
  return [
    ...(before === undefined ? [] : [line('-', before)]),
    ...(after === undefined ? [] : [line('+', after)]),
  ];
}

/** Throws unless the save was based on `saved`, changes nothing, or names no base version. */
export function requireBase(
  what: string,
  saved: { version: number },
  base: number | undefined,
  difference: string[],
): void {
  if (base === undefined || base === saved.version || difference.length === 0) return;
  throw versionConflict(what, saved.version, difference);
}

/** Refuses a save over a version that the saver has not seen. `what` is such as `The trigger "digest"`. */
export function versionConflict(what: string, currentVersion: number, difference: string[]): TollgateError {
  const summary = `${what} has a saved version that yours was not made from, so nothing was saved. Saving yours over it would change:`;
  return new TollgateError('version_conflict', [summary, ...abridged(difference)].join('\n'), {
    currentVersion,
  });
}

/** The start of a difference that may be long. */
export function abridged(difference: string[]): string[] {
  const shown = difference
    .slice(0, MAX_LINES)
    .map((line) =>
      line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : line,
    );
  if (difference.length > MAX_LINES) shown.push(`and ${difference.length - MAX_LINES} more`);
  return shown;
}

function onlyIn(list: unknown[], other: unknown[]): string[] {
  const known = new Set(other.map((item) => JSON.stringify(item)));
  return list.map((item) => JSON.stringify(item)).filter((json) => !known.has(json));
}

function emptyLike(value: unknown): unknown {
  if (Array.isArray(value)) return [];
  return isJsonObject(value) ? {} : undefined;
}
