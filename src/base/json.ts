// JSON whose numbers keep their digits. The server, the client and the dashboard all read JSON here, and the linter
// refuses other ways. Writing needs nothing special: `JSON.stringify` writes an ExactNumber as it was read.

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
/** Any 15 digits survive as a JavaScript number. Written out, this runs twenty times as fast as with `{16}`. */
const LONG_DIGITS = new RegExp('[\\d.]'.repeat(16));
const LONG_EXPONENT = /[eE][+-]?\d\d\d+(?![\w"-])/;
/** Slower than the two patterns above, but matches only where a JSON value can stand. */
const LONG_NUMBERS = /(?:^|[:,[])\s*(-?\d(?:[\d.]{15}|[\d.]*[eE][+-]?\d{3})[\d.eE+-]*)(?=\s*(?:[,\]}]|$))/g;
/** A long number gets past the parser as `{"MARK":"digits"}`. The key is random, so no real object has it. */
const MARK = `_${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}`;

/** A number that JavaScript would round, such as the id 1234567890123456789. `String` gives its digits. */
export class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    if (!isNumberText(digits)) throw new TypeError('An ExactNumber takes a number as JSON writes it.');
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }

  /** The nearest JavaScript number, for comparisons and arithmetic. */
  valueOf(): number {
    return Math.max(-Number.MAX_VALUE, Math.min(Number(this.digits), Number.MAX_VALUE));
  }

  toJSON(): unknown {
    if (!JSON.rawJSON) throw new Error('This browser would round a long number. Update it.');
    return JSON.rawJSON(this.digits);
  }
}

export type JsonObject = Record<string, unknown>;

export function isNumberText(text: string): boolean {
  return NUMBER.test(text);
}

/** The number that `digits` spell: an ordinary one wherever that loses nothing. */
export function numberFrom(digits: string): number | ExactNumber {
  return isOrdinary(digits) ? Number(digits) : new ExactNumber(digits);
}

function isOrdinary(digits: string): boolean {
  if (!/[.eE]/.test(digits)) return digits.length < 18 && Number.isSafeInteger(Number(digits));
  return (!LONG_DIGITS.test(digits) && !LONG_EXPONENT.test(digits)) || String(Number(digits)) === digits;
}

/** `JSON.parse`, but a number that it would round becomes an ExactNumber. */
// biome-ignore lint/suspicious/noExplicitAny: as with JSON.parse, the caller knows the type
export function readJson(text: string): any {
  // A reviver could see each number's digits, but it makes parsing six times as slow.
  const quoted = LONG_DIGITS.test(text) || LONG_EXPONENT.test(text) ? withLongNumbersQuoted(text) : text;
  return quoted.length === text.length ? JSON.parse(text) : withNumbersUnquoted(JSON.parse(quoted));
}

/** Undefined for text that is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return readJson(text);
  } catch {
    return undefined;
  }
}

export function copyJson<Value>(value: Value): Value {
  return readJson(JSON.stringify(value));
}

export function isNumber(value: unknown): value is number | ExactNumber {
  return typeof value === 'number' || value instanceof ExactNumber;
}

/** A list or an object. `typeof` would also accept an ExactNumber, and the raw JSON that a replacer gets for one. */
export function isContainer(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !isNumber(value) && !JSON.isRawJSON?.(value);
}

export function isJsonObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

function withLongNumbersQuoted(text: string): string {
  let [nextQuote, isInString] = [text.indexOf('"'), false];
  return text.replace(LONG_NUMBERS, (found, digits: string, at: number) => {
    for (; nextQuote !== -1 && nextQuote < at; nextQuote = text.indexOf('"', nextQuote + 1)) {
      let backslashes = 0;
      while (text[nextQuote - backslashes - 1] === '\\') backslashes++;
      if (backslashes % 2 === 0) isInString = !isInString;
    }
    if (isInString || isOrdinary(digits) || !isNumberText(digits)) return found;
    return `${found.slice(0, -digits.length)}{"${MARK}":"${digits}"}`;
  });
}

/** Changes `parsed` in place. It does not recurse, since the parser takes any depth. */
function withNumbersUnquoted(parsed: unknown): unknown {
  const root = [parsed];
  const pending: object[] = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const container = next as JsonObject;
    for (const key of Array.isArray(next) ? next.keys() : Object.keys(next)) {
      const value = container[key];
      if (typeof value !== 'object' || value === null) continue;
      const digits = (value as Record<string, string>)[MARK];
      if (digits) container[key] = new ExactNumber(digits);
      else pending.push(value);
    }
  }
  return root[0];
}

/** The same text for the same value, in whatever order its keys come. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, each) =>
    isJsonObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each,
  );
}
