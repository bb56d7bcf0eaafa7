import { randomBytes } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startCommand } from './command.ts';
import { Channels } from './inside/channels.ts';

function connected(onChannel) {
  const [inward, outward] = [new PassThrough(), new PassThrough()];
  new Channels(inward, outward, onChannel);
  return { server: new Channels(outward, inward), outward };
}

test('a channel that nobody reads holds up its own sender, and no other', async () => {
  const { server } = connected((channel) => channel.pipe(channel));
  const sent = randomBytes(3e6);
  const unread = server.open('unread').end(sent);
  expect(await text(server.open('other').end('through'))).toBe('through');
  expect(unread.writableFinished).toBe(false);
  expect((await buffer(unread)).equals(sent)).toBe(true);
});

test('a peer that sends past its credit is cut off, and its channel fails rather than ends', async () => {
  const { server, outward } = connected(() => {});
  const channel = server.open('flooded');
  const dataFrame = Buffer.concat([Buffer.from('0200000001ffff', 'hex'), Buffer.alloc(0xffff)]);
  for (let count = 0; count < 20; count++) outward.write(dataFrame);
  await server.lost;
  await expect(buffer(channel)).rejects.toThrow('Premature close');
});

test('a stopped command is given up if its keeper stays silent', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { server } = connected(() => {});
  const command = await startCommand(async (path) => server.open(path), { command: ['true'] });
  command.stop();
  vi.runAllTimers();
  const ends = [command.exitCode, text(command.stdout), text(command.stderr)];
  expect(await Promise.all(ends)).toEqual([undefined, '', '']);
});
