import type { HttpBindings } from '@hono/node-server';
import { SECOND } from '../base/clock.ts';
import { TollgateError } from '../base/errors.ts';
import type { Limits } from '../base/limits.ts';

/** An upload that keeps to this speed is never late, however large it is. */
const SLOWEST_BYTES_PER_SECOND = 4096;
/** A body up to this size is read in one piece, which is cheaper than a stream. */
const SMALL_BYTES = 64 * 1024;

/** The key behind a request. */
export interface Sender {
  revoked: AbortSignal;
  /** Throws unless the key is valid now. */
  confirm(): Promise<void>;
}

/**
 * Makes reading `request`'s body fail if it comes too slowly, or if its sender's key ends before all of it has come.
 * Only time spent waiting for the client counts, so a reader that is slow itself does no harm.
 */
export function guardBody(
  request: Request,
  { incoming, outgoing }: HttpBindings,
  limits: Limits,
  sender: Sender | undefined,
): void {
  const maxWaitMs = limits.request_wait_seconds * SECOND;
  let leftMs = maxWaitMs;

  async function inTime<Value>(reading: Promise<Value>): Promise<Value> {
    const failed = Promise.withResolvers<never>();
    function fail(error: unknown): void {
      // The rest of the body will not be read, so the connection cannot carry another request.
      outgoing.shouldKeepAlive = false;
      failed.reject(error);
    }
    const onRevoked = (): void => fail(sender?.revoked.reason);
    const timer = setTimeout(() => fail(tooSlow(limits)), Math.max(0, leftMs));
    if (sender?.revoked.aborted) onRevoked();
    sender?.revoked.addEventListener('abort', onRevoked);
    const startedAt = performance.now();
    try {
      return await Promise.race([failed.promise, reading]);
    } finally {
      leftMs -= performance.now() - startedAt;
      clearTimeout(timer);
      sender?.revoked.removeEventListener('abort', onRevoked);
    }
  }

  const original: Request = Object.getPrototypeOf(request);
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  let stream: ReadableStream<Uint8Array> | undefined;
  async function pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    reader ??= Reflect.get(original, 'body', request)?.getReader();
    const chunk = reader && (await inTime(reader.read())).value;
    if (!chunk) return Promise.resolve(sender?.confirm()).then(() => controller.close());
    leftMs = Math.min(maxWaitMs, leftMs + (chunk.length / SLOWEST_BYTES_PER_SECOND) * SECOND);
    controller.enqueue(chunk);
  }

  // A body that was all here when the key was checked needs no second check.
  const cameWithHeaders = incoming.complete;
  async function arrayBuffer(): Promise<ArrayBuffer> {
    if (cameWithHeaders) return original.arrayBuffer.call(request);
    const isSmall = Number(incoming.headers['content-length']) <= SMALL_BYTES;
    if (!isSmall) return new Response(request.body).arrayBuffer();
    const bytes = await inTime(original.arrayBuffer.call(request));
    await sender?.confirm();
    return bytes;
  }

  Object.defineProperties(request, {
    body: { get: () => (stream ??= new ReadableStream({ pull }, { highWaterMark: 0 })) },
    arrayBuffer: { value: arrayBuffer },
    text: { value: async () => Buffer.from(await arrayBuffer()).toString() },
  });
}

function tooSlow({ request_wait_seconds }: Limits): TollgateError {
  return new TollgateError(
    'request_timeout',
    `The request's body stopped for ${request_wait_seconds} s, or came at under ${SLOWEST_BYTES_PER_SECOND} bytes a second. Send it again, or have the operator raise limits.request_wait_seconds.`,
  );
}
