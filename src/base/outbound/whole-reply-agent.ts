import { Agent, type Dispatcher } from 'undici';

type Handler = Required<Dispatcher.DispatchHandler>;

/**
 * undici reports a reply as cut short if its reader pauses at the last bytes of a stated length and the host then
 * disconnects. This agent lets no reader pause there, which costs nothing, since no more data is coming.
 */
export class WholeReplyAgent extends Agent {
  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    return super.dispatch(options, new ResumingAtEnd(handler));
  }
}

class ResumingAtEnd implements Handler {
  readonly #reader: Dispatcher.DispatchHandler;
  #bytesLeft = Number.NaN;

  constructor(reader: Dispatcher.DispatchHandler) {
    this.#reader = reader;
  }

  onResponseStart(...args: Parameters<Handler['onResponseStart']>): void {
    const [, , headers] = args;
    this.#bytesLeft = Number(headers['content-length']);
    this.#reader.onResponseStart?.(...args);
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#bytesLeft -= chunk.length;
    this.#reader.onResponseData?.(controller, chunk);
    if (this.#bytesLeft === 0) controller.resume();
  }

  onRequestStart(...args: Parameters<Handler['onRequestStart']>): void {
    this.#reader.onRequestStart?.(...args);
  }

  onBodySent(...args: Parameters<Handler['onBodySent']>): void {
    this.#reader.onBodySent?.(...args);
  }

  onRequestSent(...args: Parameters<Handler['onRequestSent']>): void {
    this.#reader.onRequestSent?.(...args);
  }

  onRequestUpgrade(...args: Parameters<Handler['onRequestUpgrade']>): void {
    this.#reader.onRequestUpgrade?.(...args);
  }

  onResponseStarted(...args: Parameters<Handler['onResponseStarted']>): void {
    this.#reader.onResponseStarted?.(...args);
  }

  onResponseEnd(...args: Parameters<Handler['onResponseEnd']>): void {
    this.#reader.onResponseEnd?.(...args);
  }

  onResponseError(...args: Parameters<Handler['onResponseError']>): void {
    this.#reader.onResponseError?.(...args);
  }
}
