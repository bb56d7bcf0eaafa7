/** Reads a script's output a field at a time, holding no more than one chunk and one field. */
export class FieldReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #unread: Buffer = Buffer.alloc(0);

  constructor(source: AsyncIterable<Buffer>) {
    this.#chunks = source[Symbol.asyncIterator]();
  }

  async hasMore(): Promise<boolean> {
    while (this.#unread.length === 0) {
      const { done, value } = await this.#chunks.next();
      if (done) return false;
      this.#unread = value;
    }
    return true;
  }

  /** The bytes up to the next `end`, which is passed over. */
  async field(end = '\0'): Promise<Buffer> {
    const pieces: Buffer[] = [];
    for (;;) {
      if (this.#unread.length === 0) await this.#requireMore();
      const at = this.#unread.indexOf(end);
      pieces.push(this.#take(at === -1 ? this.#unread.length : at));
      if (at === -1) continue;
      this.#take(1);
      return Buffer.concat(pieces);
    }
  }

  async text(end?: string): Promise<string> {
    return (await this.field(end)).toString();
  }

  /** Hands the next `count` bytes to `use`. */
  async bytes(count: number, use: (chunk: Buffer) => void): Promise<void> {
    for (let left = count; left > 0; ) {
      if (this.#unread.length === 0) await this.#requireMore();
      const chunk = this.#take(left);
      left -= chunk.length;
      use(chunk);
    }
  }

  #take(count: number): Buffer {
    const taken = this.#unread.subarray(0, count);
    this.#unread = this.#unread.subarray(count);
    return taken;
  }

  async #requireMore(): Promise<void> {
    if (!(await this.hasMore())) throw new Error('The output ended in the middle of a field');
  }
}
