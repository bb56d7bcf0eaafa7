import type { Secret } from './secret.ts';

export interface Replacement {
  secret: Secret;
  standIn: string;
}

/** Scrubs one stream, a chunk at a time. After `end` it can take the next. */
export interface Scrubbing {
  /** Gives all that is safe to pass on, holding back only a tail that could be the start of a secret. */
  write(chunk: Buffer): Buffer;
  end(): Buffer;
}

interface Needle {
  bytes: Buffer;
  /** The same bytes as text, read in each way. */
  utf8: string;
  latin1: string;
  standIn: Buffer;
}

const NOTHING = Buffer.alloc(0);

/** Takes secrets out of replies: as they are, URL-encoded, JSON-escaped, and inside any base64 text. */
export class Scrubber {
  /** Longest first, so that a secret which begins with another is replaced whole. */
  readonly #needles: Needle[];
  readonly #shortest: number;

  constructor(replacements: Replacement[]) {
    const standIns = new Map<string, string>();
    for (const { secret, standIn } of replacements) {
      for (const form of formsOf(secret.reveal())) if (!standIns.has(form)) standIns.set(form, standIn);
    }
    this.#needles = Array.from(standIns, ([form, standIn]) => {
      const bytes = Buffer.from(form);
      return { bytes, utf8: form, latin1: bytes.toString('latin1'), standIn: Buffer.from(standIn) };
    }).sort((a, b) => b.bytes.length - a.bytes.length);
    this.#shortest = Math.min(...this.#needles.map(({ utf8 }) => utf8.length));
  }

  get isEmpty(): boolean {
    return this.#needles.length === 0;
  }

  text(text: string, encoding: 'utf8' | 'latin1' = 'utf8'): string {
    // Nearly all text holds no secret, and need not be turned into bytes to show it.
    if (text.length < this.#shortest || !this.#needles.some((needle) => text.includes(needle[encoding]))) {
      return text;
    }
    return this.bytes(Buffer.from(text, encoding)).toString(encoding);
  }

  bytes(whole: Buffer): Buffer {
    return this.#scan(whole, true).clean;
  }

  begin(): Scrubbing {
    let held: Buffer = NOTHING;
    return {
      write: (chunk) => {
        const scanned = this.#scan(held.length > 0 ? Buffer.concat([held, chunk]) : chunk, false);
        held = scanned.held;
        return scanned.clean;
      },
      end: () => {
        const rest = held.length > 0 ? this.bytes(held) : NOTHING;
        held = NOTHING;
        return rest;
      },
    };
  }

  async *stream(source: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
    const scrubbing = this.begin();
    for await (const chunk of source) {
      const clean = scrubbing.write(chunk);
      if (clean.length > 0) yield clean;
    }
    const rest = scrubbing.end();
    if (rest.length > 0) yield rest;
  }

  #scan(data: Buffer, isLast: boolean): { clean: Buffer; held: Buffer } {
    const matches = this.#needles.map((needle) => ({ needle, at: data.indexOf(needle.bytes) }));
    const pieces: Buffer[] = [];
    let cursor = 0;
    let holdFrom = isLast ? data.length : this.#unfinishedFrom(data, 0);
    for (;;) {
      let first: (typeof matches)[number] | undefined;
      for (const match of matches) {
        if (match.at !== -1 && match.at < cursor) match.at = data.indexOf(match.needle.bytes, cursor);
        if (match.at !== -1 && match.at < (first?.at ?? holdFrom)) first = match;
      }
      if (!first) break;
      pieces.push(data.subarray(cursor, first.at), first.needle.standIn);
      cursor = first.at + first.needle.bytes.length;
      if (cursor > holdFrom) holdFrom = this.#unfinishedFrom(data, cursor);
    }
    const rest = data.subarray(cursor, holdFrom);
    return {
      clean: pieces.length > 0 ? Buffer.concat([...pieces, rest]) : rest,
      held: data.subarray(holdFrom),
    };
  }

  /** The earliest offset, from `start` on, whose tail the next chunk could complete into a secret. */
  #unfinishedFrom(data: Buffer, start: number): number {
    let earliest = data.length;
    for (const { bytes } of this.#needles) {
      const firstByte = bytes.readUInt8(0);
      let at = data.indexOf(firstByte, Math.max(start, data.length - bytes.length + 1));
      for (; at !== -1 && at < earliest; at = data.indexOf(firstByte, at + 1)) {
        if (data.compare(bytes, 0, data.length - at, at) === 0) earliest = at;
      }
    }
    return earliest;
  }
}

function formsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  // As most write it, as PHP does, and as Go does.
  const jsonForms = [json, json.replaceAll('/', '\\/'), json.replace(/[<>&]/g, unicodeEscape)];
  const url = encodeURIComponent(value);
  const urlForms = [
    url,
    url.replaceAll('%2F', '/'),
    url.replace(/%../g, (code) => code.toLowerCase()),
    new URLSearchParams({ '': value }).toString().slice(1),
  ];
  const base64Forms = [0, 1, 2].flatMap((offset) => {
    const core = base64Core(value, offset);
    return [core, core.replaceAll('+', '-').replaceAll('/', '_')];
  });
  return [value, ...jsonForms, ...urlForms, ...base64Forms].filter((form) => form !== '');
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** The base64 characters that depend on `value` alone when it starts `offset` bytes into a group of three. */
function base64Core(value: string, offset: number): string {
  const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(value)]);
  return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
}
