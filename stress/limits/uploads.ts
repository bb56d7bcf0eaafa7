import { once } from 'node:events';
import { request } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { Header } from 'tar';

/** `head`, and then `filler` again and again, to `bytes` in all. */
export function* padded(head, filler, bytes) {
  const chunk = Buffer.from(filler.repeat(Math.ceil(2 ** 16 / filler.length)));
  yield Buffer.from(head);
  for (let left = bytes - head.length; left > 0; left -= chunk.length) yield chunk.subarray(0, left);
}

/** The start of a tar archive with one file of this size. */
export function tarHead(size) {
  const header = new Header({ path: 'large', type: 'File', mode: 0o644, mtime: new Date(), size });
  header.encode();
  return header.block;
}

/**
 * Sends a body that passes `limit`, and keeps sending until it is answered, to twice the limit. With `isStated`
 * its length is declared. `ms` is the wait from the moment that the server could know.
 */
export async function sendTooMuch({ url, key }, { method, path, type, head = '', filler }, limit, isStated) {
  const headers = {
    authorization: `Bearer ${key}`,
    'content-type': type,
    ...(isStated ? { 'content-length': limit + 1 } : { 'transfer-encoding': 'chunked' }),
  };
  const outgoing = request(url + path, { method, headers, agent: false });
  let knowableAt = isStated ? performance.now() : undefined;
  let sent = 0;
  Readable.from(padded(head, filler, isStated ? limit + 1 : 2 * limit))
    .on('data', ({ length }) => {
      sent += length;
      if (sent > limit) knowableAt ??= performance.now();
    })
    .pipe(outgoing);
  try {
    const [reply] = await once(outgoing, 'response');
    const ms = performance.now() - (knowableAt ?? Number.NaN);
    outgoing.on('error', () => {});
    return { status: reply.statusCode, text: await text(reply), ms };
  } catch (error) {
    return { status: 0, text: error.message, ms: 0 };
  } finally {
    outgoing.destroy();
  }
}
