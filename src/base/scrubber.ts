import type { Secret } from './secret.ts';

export interface Replacement {
  secret: Secret;
  standIn: string;
}

interface Needle {
  bytes: Buffer;
  standIn: Buffer;
}

/** Takes secrets out of replies: as they are, URL-encoded, JSON-escaped, and inside any base64 text. */
export class Scrubber {
  /** Longest first, so that a secret which begins with another is replaced whole. */
  readonly #needles: Needle[];

  constructor(replacements: Replacement[]) {
    this.#needles = replacements
      .flatMap(({ secret, standIn }) =>
        formsOf(secret.reveal()).map((form) => ({ bytes: Buffer.from(form), standIn: Buffer.from(standIn) })),
      )
      .sort((a, b) => b.bytes.length - a.bytes.length);
  }

  get isEmpty(): boolean {
    return this.#needles.length === 0;
  }

  text(text: string, encoding: BufferEncoding = 'utf8'): string {
    return this.#scan(Buffer.from(text, encoding), true).clean.toString(encoding);
  }

  /** Passes each chunk on at once, holding back only a tail that could be the start of a secret. */
  async *stream(source: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
    let held: Buffer = Buffer.alloc(0);
    for await (const chunk of source) {
      const scanned = this.#scan(held.length > 0 ? Buffer.concat([held, chunk]) : chunk, false);
      held = scanned.held;
      if (scanned.clean.length > 0) yield scanned.clean;
    }
    if (held.length > 0) yield this.#scan(held, true).clean;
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
  const formEncoded = new URLSearchParams({ '': value }).toString().slice(1);
  const forms = [value, json, json.replaceAll('/', '\\/'), encodeURIComponent(value), formEncoded];
  const base64Forms = [0, 1, 2].map((offset) => base64Core(value, offset));
  return [...new Set([...forms, ...base64Forms])].filter((form) => form !== '');
}

/** The base64 characters that depend on `value` alone when it starts `offset` bytes into a group of three. */
function base64Core(value: string, offset: number): string {
  const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(value)]);
  return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
}
