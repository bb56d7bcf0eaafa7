import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Scrubber } from '../credentials/scrubber/scrubber.ts';
import { ByteReader, splice } from './sockets.ts';

// https://www.rfc-editor.org/rfc/rfc6455#section-5.2
const FINAL = 0x80;
const RESERVED = 0x70;
const CONTROL = 0x08;
const MASKED = 0x80;
const CONTINUATION = 0;
const MAX_CONTROL_LENGTH = 125;
/** A longer frame is passed on as fragments, so that memory does not depend on its length. */
const MAX_PIECE = 256 * 1024;

/** Completes an upgrade that the server accepted. `headers` are names and values in turn. */
export async function relayWebSocket(
  response: ServerResponse,
  upstream: Socket,
  headers: string[],
  scrubber: Scrubber,
): Promise<void> {
  const client = response.socket;
  if (!client) return void upstream.destroy();
  response.writeHead(101, ['connection', 'Upgrade', 'upgrade', 'websocket', ...headers]).flushHeaders();
  await splice(client, upstream, { inward: (frames) => scrubFrames(frames, scrubber) });
}

/** Scrubs a server's messages, however they are split into frames. Throws at a frame that it cannot read. */
async function* scrubFrames(source: AsyncIterable<Buffer>, scrubber: Scrubber): AsyncGenerator<Buffer> {
  const reader = new ByteReader(source);
  const message = scrubber.begin();
  while ((await reader.peek(1)).length > 0) {
    const [first = 0, second = 0] = await reader.take(2);
    if (first & RESERVED || second & MASKED || (first & CONTROL && second > MAX_CONTROL_LENGTH)) {
      throw new Error('The frame is compressed, masked or malformed.');
    }
    if (first & CONTROL) {
      yield frame(first, scrubber.bytes(await reader.take(second)).subarray(0, MAX_CONTROL_LENGTH));
      continue;
    }

    let left = second;
    if (second === 126) left = (await reader.take(2)).readUInt16BE();
    if (second === 127) left = Number((await reader.take(8)).readBigUInt64BE());
    let opcode = first & ~FINAL;
    do {
      const piece = await reader.take(Math.min(left, MAX_PIECE));
      left -= piece.length;
      const clean = message.write(piece);
      if (left === 0 && first & FINAL) yield frame(opcode | FINAL, Buffer.concat([clean, message.end()]));
      else yield frame(opcode, clean);
      opcode = CONTINUATION;
    } while (left > 0);
  }
}

function frame(firstByte: number, payload: Buffer): Buffer {
  const { length } = payload;
  if (length < 126) return Buffer.concat([Buffer.of(firstByte, length), payload]);
  const head = Buffer.alloc(length < 2 ** 16 ? 4 : 10);
  head.set([firstByte, head.length === 4 ? 126 : 127]);
  if (head.length === 4) head.writeUInt16BE(length, 2);
  else head.writeBigUInt64BE(BigInt(length), 2);
  return Buffer.concat([head, payload]);
}
