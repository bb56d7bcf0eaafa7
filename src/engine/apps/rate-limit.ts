import { MINUTE, SECOND } from '../../base/clock.ts';
import type { AppReply } from '../toolkit/app.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** Most limits are by the minute, and GitHub asks for this wait when it names none. */
export const DEFAULT_WAIT_MS = MINUTE;
/** Apps write a reset as seconds to go, as Unix seconds or as Unix milliseconds. Its size tells which. */
const LEAST_UNIX_SECONDS = 1e9;
const LEAST_UNIX_MS = 1e12;

/** Undefined unless the reply is a rate limit. `waitMs` is undefined if the app does not say how long it lasts. */
export function rateLimitIn(toolkit: Toolkit, reply: AppReply): { waitMs: number | undefined } | undefined {
  const { status, body } = reply;
  if (status !== 429 && status !== 403) return undefined;
  const waitMs = statedWaitMs(reply);
  if (status === 429) return { waitMs: waitMs ?? toolkit.waitIn?.(body) };
  const isLimit = waitMs !== undefined || /\brate limit/i.test(String(Object(body).message));
  return isLimit ? { waitMs: waitMs ?? DEFAULT_WAIT_MS } : undefined;
}

export function tryAgainIn(waitMs: number): string {
  const seconds = Math.ceil(waitMs / SECOND);
  return `Try again in ${seconds} ${seconds === 1 ? 'second' : 'seconds'}.`;
}

function statedWaitMs({ status, headers }: AppReply): number | undefined {
  // By the app's own clock, since this machine's may differ.
  const now = Date.parse(String(headers.date)) || Date.now();
  const untilThen = (header: unknown): number => Math.max(0, waitMsIn(String(header), now));
  const retryAfter = untilThen(headers['retry-after']);
  if (!Number.isNaN(retryAfter)) return retryAfter;

  // An app may have several budgets, as in x-ratelimit-requests-reset, and names their resets in every reply.
  const budgets = Object.keys(headers).flatMap((name) => {
    const waitMs = /^(x-)?rate-?limit-(.+-)?reset$/.test(name) ? untilThen(headers[name]) : Number.NaN;
    const left = Number(headers[name.replace(/reset$/, 'remaining')] ?? (status === 429 ? 0 : 1));
    return Number.isNaN(waitMs) ? [] : { waitMs, left };
  });
  const spent = budgets.filter(({ left }) => left < 1).map(({ waitMs }) => waitMs);
  return spent.length > 0 ? Math.max(...spent) : undefined;
}

/** NaN if the text is neither a number nor a date. */
function waitMsIn(text: string, now: number): number {
  if (!/^\d+(\.\d+)?$/.test(text)) return Date.parse(text) - now;
  const value = Number(text);
  if (value >= LEAST_UNIX_MS) return value - now;
  return value * SECOND - (value >= LEAST_UNIX_SECONDS ? now : 0);
}
