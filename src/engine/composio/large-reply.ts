import { ReadableStream } from 'node:stream/web';
import { writeInPieces } from '../../base/large-json/write.ts';
import type { ReplyClaim } from '../../base/reply-memory.ts';

/** JSON that is written as the client reads it. `sent` settles once all has been read, or the client is gone. */
export function streamedJson(
  value: unknown,
  left: AbortSignal,
  claim: ReplyClaim,
): { response: Response; sent: Promise<void> } {
  const sent = Promise.withResolvers<void>();
  const pieces = writeInPieces(value);
  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      const giveUp = (): void => {
        stream.error(new Error('The client did not read its reply.'));
        void pieces.return(undefined);
        sent.resolve();
      };
      claim.onOverdue = giveUp;
      if (left.aborted) sent.resolve();
      else left.addEventListener('abort', () => sent.resolve());
    },
    async pull(stream) {
      const { done, value: piece } = await pieces.next();
      if (!done) return stream.enqueue(Buffer.from(piece));
      sent.resolve();
      stream.close();
    },
    cancel: () => sent.resolve(),
  });
  return {
    response: new Response(body, { headers: { 'content-type': 'application/json' } }),
    sent: sent.promise,
  };
}
