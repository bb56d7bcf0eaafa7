import { DAY } from '../../src/base/clock.ts';
import type { Body, JsonLine, Reply } from '../../src/client/calls.ts';
import { addressOf } from '../../src/client/transport.ts';
import { api } from './api.ts';

/**
 * For a request that moves money or starts paid work. Its Idempotency-Key is kept until it succeeds, also over a
 * reload, so sending the same form again after a lost reply repeats that request, and makes no second one.
 */
export async function postOnce<L extends JsonLine & `POST ${string}`>(
  line: L,
  body: NoInfer<Body<L>>,
): Promise<Reply<L>> {
  const [method, path] = addressOf(line);
  const name = `unanswered ${checksum(path + JSON.stringify(body))}`;
  const earlier = localStorage.getItem(name);
  // A key begins with its time. After a day the form is a new wish, such as next month's credit of the same amount.
  const isRepeat = earlier !== null && Date.now() - Number.parseInt(earlier, 10) < DAY;
  const key = isRepeat ? earlier : [Date.now(), ...crypto.getRandomValues(new Uint32Array(4))].join('-');
  localStorage.setItem(name, key);
  const reply = await api.callUnchecked<Reply<L>>(method, path, body, { idempotencyKey: key });
  localStorage.removeItem(name);
  return reply;
}

/** Keeps what was typed out of the browser's storage. A page served over plain HTTP has no crypto.subtle. */
function checksum(text: string): number {
  return new TextEncoder().encode(text).reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 0);
}
