import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { splice } from './sockets.ts';

/** Both ends of a new connection. */
async function connection() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const near = connect(server.address().port, '127.0.0.1').on('error', () => {});
  const [far] = await once(server, 'connection');
  server.close();
  onTestFinished(() => void [near.destroy(), far.destroy()]);
  return [near, far.on('error', () => {})];
}

test('lets go of a host that never reads, once the sandbox is gone', async () => {
  const [[sandbox, client], [upstream]] = await Promise.all([connection(), connection()]);
  const spliced = splice(client, upstream, {});
  upstream.write(Buffer.alloc(32 * 2 ** 20));
  sandbox.destroy();
  await spliced;
  expect(upstream.destroyed).toBe(true);
});

test('delivers all that a host sent, though the sandbox writes after the host has left', async () => {
  const [[sandbox, client], [upstream, host]] = await Promise.all([connection(), connection()]);
  const spliced = splice(client, upstream, {});
  host.end(Buffer.alloc(200_000));
  await spliced;
  // A write to a closed connection draws a reset, which the next one then meets.
  for (const text of ['pong', 'pong']) {
    await promisify(sandbox.write).call(sandbox, text);
    await sleep(10);
  }
  expect(await buffer(sandbox)).toHaveLength(200_000);
  await expect.poll(() => client.destroyed).toBe(true);
});
