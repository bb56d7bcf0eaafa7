import type { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { checkKeepingDigits } from '../../base/number-checks.ts';
import { AppRefusal, type AppReply } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { isObject } from '../builder/views.ts';

/** The result of a call that answers with one object. */
export function objectFrom({ body }: AppReply): ToolData {
  if (!isObject(body)) throw unexpectedReply();
  return body;
}

/** The result of a call that answers with a list, which goes under `key`. */
export function listFrom(reply: AppReply, key: string): ToolData {
  // How GitHub lists the contributors of a repository that has no commits.
  if (reply.status === 204) return { [key]: [] };
  if (!Array.isArray(reply.body)) throw unexpectedReply();
  return { ...nextPageOf(reply), [key]: reply.body };
}

/** Goes first in a result, so that it survives when a long one is cut short. */
export function nextPageOf({ headers }: AppReply): { next_page?: number } {
  const link = /<([^>]+)>;\s*rel="next"/.exec(String(headers.link))?.[1];
  const page = Number(URL.parse(link ?? '')?.searchParams.get('page'));
  return page > 0 ? { next_page: page } : {};
}

/** The parts of a reply that a later step depends on. */
export function parsed<Schema extends z.ZodType>(schema: Schema, { body }: AppReply): z.output<Schema> {
  const result = checkKeepingDigits(schema, body);
  if (!result.success) throw unexpectedReply();
  return result.data;
}

/** Undefined if GitHub says that there is no such thing. */
export async function ifFound<Value>(request: Promise<Value>): Promise<Value | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof AppRefusal && error.reply.status === 404) return undefined;
    throw error;
  }
}

function unexpectedReply(): TollgateError {
  return new TollgateError(
    'app_error',
    "The reply does not have the form of GitHub's API. If tollgate.toml sets toolkits.github.base_url, check it.",
  );
}
