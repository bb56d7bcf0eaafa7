import type { CallToolResult, JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { TollgateError } from '../../../base/errors.ts';
import { isJsonObject, type JsonObject } from '../../../base/json.ts';
import { GrowingBuffer } from '../../../base/large-json/pieces.ts';
import { jsonInReply } from '../../../base/large-json/reply.ts';
import { formatBytes, type Limits, tooLarge } from '../../../base/limits.ts';
import { currentReplyClaim, type ReplyClaim } from '../../../base/reply-memory.ts';
import type { SandboxProcess } from '../../../sandbox/driver.ts';
import { type Contents, shortened } from '../remote/messages.ts';

/** What a server may print beside its replies, from the start of one call to that of the next. */
const MAX_NOISE_BYTES = 8 * 2 ** 20;
/** A line takes time to read however short it is, so it counts as at least this much. */
const LEAST_LINE_BYTES = 200;
const TAIL_BYTES = 1000;
const NEWLINE = 10;

/** MCP's messages on a sandbox's standard input and output, one to a line, in bounded memory. */
export class StdioTransport implements Transport {
  onmessage: Transport['onmessage'];
  onclose: Transport['onclose'];
  /** Rejects once the server cannot go on. */
  readonly failed: Promise<never>;
  readonly #fail: (error: unknown) => void;
  readonly #process: SandboxProcess;
  readonly #name: string;
  readonly #limits: Limits;
  #claim: ReplyClaim | undefined;
  #noiseBytes = 0;
  #tail: Buffer = Buffer.alloc(0);
  /** The id of the request that is open. */
  #awaited: unknown;
  #call: { hasCalled: boolean; contents: Contents | undefined } = { hasCalled: false, contents: undefined };

  constructor(process: SandboxProcess, name: string, limits: Limits) {
    this.#process = process;
    this.#name = name;
    this.#limits = limits;
    const { promise, reject } = Promise.withResolvers<never>();
    [this.failed, this.#fail] = [promise, reject];
    process.stdin.on('error', () => {});
    const outputs = [this.#readMessages(), this.#readErrors()].map((reading) => reading.catch(reject));
    // Its last reply may still be on its way when it exits.
    Promise.all([process.exited, process.ranOutOfMemory, ...outputs]).then(([code, ranOutOfMemory]) => {
      const how = ranOutOfMemory
        ? 'ran out of memory (limits.sandbox_memory_bytes)'
        : `exited with code ${code}`;
      reject(this.#failure(how));
    }, reject);
  }

  async start(): Promise<void> {}

  /** The sandbox outlives a client whose handshake it refused. */
  async close(): Promise<void> {
    this.onclose?.();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ('method' in message && 'id' in message) {
      this.#awaited = message.id;
      this.#call.hasCalled = message.method === 'tools/call';
    }
    this.#process.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Until `end`, what the server sends counts against the memory of the current call. */
  begin(): void {
    this.#claim = currentReplyClaim();
    this.#noiseBytes = 0;
    this.#tail = Buffer.alloc(0);
  }

  end(): void {
    [this.#claim, this.#call.contents, this.#awaited] = [undefined, undefined, undefined];
  }

  /** The whole of a result that the client has returned. */
  wholeResult(short: CallToolResult): CallToolResult {
    return { ...short, ...this.#call.contents };
  }

  /** Fails the server from outside, with the end of what it printed. */
  giveUp(problem: string): void {
    this.#fail(this.#failure(problem));
  }

  #failure(problem: string): TollgateError {
    const said = this.#tail
      .toString()
      .replace(/\p{Cc}\[[\d;]*m/gu, '')
      .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
      .trim();
    return new TollgateError(
      'app_error',
      `${this.#name} ${problem}.${said && ` It last printed: "${said}".`}`,
    );
  }

  async #readErrors(): Promise<void> {
    for await (const chunk of this.#process.stderr) {
      this.#keepTail(chunk);
      this.#countNoise(chunk.length, 'standard error');
    }
  }

  async #readMessages(): Promise<void> {
    let line = new GrowingBuffer();
    for await (const chunk of this.#process.stdout as AsyncIterable<Buffer>) {
      await this.#claim?.take(chunk.length, this.#name);
      for (let start = 0; start < chunk.length; ) {
        const newline = chunk.indexOf(NEWLINE, start);
        const end = newline === -1 ? chunk.length : newline + 1;
        line.add(chunk.subarray(start, end));
        start = end;
        // With no request open, nothing that it prints can be a reply.
        if (this.#awaited === undefined && line.bytes.length > MAX_NOISE_BYTES)
          this.#countNoise(line.bytes.length, 'standard output');
        if (line.bytes.length > this.#limits.app_reply_bytes)
          throw tooLarge(`${this.#name}'s reply`, this.#limits, 'app_reply_bytes');
        if (newline === -1) break;
        await this.#receive(line.bytes);
        line = new GrowingBuffer();
      }
    }
  }

  async #receive(line: Buffer): Promise<void> {
    const parse = (): Promise<unknown> => jsonInReply(line, this.#limits);
    const message = await (this.#claim?.around(parse) ?? parse());
    const isMessage = isJsonObject(message) && message.jsonrpc === '2.0';
    const isAwaited = this.#awaited !== undefined;
    if (isMessage && isAwaited && message.id === this.#awaited && !('method' in message)) {
      this.#awaited = undefined;
      return this.#deliver(message);
    }

    // Many servers print a banner or a log here, which does no harm unless it runs into a message.
    if (!isMessage) this.#keepTail(line);
    this.#countNoise(Math.max(line.length, LEAST_LINE_BYTES), 'standard output');
    if (isMessage && 'method' in message) this.#deliver(message);
    else if (
      !isMessage &&
      isAwaited &&
      /\{\s*"(jsonrpc|result)"/.test(line.toString('latin1', 0, TAIL_BYTES)) &&
      !isLogOf(line)
    )
      throw this.#failure(
        'wrote a message that cannot be read. A server must print its logs to standard error',
      );
  }

  #deliver(message: JsonObject): void {
    this.onmessage?.(shortened(message, this.#call) as JSONRPCMessage);
  }

  #keepTail(bytes: Buffer): void {
    this.#tail = Buffer.concat([this.#tail, bytes.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  }

  #countNoise(bytes: number, output: string): void {
    this.#noiseBytes += bytes;
    if (this.#noiseBytes > MAX_NOISE_BYTES)
      throw this.#failure(
        `flooded its ${output} with more than ${formatBytes(MAX_NOISE_BYTES)}, and was stopped`,
      );
  }
}

/** Some servers log each request that they get. A reply has no method. */
function isLogOf(line: Buffer): boolean {
  return line.subarray(0, TAIL_BYTES).includes('"method"');
}
