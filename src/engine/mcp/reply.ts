import { ReadableStream } from 'node:stream/web';

/** Well inside the time after which a stream needs its first sign of life. */
const GATHER_MS = 250;

/** Sends an event stream that ends quickly as one piece, which takes one write and not three. A slow one stays a stream. */
export async function gathered(response: Response): Promise<Response> {
  if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream'))
    return response;
  const reader = response.body.getReader();
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), GATHER_MS);
  const chunks: Uint8Array[] = [];
  let reading = reader.read();
  for (
    let read = await Promise.race([reading, late.promise]);
    read;
    read = await Promise.race([reading, late.promise])
  ) {
    if (read.done) {
      clearTimeout(timer);
      const body = Buffer.concat(chunks);
      const whole = new Response(body, response);
      whole.headers.set('content-length', String(body.length));
      return whole;
    }
    chunks.push(read.value);
    reading = reader.read();
  }
  const rest = new ReadableStream<Uint8Array>({
    start: (stream) => chunks.forEach((chunk) => void stream.enqueue(chunk)),
    async pull(stream) {
      const read = await reading;
      if (read.done) return stream.close();
      stream.enqueue(read.value);
      reading = reader.read();
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(rest, response);
}
