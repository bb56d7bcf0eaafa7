import { z } from 'zod';
import { SECOND } from '../base/clock.ts';
import { validate } from '../base/validation.ts';

export const EVENT_STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store',
  'x-accel-buffering': 'no',
};

/** Proxies and clients give up on a stream that stays silent. */
export const KEEP_ALIVE_MS = 10 * SECOND;

export const streamPosition = z.coerce.number().int().min(0);
const resumption = z.object({ 'Last-Event-ID': streamPosition.optional() });

/** Where a client that reconnects asks a stream to resume. */
export function lastEventId({ headers }: Request): number | undefined {
  return validate(resumption, { 'Last-Event-ID': headers.get('last-event-id') || undefined })[
    'Last-Event-ID'
  ];
}

/** Sends server-sent events. They should end when the request's signal aborts. */
export function eventStream(events: AsyncIterable<string>): Response {
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for await (const text of events) yield Buffer.from(text);
  }
  return new Response(ReadableStream.from(bytes()), { headers: EVENT_STREAM_HEADERS });
}
