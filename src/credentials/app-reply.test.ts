import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { request } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { limitsSchema } from '../base/limits.ts';
import { Outbound } from '../base/outbound/outbound.ts';
import { holdingReplies } from '../base/reply-memory.ts';
import { outboundSchema } from '../server/outbound-settings.ts';
import { readReply } from './app-reply.ts';

const gzipped = (text) => gzipSync(text, { level: 1 });
const stated = (body) => [`content-length: ${body.length}\r\n\r\n`, body];

test.each([
  ['is compressed', 100_000, (text) => ['content-encoding: gzip\r\n', ...stated(gzipped(text))]],
  ['states its length', 400_000, stated],
  [
    'comes in chunks',
    400_000,
    (text) => [`transfer-encoding: chunked\r\n\r\n${text.length.toString(16)}\r\n`, text, '\r\n0\r\n\r\n'],
  ],
])(
  'a reply that %s is whole although its app hangs up as soon as it is sent',
  async (_how, step, partsOf) => {
    const limits = limitsSchema.parse({});
    const outbound = new Outbound(outboundSchema.parse({}));
    onTestFinished(() => outbound.close());
    let text = '';
    const whole = () =>
      Buffer.concat(['HTTP/1.1 200 OK\r\n', ...partsOf(text)].map((part) => Buffer.from(part)));
    const app = createServer((socket) => socket.once('data', () => socket.end(whole())));
    await once(app.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void app.close());
    for (let size = step; size <= 10 * step; size += step) {
      text = randomBytes(size / 2).toString('hex');
      const url = new URL(`http://127.0.0.1:${app.address().port}`);
      const reply = await request(url, { dispatcher: outbound.trusting(url) });
      const { bytes } = await holdingReplies(limits, 'test', (claim) =>
        readReply(reply, { limits, claim, appName: 'Shop', whileWaiting: (turn) => turn }),
      );
      expect(bytes.length).toBe(size);
    }
  },
);
