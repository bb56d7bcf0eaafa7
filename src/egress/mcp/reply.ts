import type { ServerResponse } from 'node:http';
import { SECOND } from '../../base/clock.ts';
import { GrowingBuffer, gather, PIECE_SIZE, slicesOfBytes } from '../../base/large-json/pieces.ts';
import { jsonInReply } from '../../base/large-json/reply.ts';
import { writeInPieces } from '../../base/large-json/write.ts';
import { type Limits, tooLarge } from '../../base/limits.ts';
import { ReplyClaim } from '../../base/reply-memory.ts';
import type { Outgoing, ReplyFilter } from '../forward.ts';
import type { Forwarding } from './inspector.ts';

/** Clients give up on a silent stream, and a stream is silent during a long call. */
const KEEP_ALIVE_MS = 10 * SECOND;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const DATA = Buffer.from('data:');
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
        const isData = (line: Buffer): boolean => startsWith(line, DATA);
        const data = lines.filter(isData).map((line) => line.subarray(DATA.length));
        const mapped = mapMessage && (await claim.around(() => mapJson(joined(data), mapMessage, limits)));
        const kept = mapped ? lines.filter((line) => !isData(line)) : lines;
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
      if (/text\/event-stream/i.test(contentType)) yield* filterEvents(body);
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

/** The lines of each event. A parser of events would drop the comments, ids and retry times that must pass. */
async function* eventsOf(
  body: AsyncIterable<Buffer>,
  limits: Limits,
  take: (bytes: number) => Promise<void> | undefined,
): AsyncGenerator<Buffer[]> {
  let lines: Buffer[] = [];
  let partial = new GrowingBuffer();
  let size = 0;
  let endedInReturn = false;
  const endLine = (): boolean => {
    const line = withoutByteOrderMark(partial.bytes);
    partial = new GrowingBuffer();
    return line.length > 0 && lines.push(line) > 0;
  };
  for await (const chunk of body) {
    // As Latin-1, each byte is one character.
    let text = chunk.toString('latin1');
    if (endedInReturn) text = text.replace(/^\n/, '');
    endedInReturn = text.endsWith('\r');
    for (const [index, piece] of text.split(/\r\n|\r|\n/).entries()) {
      if (index > 0 && !endLine() && lines.length > 0) {
        yield lines;
        [lines, size] = [[], 0];
      }
      size += piece.length;
      if (size > limits.app_reply_bytes) throw tooLarge('An event', limits, 'app_reply_bytes');
      await take(piece.length);
      partial.add(Buffer.from(piece, 'latin1'));
    }
  }
  endLine();
  if (lines.length > 0) yield lines;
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

function joined(lines: Buffer[]): Buffer {
  const [only] = lines;
  return only && lines.length === 1 ? only : Buffer.concat(lines.flatMap((line) => [NEWLINE, line]).slice(1));
}

function withoutByteOrderMark(bytes: Buffer): Buffer {
  return startsWith(bytes, BYTE_ORDER_MARK) ? bytes.subarray(BYTE_ORDER_MARK.length) : bytes;
}

function startsWith(bytes: Buffer, start: Buffer): boolean {
  return start.equals(bytes.subarray(0, start.length));
}
