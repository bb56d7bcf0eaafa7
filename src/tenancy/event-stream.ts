import type { Services } from '../base/services.ts';
import { watchKey } from './key-watch.ts';
import type { Caller } from './keys.ts';

export const EVENT_STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store',
  'x-accel-buffering': 'no',
};

/** Sends server-sent events until they end, the client hangs up or its key is revoked. `over` aborts at the last two. */
export function eventStream(
  services: Services,
  { caller, request }: { caller: Caller; request: Request },
  events: (over: AbortSignal) => AsyncIterable<string>,
): Response {
  async function* whileAllowed(): AsyncGenerator<Uint8Array> {
    using key = watchKey(services, caller);
    for await (const text of events(AbortSignal.any([request.signal, key.revoked]))) {
      if (key.revoked.aborted) return;
      yield Buffer.from(text);
    }
  }
  return new Response(ReadableStream.from(whileAllowed()), { headers: EVENT_STREAM_HEADERS });
}
