import type { z } from 'zod';
import { text } from '../builder/fields.ts';

/** People write a subreddit with its "r/". */
export function subreddit(): z.ZodType<string, string> {
  return text("The subreddit's name, such as rust.").transform((name) => name.replace(/^\/?r\//, ''));
}

/** Without this, Reddit escapes every <, > and & of a reply as if for HTML. */
export function unescaped<Query extends object>(query: Query): Query & { raw_json: 1 } {
  return { ...query, raw_json: 1 };
}
