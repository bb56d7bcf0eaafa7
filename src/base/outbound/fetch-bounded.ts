import { type Dispatcher, fetch, type RequestInit } from 'undici';
import { MINUTE } from '../clock.ts';
import { type ByteLimit, readBounded } from '../limits.ts';
import type { Parts } from '../parts.ts';
import { VERSION } from '../version.ts';
import { unreachable } from './outbound.ts';

export type FetchParts = Parts<'limits' | 'outbound'>;

const TIMEOUT_MS = MINUTE;

export interface Fetched {
  status: number;
  headers: [string, string][];
  /** Where it came from, after redirects. */
  url: string;
  bytes: Buffer;
}

interface Bound {
  what: string;
  limit: ByteLimit;
  /** For several fetches that have one limit together: the bytes that they have read so far. */
  shared?: { total: number };
}

/** Fetches with no credential. Each redirect's address is checked, and the limit counts decompressed bytes. */
export async function fetchBounded(
  { outbound, limits }: FetchParts,
  url: URL,
  bound: Bound,
  init: Pick<RequestInit, 'method' | 'body' | 'redirect'> & {
    headers?: Record<string, string>;
    dispatcher?: Dispatcher | undefined;
  } = {},
): Promise<Fetched> {
  try {
    const reply = await fetch(url, {
      ...init,
      headers: { 'user-agent': `tollgate/${VERSION}`, ...init.headers },
      dispatcher: init.dispatcher ?? outbound.named,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const bytes = await readBounded(reply.body ?? [], bound.what, limits, bound.limit, bound.shared);
    return { status: reply.status, headers: [...reply.headers], url: reply.url, bytes };
  } catch (error) {
    // fetch wraps every failure in a TypeError.
    throw unreachable(url.host, error instanceof TypeError ? error.cause : error);
  }
}

/** An address as it may be kept and shown. A query can hold a key. */
export function withoutQuery(address: string): string {
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}${host && '//'}${host}${pathname}`;
}
