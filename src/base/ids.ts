import { hash, randomBytes } from 'node:crypto';

let lastTick = 0;
let lastGiven = { time: 0, count: 0 };

export function randomHex(length: number): string {
  return randomBytes(Math.ceil(length / 2))
    .toString('hex')
    .slice(0, length);
}

/** An unguessable id. Ids sort in the order they were made, which is what lists page by. */
export function newId(prefix: string): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  return idOfTick(prefix, lastTick, randomHex(14));
}

/** An unguessable id that is from exactly `time`, so that a range of times is a range of ids. */
export function newIdAt(prefix: string, time: number): string {
  lastGiven = { time, count: time === lastGiven.time ? (lastGiven.count + 1) % 1000 : 0 };
  return idOfTick(prefix, time * 1000 + lastGiven.count, randomHex(14));
}

/** An id that sorts among those made at `time`, and is the same whenever it is made from the same `hash`. */
export function idAt(prefix: string, time: number, hash: string): string {
  return idOfTick(prefix, time * 1000, hash.slice(0, 21));
}

function idOfTick(prefix: string, tick: number, rest: string): string {
  return `${prefix}_${tick.toString(36).padStart(11, '0')}${rest}`;
}

/** How a token is stored. Tokens are long and random, so a fast hash is enough and can be indexed. */
export function digest(token: string): string {
  return hash('sha256', token);
}
