import type { Dispatcher } from 'undici';
import { dataOf, eventsOf, valuesOf } from '../base/event-stream.ts';
import { parseBody } from '../base/large-json/reply.ts';
import { letOthersRun } from '../base/large-json/turns.ts';
import { type Limits, tooLarge } from '../base/limits.ts';
import { decoded, encodingsIn } from '../base/outbound/encodings.ts';
import { ReplyClaim } from '../base/reply-memory.ts';
import type { AppEvent } from './app-messages.ts';
import { scrubInPieces } from './scrubber/in-pieces.ts';
import type { Scrubber } from './scrubber/scrubber.ts';

/** A flood of small events lets other work run this often. */
const EVENTS_PER_TURN = 16;

/**
 * A reply's events as they arrive, each scrubbed. A stream may outlive the call that opened it, so it has a claim on
 * memory of its own, which holds one event at a time.
 */
export async function* readEvents(
  { headers, body }: Pick<Dispatcher.ResponseData, 'headers' | 'body'>,
  scrubber: Scrubber,
  { limits, claim: opener, site }: { limits: Limits; claim: ReplyClaim; site: { name: string } },
): AsyncGenerator<AppEvent> {
  const claim = new ReplyClaim(limits, opener.owner);
  claim.isUrgent = opener.isUrgent;
  let [bytesSinceAnswer, count] = [0, 0];

  async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      bytesSinceAnswer += chunk.length;
      if (bytesSinceAnswer > limits.app_reply_bytes)
        throw tooLarge(`${site.name}'s reply`, limits, 'app_reply_bytes');
      // Without this pause, a socket would hand over megabytes at a time.
      if (bytesSinceAnswer > chunk.length) await letOthersRun();
      yield chunk;
    }
  }
  function take(bytes: number): Promise<void> | undefined {
    claim.onOverdue = () => body.destroy();
    return claim.take(bytes, site.name);
  }
  function markAsAnswer(holder: ReplyClaim | undefined): void {
    bytesSinceAnswer = 0;
    holder?.takeOver(claim);
  }

  try {
    for await (const lines of eventsOf(counted(decoded(body, encodingsIn(headers))), limits, take)) {
      const [type, id, retry] = ['event', 'id', 'retry'].map((name) =>
        valuesOf(lines, name).at(-1)?.toString(),
      );
      const data = await claim.around(() => parseBody(dataOf(lines), limits));
      yield { ...(await scrubInPieces(scrubber, { type, id, retry, data })), markAsAnswer };
      claim.release();
      if (++count % EVENTS_PER_TURN === 0) await letOthersRun();
    }
  } finally {
    claim.end();
  }
}
