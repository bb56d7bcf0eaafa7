import { setImmediate as settle } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { limitsSchema } from './limits.ts';
import { holdingReplies, ReplyClaim, withReplyClaim } from './reply-memory.ts';

const MB = 2 ** 20;

function newServer() {
  const limits = limitsSchema.parse({});
  /** A call that has asked for room for a reply. */
  function reading(megabytes, owner, app = owner) {
    const call = { claim: new ReplyClaim(limits, owner), isIn: false };
    const turn = call.claim.take(megabytes * MB, app);
    if (turn) void turn.then(() => Object.assign(call, { isIn: true }));
    return Object.assign(call, { isIn: !turn });
  }
  return { limits, reading };
}

const admitted = (calls) => calls.map(({ isIn }) => Number(isIn)).join('');

test('large replies take turns in order, and a small one never waits behind them', async () => {
  const { reading } = newServer();
  const large = [...'abcdef'].map((owner) => reading(48, owner));
  expect(admitted([...large, reading(1, 'a'), reading(5, 'g')])).toBe('11100011');
  large[1].claim.release();
  await settle();
  expect(admitted(large)).toBe('111100');
});

test("a call that takes over a stream's claim keeps its turn until the call ends", async () => {
  const { limits, reading } = newServer();
  const large = [...'abcd'].map((owner) => reading(48, owner));
  const call = new ReplyClaim(limits, 'a');
  call.takeOver(large[0].claim);
  large[0].claim.end();
  await settle();
  expect([admitted(large), call.bytes]).toEqual(['1110', 48 * MB]);
  call.end();
  await settle();
  expect(admitted(large)).toBe('1111');
});

test('a call whose client will not wait long goes first', async () => {
  const { limits, reading } = newServer();
  const patient = [...'abcd'].map((owner) => reading(48, owner));
  const turn = Object.assign(new ReplyClaim(limits, 'e'), { isUrgent: true }).take(48 * MB, 'e');
  patient[0].claim.release();
  await turn;
  expect(admitted(patient)).toBe('1110');
});

test('neither one session nor one app takes every turn', () => {
  const ofOne = (owners, apps) => {
    const { reading } = newServer();
    return admitted([...owners].map((owner, at) => reading(48, owner, apps[at])));
  };
  expect([ofOne('aaab', 'wxyz'), ofOne('abcd', 'xxxy')]).toEqual(['1101', '1101']);
});

test("many replies of middling size share a bounded pool, and leave room for each app's small ones", () => {
  const { reading } = newServer();
  const middling = Array.from({ length: 10 }, (_, at) => reading(5, `owner ${at}`));
  expect(admitted(middling)).toBe('1111111100');
  const small = Array.from({ length: 30 }, () => reading(1, 'other'));
  expect(small.filter(({ isIn }) => isIn)).toHaveLength(12);
  expect(reading(1, 'a third').isIn).toBe(true);
  expect(reading(0.01, 'other').isIn).toBe(true);
});

test('calls that each read many replies at once, and keep them all, all finish', async () => {
  const { limits } = newServer();
  const read = (owner) =>
    withReplyClaim(limits, 'nobody', async (claim) => {
      for (let chunk = 0; chunk < 20; chunk++) await Promise.all([claim.take(MB, owner), settle()]);
      return claim;
    });
  const held = await Promise.all(
    [...'aabbccddeeff'].map((owner) =>
      holdingReplies(limits, owner, async (claim) => {
        await Promise.all([read(owner), read(owner)]);
        return claim.bytes / MB;
      }),
    ),
  );
  expect(held).toEqual(Array(12).fill(40));
});

test('only one call at a time holds a very large reply parsed', async () => {
  const { reading } = newServer();
  const [first, second] = [reading(3, 'a'), reading(48, 'b')].map(({ claim }) => claim);
  expect(first.takeParsingTurn(3 * MB, 1.5e6)).toBeUndefined();
  const waiting = second.takeParsingTurn(48 * MB);
  expect(waiting).toBeDefined();
  expect(first.take(40 * MB, 'a')).toBeUndefined();
  first.release();
  await waiting;
});

test('a request that outlives its call takes no turn with it', async () => {
  const { limits, reading } = newServer();
  const holders = [...'abc'].map((owner) => reading(48, owner));
  const { claim, waiting } = await holdingReplies(limits, 'd', async (claim) => ({
    claim,
    waiting: claim.take(48 * MB, 'd').catch(String),
  }));
  expect(await waiting).toContain('is over');
  for (const holder of holders) holder.claim.release();
  await expect(claim.take(48 * MB, 'd')).rejects.toThrow('is over');
  expect(admitted([...'efg'].map((owner) => reading(48, owner)))).toBe('111');
});

test('a client that sits on its turn is given up on, but only once another call waits', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { reading } = newServer();
  const [{ claim }] = [...'abc'].map((owner) => reading(48, owner));
  claim.onOverdue = vi.fn();
  vi.advanceTimersByTime(600_000);
  expect(claim.onOverdue).not.toHaveBeenCalled();
  reading(48, 'd');
  vi.advanceTimersByTime(60_000);
  expect(claim.onOverdue).toHaveBeenCalledOnce();
});
