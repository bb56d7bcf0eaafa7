import { AsyncLocalStorage } from 'node:async_hooks';
import { ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';
import { SECOND } from '../../../base/clock.ts';
import { TollgateError } from '../../../base/errors.ts';
import { currentReplyClaim } from '../../../base/reply-memory.ts';
import { AppRefusal, OutcomeUnknown } from '../../toolkit/app.ts';
import type { ServerUse } from '../mcp-server.ts';
import type { Contents } from './messages.ts';

/** A reply's stream has this long to end after its result, since cutting it costs the connection. */
const LINGER_MS = SECOND;

/** A session outlives the call that opened it. Each later call sends through its own `App`, with its own credential. */
const calls = new AsyncLocalStorage<Call>();

type CallUse = Pick<ServerUse, 'app' | 'source' | 'signal'>;

/** The server answered in a way that the other transport may explain. */
export class WrongTransport extends TollgateError {
  constructor(serverName: string) {
    super('app_error', `${serverName} did not answer as an MCP server does.`);
  }
}

export function currentCall(): Call | undefined {
  return calls.getStore();
}

/** One piece of work of the MCP client, such as a handshake or a tool's call, and what its transport learns meanwhile. */
export class Call {
  readonly use: CallUse;
  readonly serverName: string;
  /** Holds the tool's result in the budget for replies. */
  readonly claim = currentReplyClaim();
  /** Each ends one of its requests that is still open. */
  readonly requests = new Set<AbortController>();
  /** Why its latest request failed, in better words than the MCP client's. */
  failure: unknown;
  /** The server accepted a tool call, so the tool may have run even if a later request is refused. */
  hasCalled = false;
  /** The full contents of the tool's result. */
  contents: Contents | undefined;
  isOver = false;
  readonly #cancelled = new AbortController();
  readonly #broken = Promise.withResolvers<never>();

  constructor(use: CallUse, serverName: string) {
    this.use = use;
    this.serverName = serverName;
  }

  /** Runs `work`, which passes its signal to the MCP client. Whatever goes wrong is a TollgateError. */
  async run<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { signal } = this.use;
    const cancel = (): void => this.#cancel(signal?.reason);
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    try {
      const result = await Promise.race([
        this.#broken.promise,
        this.enter(() => work(this.#cancelled.signal)),
      ]);
      if (this.requests.size > 0) setTimeout(() => this.#endRequests(), LINGER_MS).unref();
      return result;
    } catch (error) {
      this.#endRequests();
      throw this.#explain(error);
    } finally {
      this.isOver = true;
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Whatever the MCP client sends within `work` goes through this call's app. */
  enter<Result>(work: () => Result): Result {
    return calls.run(this, work);
  }

  /** Fails the call at once. The MCP client would wait out its time limit for an answer that cannot come. */
  breakOff(cause?: unknown): void {
    if (this.isOver) return;
    const isExplained = cause instanceof WrongTransport || Object(cause).code === 'request_too_large';
    this.#broken.reject(isExplained ? cause : this.#brokenOff());
    this.#cancel('The reply broke off.');
  }

  #cancel(reason: unknown): void {
    this.enter(() => this.#cancelled.abort(reason));
  }

  #endRequests(): void {
    for (const request of this.requests) request.abort();
  }

  #brokenOff(): TollgateError {
    const advice = this.hasCalled ? 'The tool may have run: check before you call it again.' : 'Try again.';
    const Failure = this.hasCalled ? OutcomeUnknown : TollgateError;
    return new Failure('app_error', `${this.serverName} broke off its reply. ${advice}`);
  }

  #explain(error: unknown): unknown {
    const name = this.serverName;
    if (error instanceof TollgateError) return error;
    if (error instanceof ProtocolError)
      return new TollgateError('app_error', `${name} answered: ${error.message.slice(0, 1000)}`);
    if (this.hasCalled && this.failure instanceof AppRefusal) return this.#brokenOff();
    const problem = isTimeout(error) ? 'did not answer in time' : 'did not answer as an MCP server does';
    const Failure = this.hasCalled || isTimeout(error) ? OutcomeUnknown : TollgateError;
    return this.failure ?? new Failure('app_error', `${name} ${problem}.`, { cause: error });
  }
}

export function isTimeout(error: unknown): boolean {
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
}
