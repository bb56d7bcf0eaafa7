// Server-sent events, read as bytes, so that a large event is never one long text.

import { GrowingBuffer } from './large-json/pieces.ts';
import { type Limits, tooLarge } from './limits.ts';

const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const NEWLINE = Buffer.from('\n');
const [COLON, SPACE] = Buffer.from(': ');

export function isEventStream(contentType: unknown): boolean {
  return /text\/event-stream/i.test(String(contentType));
}

/**
 * The lines of each event. A parser of events would drop the comments, ids and retry times that a proxy must pass on.
 * `take` is awaited before more bytes are kept.
 */
export async function* eventsOf(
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

export function isField(line: Buffer, name: string): boolean {
  return line[name.length] === COLON && line.toString('latin1', 0, name.length) === name;
}

/** The value of each of an event's lines that has this name. */
export function valuesOf(lines: Buffer[], name: string): Buffer[] {
  const start = name.length + 1;
  return lines
    .filter((line) => isField(line, name))
    .map((line) => line.subarray(line[start] === SPACE ? start + 1 : start));
}

export function dataOf(lines: Buffer[]): Buffer {
  const values = valuesOf(lines, 'data');
  const [only] = values;
  return only && values.length === 1
    ? only
    : Buffer.concat(values.flatMap((value) => [NEWLINE, value]).slice(1));
}

export function withoutByteOrderMark(bytes: Buffer): Buffer {
  const { length } = BYTE_ORDER_MARK;
  return BYTE_ORDER_MARK.equals(bytes.subarray(0, length)) ? bytes.subarray(length) : bytes;
}
