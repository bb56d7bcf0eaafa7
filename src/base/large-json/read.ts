import { readJson } from '../json.ts';
import { assemble, type Container } from './assembly.ts';
import { PIECE_SIZE } from './pieces.ts';
import { letOthersRun } from './turns.ts';

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT, U] = [
  0x22, 0x5c, 0x2c, 0x5b, 0x5d, 0x7b, 0x7d, 0x75,
];
const BLANK = /^[ \t\r\n]*$/;

/** A list or an object whose end has not been reached. The document itself is read as a list with one item. */
interface Open {
  start: number;
  /** Where the members begin that have not been parsed. */
  unparsed: number;
  /** Where the latest member begins. */
  member: number;
  /** The members that have been parsed. A small container is left whole, for its parent to parse with others. */
  parsed: Container[] | undefined;
  /** The latest member's value, if that was large and has been parsed, with its place. */
  large: { value: unknown; start: number; end: number } | undefined;
}

interface Closed {
  start: number;
  pieces: Container[];
}

/** Like `readJson`, but lets other work run meanwhile. Throws a SyntaxError. */
export async function readInPieces(bytes: Buffer): Promise<unknown> {
  if (bytes.length <= PIECE_SIZE) return readJson(bytes.toString());
  return new PieceReader(bytes).read();
}

/** Undefined unless the bytes are JSON. */
export function jsonInPieces(bytes: Buffer): Promise<unknown> {
  return readInPieces(bytes).catch(() => undefined);
}

/** Only finds where JSON can be divided. The real parser checks every byte but the dividing commas and brackets. */
class PieceReader {
  readonly #bytes: Buffer;
  readonly #outer: Open[] = [];
  #open: Open = opened(-1);
  #at = 0;
  /** The string that is being read. If it is long, `text` has its pieces up to `unparsed`. */
  #string: { start: number; unparsed: number; text: string[] } | undefined;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  async read(): Promise<unknown> {
    while (this.#at < this.#bytes.length) {
      const closed = this.#readOn();
      if (closed) {
        const isList = this.#bytes[closed.start] === OPEN_LIST;
        this.#keepLarge(await assemble(closed.pieces, isList), closed.start, this.#at);
      } else await letOthersRun();
    }
    if (this.#string || this.#outer.length > 0) throw malformed();
    const [values, ...more] = this.#parseMembers(this.#bytes.length) as unknown[][];
    if (values?.length !== 1 || more.length > 0) throw malformed();
    return values[0];
  }

  /** Reads about a piece, or up to the end of a large list or object, which it returns. */
  #readOn(): Closed | undefined {
    const bytes = this.#bytes;
    const until = Math.min(this.#at + PIECE_SIZE, bytes.length);
    let at = this.#at;
    let quoteAt = this.#string?.start ?? -1;
    for (; at < until; at++) {
      const byte = bytes[at];
      if (quoteAt !== -1) {
        if (byte === BACKSLASH) at += bytes[at + 1] === U ? 5 : 1;
        else if (byte === QUOTE) {
          if (this.#string) this.#endString(at);
          quoteAt = -1;
        }
      } else if (byte === QUOTE) quoteAt = at;
      else if (byte === COMMA) this.#comma(at);
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        this.#outer.push(this.#open);
        this.#open = opened(at);
      } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
        const closed = this.#close(at);
        if (!closed) continue;
        this.#at = at + 1;
        return closed;
      }
    }
    if (quoteAt !== -1) {
      // A piece of text must not end inside a character.
      for (let more = 0; more < 3 && (bytes[at] ?? 0) >> 6 === 0b10; more++) at++;
      this.#string ??= { start: quoteAt, unparsed: quoteAt + 1, text: [] };
      if (at - quoteAt > PIECE_SIZE) this.#parseString(at);
    }
    this.#at = at;
    return undefined;
  }

  #comma(at: number): void {
    const open = this.#open;
    if (open.large || at - open.unparsed > PIECE_SIZE) this.#parseMembers(at);
    open.member = at + 1;
  }

  #close(at: number): Closed | undefined {
    const { start, parsed, large } = this.#open;
    const outer = this.#outer.pop();
    // In ASCII, each closing bracket is two after its opening one.
    if (!outer || this.#bytes[start] !== (this.#bytes[at] as number) - 2) throw malformed();
    const isLarge = parsed || large || (at - start > PIECE_SIZE && !BLANK.test(this.#text(start + 1, at)));
    const closed = isLarge ? { start, pieces: this.#parseMembers(at) } : undefined;
    this.#open = outer;
    return closed;
  }

  #parseString(end: number): void {
    if (!this.#string) return;
    this.#string.text.push(readJson(`"${this.#text(this.#string.unparsed, end)}"`));
    this.#string.unparsed = end;
  }

  #endString(at: number): void {
    const { start = 0, text = [] } = this.#string ?? {};
    if (text.length > 0 && !this.#isKey(start)) {
      this.#parseString(at);
      this.#keepLarge(text.join(''), start, at + 1);
    }
    this.#string = undefined;
  }

  #isKey(quoteAt: number): boolean {
    const { start, member } = this.#open;
    return this.#bytes[start] === OPEN_OBJECT && BLANK.test(this.#text(member, quoteAt));
  }

  #keepLarge(value: unknown, start: number, end: number): void {
    if (this.#open.large) throw malformed();
    this.#open.large = { value, start, end };
  }

  /** Parses the open container's members up to a comma or its end. Returns all that it has so far. */
  #parseMembers(end: number): Container[] {
    const open = this.#open;
    const { start, unparsed, member, large } = open;
    const isList = this.#bytes[start] !== OPEN_OBJECT;
    const parse = (members: string): Container => {
      if (BLANK.test(members)) throw malformed();
      return readJson(isList ? `[${members}]` : `{${members}}`);
    };
    open.parsed ??= [];
    if (!large) open.parsed.push(parse(this.#text(unparsed, end)));
    else {
      if (member > unparsed) open.parsed.push(parse(this.#text(unparsed, member - 1)));
      // With a stand-in for the value, the parser checks what is around it and reads its key.
      const around = parse(`${this.#text(member, large.start)}[]${this.#text(large.end, end)}`);
      open.parsed.push(isList ? [large.value] : { [Object.keys(around)[0] as string]: large.value });
    }
    open.unparsed = end + 1;
    open.large = undefined;
    return open.parsed;
  }

  #text(start: number, end: number): string {
    return this.#bytes.toString('utf8', start, end);
  }
}

function opened(start: number): Open {
  return { start, unparsed: start + 1, member: start + 1, parsed: undefined, large: undefined };
}

function malformed(): SyntaxError {
  return new SyntaxError('The text is not valid JSON.');
}
