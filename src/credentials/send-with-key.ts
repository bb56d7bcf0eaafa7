import { type Dispatcher, request } from 'undici';
import { isContainer, jsonIn } from '../base/json.ts';
import { type Limits, readBounded } from '../base/limits.ts';
import { unreachable } from '../base/outbound/outbound.ts';
import { reveal, revealInJson } from './reveal.ts';
import { Scrubber } from './scrubber/scrubber.ts';
import { MASK, mapTexts, Secret } from './secret.ts';

interface KeyedRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  url: URL;
  key: Secret | undefined;
  /** The header that takes the bare key. If omitted, the key goes as a Bearer token. */
  keyHeader?: string;
  /** Sent as JSON, with the values of any secrets in it. */
  body: object | undefined;
  dispatcher: Dispatcher;
  signal: AbortSignal | undefined;
  /** The service's name in errors. The URL's host if omitted. */
  who?: string;
  reply: {
    /** The reply's name in errors. */
    what: string;
    limits: Limits;
    limit: 'app_reply_bytes' | 'request_bytes';
    /** For a reply of measurements, whose last digits are not worth the time that keeping them takes. */
    roundsNumbers?: boolean;
  };
}

/**
 * Calls a JSON API that the operator or an admin chose, and follows no redirect. The secrets that were sent are scrubbed from
 * every text in the reply. `json` is undefined if the reply is not JSON.
 */
export async function sendWithKey(call: KeyedRequest): Promise<{ status: number; json: unknown }> {
  const { method, url, key, keyHeader, body, dispatcher, signal, who = url.host, reply: reading } = call;
  try {
    const reply = await request(url, {
      method,
      dispatcher,
      signal,
      headers: {
        // GitHub refuses a request that has none.
        'user-agent': 'Tollgate',
        ...(body && { 'content-type': 'application/json' }),
        ...(key && (keyHeader ? { [keyHeader]: reveal(key) } : { authorization: `Bearer ${reveal(key)}` })),
      },
      body: body ? revealInJson(body) : null,
    });
    const text = String(await readBounded(reply.body, reading.what, reading.limits, reading.limit));
    // Scrubbing a common value, such as "eu" or "1", would wreck the ids in a successful reply.
    const inBody = secretsIn(body).filter(({ isCommon }) => reply.statusCode >= 300 || !isCommon);
    const scrubber = new Scrubber(
      [...secretsIn(key), ...inBody].map((secret) => ({ secret, standIn: MASK })),
    );
    const json = reading.roundsNumbers ? roundedJsonIn(text) : jsonIn(text);
    return { status: reply.statusCode, json: mapTexts(json, (each) => scrubber.text(each)) };
  } catch (error) {
    throw unreachable(who, error);
  }
}

function secretsIn(value: unknown): Secret[] {
  if (value instanceof Secret) return [value];
  return isContainer(value) ? Object.values(value).flatMap(secretsIn) : [];
}

function roundedJsonIn(text: string): unknown {
  try {
    // biome-ignore lint/plugin: the caller asked for rounding.
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
