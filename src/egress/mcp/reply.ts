import type { ServerResponse } from 'node:http';
import { SECOND } from '../../base/clock.ts';
import { dataOf, eventsOf, isEventStream, isField, withoutByteOrderMark } from '../../base/event-stream.ts';
import { gather, PIECE_SIZE, slicesOfBytes } from '../../base/large-json/pieces.ts';
import { jsonInReply } from '../../base/large-json/reply.ts';
import { writeInPieces } from '../../base/large-json/write.ts';
import { type Limits, tooLarge } from '../../base/limits.ts';
import { ReplyClaim } from '../../base/reply-memory.ts';
import type { Outgoing, ReplyFilter } from '../forward.ts';
import type { Forwarding } from './inspector.ts';

/** Clients give up on a silent stream, and a stream is silent during a long call. */
const KEEP_ALIVE_MS = 10 * SECOND;
const NEWLINE = Buffer.from('\n');

type MapMessage = NonNullable<Forwarding['mapMessage']>;

/** Shows an MCP server's reply to its inspector, and keeps an event stream alive. */
export function mcpFilter(
  { onStatus, mapMessage }: Forwarding,
  response: ServerResponse,
  limits: Limits,
  { memory, upstream }: Outgoing,
): ReplyFilter {
  const claim = new ReplyClaim(limits, memory.owner);
  let isPassingEvent = false;

  function take(bytes: number): Promise<void> | undefined {
    claim.onOverdue = () => response.destroy();
    return claim.take(bytes, upstream.origin);
  }

  async function* filterEvents(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    // The keep-alive comment must not land inside an event.
    const keepAlive = setInterval(() => isPassingEvent || response.write(': keep-alive\n\n'), KEEP_ALIVE_MS);
    try {
      for await (const lines of eventsOf(body, limits, take)) {
        const mapped = mapMessage && (await claim.around(() => mapJson(dataOf(lines), mapMessage, limits)));
        const kept = mapped ? lines.filter((line) => !isField(line, 'data')) : lines;
        isPassingEvent = true;
        yield* inFewWrites([
          ...kept.flatMap((line) => [line, NEWLINE]),
          ...(mapped ? [Buffer.from('data: '), mapped, NEWLINE] : []),
          NEWLINE,
        ]);
        isPassingEvent = false;
        claim.release();
      }
    } finally {
      clearInterval(keepAlive);
    }
  }

  async function* counted(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of body) {
      if (claim.bytes + chunk.length > limits.app_reply_bytes)
        throw tooLarge('The reply', limits, 'app_reply_bytes');
      await take(chunk.length);
      yield chunk;
    }
  }

  return async function* (body, status, contentType) {
    await onStatus?.(status);
    try {
      if (isEventStream(contentType)) yield* filterEvents(body);
      else if (mapMessage && /json/i.test(contentType)) {
        const bytes = await gather(counted(body));
        const mapped = await claim.around(() => mapJson(withoutByteOrderMark(bytes), mapMessage, limits));
        yield* slicesOfBytes(mapped ?? bytes);
      } else yield* body;
    } finally {
      claim.end();
    }
  };
}

/** Undefined if the text stays as it is. */
async function mapJson(bytes: Buffer, mapMessage: MapMessage, limits: Limits): Promise<Buffer | undefined> {
  const json = await jsonInReply(bytes, limits);
  if (json === undefined) return undefined;
  const messages = [json].flat();
  const mapped: unknown[] = [];
  for (const message of messages) mapped.push(await mapMessage(message));
  if (mapped.every((message, index) => message === messages[index])) return undefined;
  return gather(writeInPieces(Array.isArray(json) ? mapped : mapped[0]));
}

/** A small event goes in one write, and a large one in slices, without a copy. */
async function* inFewWrites(parts: Buffer[]): AsyncGenerator<Buffer> {
  const isSmall = parts.every(({ length }) => length <= PIECE_SIZE);
  for (const part of isSmall ? [Buffer.concat(parts)] : parts) yield* slicesOfBytes(part);
}
