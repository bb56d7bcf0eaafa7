import type { Dispatcher } from 'undici';
import { TollgateError } from '../base/errors.ts';
import { gather, slicesOfBytes } from '../base/large-json/pieces.ts';
import { letOthersRun } from '../base/large-json/turns.ts';
import { formatBytes, type Limits, tooLarge } from '../base/limits.ts';
import { decoded, encodingsIn } from '../base/outbound/encodings.ts';
import { type ReplyClaim, SMALL_BYTES } from '../base/reply-memory.ts';

interface Reading {
  limits: Limits;
  claim: ReplyClaim;
  /** Who answered, as an error names it. */
  appName: string;
  /** Called for each wait for memory, so that the wait does not count against the app's time limit. */
  whileWaiting(turn: Promise<void>): Promise<void>;
}

/** A reply's head and its body, decompressed. The app is read only as fast as there is memory for what it sends. */
export async function readReply(
  { headers, body }: Pick<Dispatcher.ResponseData, 'headers' | 'body'>,
  { limits, claim, appName, whileWaiting }: Reading,
): Promise<{ headers: typeof headers; bytes: Buffer }> {
  const what = `${appName}'s reply`;
  const encodings = encodingsIn(headers).filter((name) => /^(x-gzip|gzip|deflate|br)$/.test(name));
  const { 'content-encoding': _encoding, 'content-length': length, ...plainHeaders } = headers;
  const stated = Number(length) || 0;
  let taken = 0;

  async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let arrived = 0;
    for await (const chunk of chunks) {
      arrived += chunk.length;
      if (Math.max(stated, arrived) > limits.app_reply_bytes) throw tooLarge(what, limits, 'app_reply_bytes');
      // A stated length is claimed all at once, so that a large reply waits before it has used any of the pool.
      const more = Math.max(stated, arrived, taken) - taken;
      taken += more;
      const turn = more > 0 && claim.take(more, appName);
      if (turn) await whileWaiting(turn);
      if (arrived > SMALL_BYTES && claim.bytes > claim.maxBytes) throw tooMuchForOneCall(claim);
      // Without this pause, a socket would hand over megabytes at a time.
      if (arrived > SMALL_BYTES) await letOthersRun();
      yield chunk;
    }
  }
  const sent = await gather(counted(body));
  if (encodings.length === 0) return { headers, bytes: sent };
  return { headers: plainHeaders, bytes: await gather(counted(decoded(slicesOfBytes(sent), encodings))) };
}

function tooMuchForOneCall({ maxBytes }: ReplyClaim): TollgateError {
  return new TollgateError(
    'request_too_large',
    `The replies to this call are together over ${formatBytes(maxBytes)}, twice limits.app_reply_bytes. Ask for less.`,
  );
}
