// A GraphQL server answers 200 to most failures, and each has its own words for them.
import { isJsonObject, type JsonObject } from '../../base/json.ts';
import { asList, asObject, asText } from '../openapi/json.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

const MAX_DESCRIBED = 10;
const REJECTED_CODE =
  /^(401|(auth.?)?(un|not.?)authenticated|unauthori[sz]ed(exception)?|authentication.?(error|failed|required)|invalid.?(jwt|token|api.?key)|(jwt|token).?expired)$/i;
const REJECTED_WORDS =
  /^unauthori[sz]ed\W*$|\b(un|not )authenticated\b|authentication (is )?(required|failed)|(must|need to) be (logged|signed) in|bad credentials|(invalid|expired|missing) (access |auth |bearer )?(token|api key|jwt)\W*$/i;
const LIMITED_CODE = /^(429|rate.?limit(ed|.?exceeded)|throttled|too.?many.?requests)$/i;

/** What a toolkit needs for its rejected credentials to be renewed, and its rate limits waited for. */
export const FAILURES = { failureIn, describeError } satisfies Partial<Toolkit>;

export function errorsIn(body: unknown): JsonObject[] {
  return [asObject(body).errors ?? []]
    .flat()
    .map((error) => (isJsonObject(error) ? error : { message: error }));
}

export function describeError(body: unknown): string {
  const said = errorsIn(body).map(({ message, path, extensions }) => {
    const cause = asText(asObject(extensions).userPresentableMessage);
    const place = asList(path).length > 1 ? ` (at ${asList(path).join('.')})` : '';
    return `${asText(message)}${cause && cause !== message ? ` (${cause})` : ''}${place}`;
  });
  return [...new Set(said)].filter(Boolean).slice(0, MAX_DESCRIBED).join('; ');
}

/** It names no other status, since that would hide the reply's own. */
function failureIn(body: unknown): number | undefined {
  const errors = errorsIn(body);
  // After a 401 the request may be sent again, which is safe only if none of it has run.
  const hasRun =
    Object.values(asObject(asObject(body).data)).some((value) => value !== null) ||
    errors.some(({ path }) => asList(path).length > 1);
  if (hasRun) return undefined;
  const codes = errors.flatMap((error) =>
    [error, asObject(error.extensions)].flatMap(({ code, type, errorType, status }) => [
      code,
      type,
      errorType,
      status,
    ]),
  );
  const hasCode = (pattern: RegExp): boolean =>
    codes.some((code) => pattern.test(typeof code === 'number' ? String(code) : asText(code)));
  if (hasCode(REJECTED_CODE) || errors.some(({ message }) => REJECTED_WORDS.test(asText(message))))
    return 401;
  return hasCode(LIMITED_CODE) ? 429 : undefined;
}
