import { Duplex, type Readable, type Writable } from 'node:stream';

// Many streams of bytes over one, each with back-pressure and an end of its own. Node's HTTP/2 would do the same, but
// over anything except a socket, a peer that sends nonsense can make it throw where nothing can catch that.

/** A frame is one of these as a byte, its channel's id, the length of its payload, and the payload. */
const FRAMES = ['open', 'accept', 'data', 'credit', 'end', 'close'] as const;
type Frame = (typeof FRAMES)[number];

const HEADER_BYTES = 7;
const PAYLOAD_BYTES = 2 ** 16 - 1;
/** How far a sender may be ahead of its reader. */
const WINDOW = 2 ** 18;
/** Counted against the window, since a tiny frame takes more memory than its length. */
const FRAME_COST = 128;
/** Only a peer that has stopped reading lets this many frames wait. */
const MOST_UNSENT_FRAMES = 10_000;

const NOTHING = Buffer.alloc(0);

type Send = (frame: Frame, payload?: Buffer) => Promise<void>;

/** It closes without having ended if its peer cut it, or was lost. */
export class Channel extends Duplex {
  /** False if the peer closed it instead. */
  readonly isAccepted: Promise<boolean>;
  readonly #send: Send;
  readonly #accepted = Promise.withResolvers<boolean>();
  #credit = WINDOW;
  #onCredit: (() => void) | undefined;
  /** What has arrived since the peer last got credit. */
  #owed = 0;
  #hasEnded = false;

  constructor(send: Send) {
    super();
    this.#send = send;
    this.isAccepted = this.#accepted.promise;
    this.on('error', () => {});
  }

  accept(): void {
    void this.#send('accept');
  }

  /** False if the peer has broken the rules. */
  receive(frame: Frame, payload: Buffer): boolean {
    if (frame === 'accept') this.#accepted.resolve(true);
    // What a peer sent up to its end is still read.
    else if (frame === 'close' && this.#hasEnded && !this.readableEnded) this.once('end', this.destroy);
    else if (frame === 'close') this.destroy();
    else if (frame === 'credit' && payload.length === 4) {
      this.#credit += payload.readUInt32BE();
      this.#onCredit?.();
    } else if (frame === 'end' && !this.#hasEnded) {
      this.#hasEnded = true;
      this.push(null);
    } else if (frame === 'data' && !this.#hasEnded && payload.length > 0 && this.#owed < WINDOW) {
      this.#owed += payload.length + FRAME_COST;
      this.push(Buffer.from(payload));
    } else return false;
    return true;
  }

  override _read(): void {
    if (this.#owed < WINDOW / 4) return;
    const credit = Buffer.alloc(4);
    credit.writeUInt32BE(this.#owed);
    this.#owed = 0;
    void this.#send('credit', credit);
  }

  override async _write(chunk: Buffer, _encoding: string, done: () => void): Promise<void> {
    for (let at = 0; at < chunk.length && !this.destroyed; at += PAYLOAD_BYTES) {
      while (this.#credit <= 0 && !this.destroyed) {
        await new Promise<void>((resolve) => (this.#onCredit = resolve));
      }
      const payload = chunk.subarray(at, at + PAYLOAD_BYTES);
      this.#credit -= payload.length + FRAME_COST;
      if (!this.destroyed) await this.#send('data', payload);
    }
    done();
  }

  override _final(done: () => void): void {
    void this.#send('end').then(done);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#accepted.resolve(false);
    this.#onCredit?.();
    void this.#send('close');
    done(error);
  }
}

/** One end of a connection. Only the server opens channels, and only the keeper has `onChannel`. */
export class Channels {
  /** Settles once the peer is gone, or has broken the rules. Every channel is then closed. */
  readonly lost: Promise<void>;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #onChannel: ((channel: Channel, name: string) => void) | undefined;
  readonly #open = new Map<number, Channel>();
  #lastId = 0;
  #unsentFrames = 0;

  constructor(input: Readable, output: Writable, onChannel?: (channel: Channel, name: string) => void) {
    this.#input = input;
    this.#output = output.on('error', () => this.close());
    this.#onChannel = onChannel;
    this.lost = this.#readFrames()
      .catch(() => {})
      .then(() => {
        for (const channel of this.#open.values()) channel.receive('close', NOTHING);
      });
  }

  open(name: string): Channel {
    const channel = this.#add(++this.#lastId);
    void this.#send(this.#lastId, 'open', Buffer.from(name));
    return this.#input.destroyed ? channel.destroy() : channel;
  }

  close(): void {
    this.#input.destroy();
  }

  #add(id: number): Channel {
    const channel = new Channel((frame, payload) => this.#send(id, frame, payload));
    this.#open.set(id, channel);
    return channel.once('close', () => this.#open.delete(id));
  }

  async #send(id: number, frame: Frame, payload: Buffer = NOTHING): Promise<void> {
    if (this.#unsentFrames > MOST_UNSENT_FRAMES) this.close();
    if (this.#input.destroyed) return;
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt8(FRAMES.indexOf(frame));
    header.writeUInt32BE(id, 1);
    header.writeUInt16BE(payload.length, 5);
    this.#unsentFrames++;
    await new Promise((written) => this.#output.write(Buffer.concat([header, payload]), written));
    this.#unsentFrames--;
  }

  async #readFrames(): Promise<void> {
    let bytes: Buffer = NOTHING;
    for await (const chunk of this.#input) {
      bytes = Buffer.concat([bytes, chunk]);
      while (bytes.length >= HEADER_BYTES) {
        const [frame, id, end] = [
          FRAMES[bytes.readUInt8()],
          bytes.readUInt32BE(1),
          HEADER_BYTES + bytes.readUInt16BE(5),
        ];
        if (!frame) return;
        if (bytes.length < end) break;
        if (!this.#receive(frame, id, bytes.subarray(HEADER_BYTES, end))) return;
        bytes = bytes.subarray(end);
      }
    }
  }

  #receive(frame: Frame, id: number, payload: Buffer): boolean {
    if (frame === 'open' && this.#onChannel) {
      this.#lastId = id;
      this.#onChannel(this.#add(id), String(payload));
      return true;
    }
    const channel = this.#open.get(id);
    if (frame === 'close') this.#open.delete(id);
    // A frame may have been on its way when its channel was closed.
    return channel ? channel.receive(frame, payload) : id <= this.#lastId;
  }
}
