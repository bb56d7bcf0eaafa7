import { SECOND } from '../../base/clock.ts';
import type { BearerMethod, OAuthMethod } from '../../engine/toolkit/auth.ts';
import { isObject } from '../builder/views.ts';

const RATE_LIMITS = ['rateLimitExceeded', 'userRateLimitExceeded', 'RATE_LIMIT_EXCEEDED'];
const SCOPE_REFUSALS = ['insufficientPermissions', 'ACCESS_TOKEN_SCOPE_INSUFFICIENT'];

/** The full name of a scope such as `gmail.readonly`. */
export function googleScope(name: string): string {
  return `https://www.googleapis.com/auth/${name}`;
}

/** The two ways to connect to any of Google's APIs. `scopes` are full names. */
export function googleAuth(scopes: string[]): [OAuthMethod, BearerMethod] {
  return [
    {
      scheme: 'OAUTH2',
      authorizeUrl: 'https://accounts.google.com/o/oauth2/v2/auth',
      tokenUrl: 'https://oauth2.googleapis.com/token',
      // Without both, Google gives a refresh token only the first time that a person agrees.
      authorizeParams: { access_type: 'offline', prompt: 'consent' },
      scopes,
      revocation: { url: 'https://oauth2.googleapis.com/revoke', style: 'rfc7009' },
    },
    {
      scheme: 'BEARER_TOKEN',
      directions:
        'Get an access token at https://developers.google.com/oauthplayground' +
        `${scopes.length > 0 ? ` with these scopes: ${scopes.join(' ')}` : ''} ` +
        '(it lasts an hour; for a lasting connection, the operator registers an OAuth app).',
    },
  ];
}

export function describeGoogleError(body: unknown): string | undefined {
  if (!isObject(body)) return undefined;
  const said = isObject(body.error) ? body.error.message : (body.error_description ?? body.error);
  if (typeof said !== 'string') return undefined;
  return lacksScope(body) ? `${said} Connect the account again with the scopes that this tool lists.` : said;
}

/** The token is good, but was not given a scope that the request needs. */
export function lacksScope(body: unknown): boolean {
  return reasonsIn(body).some((reason) => SCOPE_REFUSALS.includes(reason));
}

/** For a toolkit's `failureIn`. Google reports many rate limits as 403, which would never be tried again. */
export function googleRateLimitIn(body: unknown): 429 | undefined {
  return reasonsIn(body).some((reason) => RATE_LIMITS.includes(reason)) ? 429 : undefined;
}

/** For a toolkit's `waitIn`. Google gives a delay among the details, or Gmail a time in the message. */
export function googleWaitIn(body: unknown): number | undefined {
  if (!isObject(body) || !isObject(body.error)) return undefined;
  const { details, message } = body.error;
  const delay = [details]
    .flat()
    .filter(isObject)
    .find(({ retryDelay }) => retryDelay)?.retryDelay;
  const until = /Retry after (\S+Z)/.exec(String(message))?.[1] ?? '';
  const waitMs = delay ? Number.parseFloat(String(delay)) * SECOND : Date.parse(until) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}

function reasonsIn(body: unknown): string[] {
  if (!isObject(body) || !isObject(body.error)) return [];
  return [body.error.errors, body.error.details]
    .flat()
    .filter(isObject)
    .map(({ reason }) => String(reason));
}
