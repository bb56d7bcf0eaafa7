import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { MINUTE, SECOND, systemClock } from '../../base/clock.ts';
import github from '../../toolkits/github/index.ts';
import gmail from '../../toolkits/gmail/index.ts';
import { Pacer } from './pacer.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const COMMENT = { method: 'POST', path: '/repos/mona/shop/issues/1/comments' };
const MAIL = { method: 'GET', path: '/gmail/v1/users/me/messages/1' };

function paced(toolkit) {
  const pacer = new Pacer(toolkit.name, toolkit.pace, systemClock);
  const begun = Date.now();
  /** When the write was sent, or its error. */
  async function write(takesMs = 200) {
    const end = await pacer.turn(53 * SECOND);
    await pacer.spend(COMMENT, false);
    const sentAt = Date.now() - begun;
    await new Promise((resolve) => setTimeout(resolve, takesMs));
    end();
    return sentAt;
  }
  return { pacer, write: (takesMs) => write(takesMs).catch((error) => error) };
}

async function settled(work) {
  await vi.runAllTimersAsync();
  return work;
}

test("a batch of 50 GitHub writes goes in order, a second apart, within a client's minute", async () => {
  const { write } = paced(github);
  const times = await settled(Promise.all(Array.from({ length: 50 }, () => write())));
  expect(times).toEqual(Array.from({ length: 50 }, (_, at) => at * SECOND));
});

test('writes to a slow app never overlap, and those whose turn would come too late are not sent', async () => {
  const { write } = paced(github);
  const times = await settled(Promise.all(Array.from({ length: 50 }, () => write(2 * SECOND))));
  expect(times.slice(0, 27)).toEqual(Array.from({ length: 27 }, (_, at) => at * 2 * SECOND));
  expect(times.slice(27).map(({ code }) => code)).toEqual(Array(23).fill('rate_limited'));
});

test('a few writes in a row wait for nothing, and many stay under 80 a minute', async () => {
  const { write } = paced(github);
  const times = [];
  const loop = async () => {
    for (let count = 0; count < 100; count++) times.push(await write(10));
  };
  await settled(loop());
  expect(times[9]).toBe(90);
  expect(times.filter((time) => time <= MINUTE).length).toBeLessThan(80);
});

test('the writes of a caller that has gone give up their places', async () => {
  const { pacer, write } = paced(github);
  const caller = new AbortController();
  const first = write();
  const waiting = [1, 2, 3].map(() => pacer.turn(MINUTE, caller.signal).catch(({ code }) => code));
  const other = write();
  caller.abort();
  expect(await settled(Promise.all([first, ...waiting, other]))).toEqual([
    0,
    ...Array(3).fill('rate_limited'),
    SECOND,
  ]);
});

test('a write that hangs holds up the next for ten seconds', async () => {
  const { write } = paced(github);
  expect(await settled(Promise.all([write(2 * MINUTE), write()]))).toEqual([0, 10 * SECOND]);
});

test("the app's own wait is sat out if it is short, and reported at once if it is long", async () => {
  const { pacer, write } = paced(github);
  pacer.limitFor(20 * SECOND);
  expect(await settled(write())).toBe(20 * SECOND);
  pacer.limitFor(2 * MINUTE);
  expect(await write()).toMatchObject({ code: 'rate_limited', headers: { 'retry-after': '120' } });
});

test("Gmail's reads stop at its quota, which comes back also while the machine sleeps", async () => {
  const { pacer } = paced(gmail);
  for (let count = 0; count < 300; count++) await pacer.spend(MAIL, true);
  await expect(pacer.spend(MAIL, true)).rejects.toMatchObject({ waitMs: MINUTE });
  expect(() => pacer.checkRoomToRead()).toThrow('Try again in 60 seconds.');
  vi.setSystemTime(Date.now() + MINUTE);
  pacer.checkRoomToRead();
  await pacer.spend(MAIL, true);
});
