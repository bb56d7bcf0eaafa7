import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';

const METHOD_NOT_FOUND = -32601;
const LAST_WORDS_LENGTH = 1000;
const TIME_TO_END_MS = 1000;

interface Message {
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code?: number; message?: string; data?: unknown };
}

/** Gets each request and notification. For a request, it gives the result, or undefined if the method is unknown. */
type Handler = (method: string, params: unknown) => object | undefined;

/** The other side answered with an error. */
export class ErrorReply extends Error {
  readonly code: number | undefined;

  constructor({ code, message, data }: NonNullable<Message['error']>) {
    super([message, data && JSON.stringify(data)].filter(Boolean).join(' '));
    this.code = code;
  }
}

/** A program that speaks JSON-RPC, a message to a line, on its standard input and output. */
export class Peer {
  /** The end of all else that it printed, which may say why it failed. */
  lastWords = '';
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #waiting = new Map<Message['id'], (reply: Message) => void>();
  /** Says how it ended. */
  readonly #ended: Promise<string>;
  #lastId = 0;

  constructor([program = '', ...args]: string[], handle: Handler, env = process.env) {
    const child = spawn(program, args, { env });
    this.#process = child;
    this.#ended = new Promise((resolve) => {
      child.on('error', (error) => resolve(`could not be started (${error.message})`));
      child.on('exit', (code, signal) => {
        const end = (): void => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`);
        // Its last output may still be on the way, but a process that it left behind can keep the pipes open for good.
        child.on('close', end);
        setTimeout(end, TIME_TO_END_MS);
      });
    });
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.#remember(text));
    createInterface(child.stdout).on('line', (line) => this.#receive(line, handle));
  }

  async request<Result>(method: string, params: object, limitSeconds?: number): Promise<Result> {
    const id = ++this.#lastId;
    const { promise, resolve, reject } = Promise.withResolvers<Message>();
    const giveUp = (why: string): void => reject(new Error(`${why}.`));
    const timer =
      limitSeconds &&
      setTimeout(
        giveUp,
        limitSeconds * 1000,
        `did not answer ${method} in ${limitSeconds} s (env.ACP_START_SECONDS)`,
      );
    void this.#ended.then((how) => giveUp(`${how}, with no answer to ${method}`));
    this.#waiting.set(id, resolve);
    this.#send({ id, method, params });
    const { result, error } = await promise.finally(() => clearTimeout(timer));
    if (error) throw new ErrorReply(error);
    return (result ?? {}) as Result;
  }

  notify(method: string, params: object): void {
    this.#send({ method, params });
  }

  /** Closes its input, and kills it if it does not then end by itself. */
  async close(): Promise<void> {
    this.#process.stdin.end();
    const timer = setTimeout(() => this.kill(), TIME_TO_END_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  async kill(): Promise<void> {
    this.#process.kill('SIGKILL');
    await this.#ended;
  }

  #send(message: Message): void {
    this.#process.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  #receive(line: string, handle: Handler): void {
    try {
      const message: Message & { jsonrpc?: string } = JSON.parse(line, keepDigits);
      if (!message.jsonrpc) throw new TypeError('Not JSON-RPC');
      const { id, method, params } = message;
      if (!method) {
        this.#waiting.get(id)?.(message);
        return;
      }
      const result = handle(method, params);
      if (id === undefined) return;
      this.#send(
        result ? { id, result } : { id, error: { code: METHOD_NOT_FOUND, message: 'Method not found' } },
      );
    } catch {
      // Many programs print a banner or a log among their messages.
      this.#remember(`${line}\n`);
    }
  }

  #remember(text: string): void {
    this.lastWords = (this.lastWords + stripVTControlCharacters(text)).slice(-LAST_WORDS_LENGTH);
  }
}

/** JavaScript would round an id such as 1234567890123456789 in a tool's input. */
function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  if (typeof value !== 'number' || Number.isSafeInteger(value)) return value;
  return (JSON as JSON & { rawJSON(source?: string): unknown }).rawJSON(context?.source);
}
