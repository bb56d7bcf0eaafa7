import { hash, randomBytes } from 'node:crypto';

let lastTick = 0;

export function randomHex(length: number): string {
  return randomBytes(Math.ceil(length / 2))
    .toString('hex')
    .slice(0, length);
}

/** An unguessable id. Ids sort in the order they were made, which is what lists page by. */
export function newId(prefix: string): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  return `${prefix}_${lastTick.toString(36).padStart(11, '0')}${randomHex(14)}`;
}

/** How a token is stored. Tokens are long and random, so a fast hash is enough and can be indexed. */
export function digest(token: string): string {
  return hash('sha256', token);
}
