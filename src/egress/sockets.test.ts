import { once } from 'node:events';
import { connect, createServer } from 'node:net';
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
