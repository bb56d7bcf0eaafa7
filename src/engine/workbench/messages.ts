import { z } from 'zod';
import { parseJson } from '../../base/documents.ts';
import type { Limits } from '../../base/limits.ts';

const NEWLINE = 0x0a;
/** Room for a piece of output, however low the limit on a request. */
const SPARE_BYTES = 2 ** 20;

export const STREAMS = ['results', 'stdout', 'stderr'] as const;

const cell = z.string();

/** What a kernel says. A cell can forge any of it, so none of it is taken for more than the cell's own word. */
const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('output'), cell, stream: z.enum(STREAMS), text: z.string() }),
  z.object({ type: z.literal('call'), cell, id: z.int(), helper: z.string(), arguments: z.string() }),
  z.object({ type: z.literal('done'), cell, error: z.string().max(4000), left_threads: z.boolean() }),
]);

export type Message = z.output<typeof messageSchema>;
export type HelperCall = Extract<Message, { type: 'call' }>;

/** Ends at the first line that is too long or is no message, as it does when the output ends or fails. */
export async function* messagesIn(
  output: AsyncIterable<Buffer>,
  limits: Limits,
): AsyncGenerator<Message, undefined> {
  // A call's arguments are JSON inside a string, which can double their length.
  const maxBytes = 2 * limits.request_bytes + SPARE_BYTES;
  let pieces: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of output) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        yield messageSchema.parse(parseJson(Buffer.concat([...pieces, chunk.subarray(start, end)]), limits));
        [pieces, size, start] = [[], 0, end + 1];
      }
      pieces.push(chunk.subarray(start));
      size += chunk.length - start;
      if (size > maxBytes) return;
    }
  } catch {
    return;
  }
}
