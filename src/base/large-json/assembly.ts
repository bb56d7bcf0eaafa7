import type { JsonObject } from '../json.ts';
import { letOthersRun } from './turns.ts';

export type Container = unknown[] | JsonObject;

const MANY_KEYS = 10_000;
const keysOfWide = new WeakMap<object, string[]>();

/** Like `Object.keys`, which takes a third of a second for half a million keys, but instant for an assembled object. */
export function keysOf(object: JsonObject): string[] {
  return keysOfWide.get(object) ?? Object.keys(object);
}

/** Puts a large list or object together. It empties `pieces` as it goes, so that their memory is freed. */
export function assemble(pieces: Container[], isList: boolean): Promise<Container> {
  return isList ? assembleList(pieces as unknown[][]) : assembleObject(pieces as JsonObject[]);
}

async function assembleList(pieces: unknown[][]): Promise<unknown[]> {
  // A list that grew would be copied each time, and the garbage collector would stall to go through each copy.
  const whole = new Array(pieces.reduce((sum, { length }) => sum + length, 0));
  // V8 would later convert a list that began with only numbers, in one long stall.
  whole.fill(null, 0, 1);
  let at = 0;
  for await (const piece of takenFrom(pieces)) for (const item of piece) whole[at++] = item;
  return whole;
}

async function assembleObject(pieces: JsonObject[]): Promise<JsonObject> {
  const whole = {};
  const keys: string[] = [];
  for await (const piece of takenFrom(pieces)) {
    for (const [key, value] of Object.entries(piece)) {
      if (!Object.hasOwn(whole, key)) keys.push(key);
      // Assigning to "__proto__" would not make a field.
      Object.defineProperty(whole, key, { value, enumerable: true, writable: true, configurable: true });
    }
  }
  // Extensions are prevented because a field that was added later would be missing from the cached keys.
  if (keys.length > MANY_KEYS) keysOfWide.set(Object.preventExtensions(whole), keys);
  return whole;
}

async function* takenFrom<Piece>(pieces: Piece[]): AsyncGenerator<Piece> {
  while (pieces.length > 0) {
    await letOthersRun();
    yield pieces.shift() as Piece;
  }
}
