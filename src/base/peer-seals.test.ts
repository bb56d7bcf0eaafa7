import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { MasterKey } from '../credentials/encryption.ts';
import { cipherOf } from '../credentials/vault.ts';
import { MINUTE } from './clock.ts';
import { PeerSeals } from './peer-seals.ts';

function setUp() {
  const transitCipher = cipherOf(new MasterKey(randomBytes(32)));
  const clock = { time: 0, now: () => clock.time };
  const sender = new PeerSeals({ transitCipher, clock: { now: () => 0 } });
  const holder = new PeerSeals({ transitCipher, clock });
  function open({ headers, body }) {
    const request = new Request('http://holder.test', {
      method: 'POST',
      headers: { ...headers, 'content-length': body.length },
      body,
    });
    return holder.open('holder', 'cell', request).catch(({ code }) => code);
  }
  return { clock, open, seal: (task) => sender.seal('holder', 'cell', task) };
}

test('a task opens once, however soon or late it is sent again', async () => {
  const { clock, seal, open } = setUp();
  const sealed = seal('first');
  expect(await Promise.all([open(sealed), open(sealed)])).toEqual(['first', 'invalid_signature']);
  clock.time = MINUTE;
  expect([await open(seal('second')), await open(sealed)]).toEqual(['second', 'invalid_signature']);
  clock.time++;
  expect(await open(sealed)).toBe('replica_unreachable');
});

test("an old task does not open with a new one's pass", async () => {
  const { seal, open } = setUp();
  expect(await open({ ...seal('new'), body: seal('old').body })).toBe('invalid_signature');
});

test('a task from a clock that is far ahead is refused, and from one a little ahead is not', async () => {
  const { clock, seal, open } = setUp();
  clock.time = -MINUTE - 1;
  expect(await open(seal('task'))).toBe('replica_unreachable');
  clock.time++;
  expect(await open(seal('task'))).toBe('task');
});
