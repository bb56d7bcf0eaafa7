import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { MINUTE, SECOND } from '../../../base/clock.ts';
import { TollgateError } from '../../../base/errors.ts';
import type { JsonObject } from '../../../base/json.ts';
import type { AppEvent } from '../../../credentials/app-messages.ts';
import { scrubInPieces } from '../../../credentials/scrubber/in-pieces.ts';
import { asObject, asText } from '../../openapi/json.ts';
import { type Call, currentCall, WrongTransport } from './call.ts';
import { isAnswer, messagesIn, shortened } from './messages.ts';

/** A server names its endpoint at once. A stream that stays silent is streamable HTTP's. */
const ENDPOINT_WAIT_MS = 5 * SECOND;

/** The streams on which nothing is awaited. One that has been here too long, or is crowded out, is closed. */
const idle = new LRUCache<SseTransport, true>({
  max: 500,
  ttl: 10 * MINUTE,
  ttlAutopurge: true,
  disposeAfter(_value, transport, reason) {
    if (reason === 'expire' || reason === 'evict') void transport.close();
  },
});

/**
 * MCP's older HTTP+SSE: one long GET brings all that the server says, and names the endpoint to POST messages to.
 * The MCP client's own would make requests by itself, and could not keep to the budget for replies.
 */
export class SseTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #stream = new AbortController();
  /** By the id of its request, which is also its token for progress. */
  readonly #waiting = new Map<string, Call>();
  #endpoint = '';

  async start(): Promise<void> {
    const { use, serverName } = currentCall() as Call;
    const headers = { accept: 'text/event-stream' };
    const { events, url } = await use.app({
      method: 'GET',
      path: '',
      headers,
      eventsUntil: this.#stream.signal,
    });
    if (!events) throw new WrongTransport(serverName);
    const named = Promise.withResolvers<string | undefined>();
    const timer = setTimeout(() => named.resolve(undefined), ENDPOINT_WAIT_MS);
    void this.#listen(events, named.resolve);
    const address = await named.promise;
    clearTimeout(timer);
    if (!address) throw new WrongTransport(serverName);
    // The app would refuse to send there too. This says why.
    const endpoint = URL.parse(address, url);
    if (endpoint?.origin !== new URL(url).origin)
      throw new TollgateError(
        'app_error',
        `${serverName} wants its messages sent to another origin than its own, so none was sent.`,
      );
    this.#endpoint = endpoint.href;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const call = currentCall() as Call;
    const { id, method, params } = message as JsonObject;
    if (method === 'notifications/cancelled') this.#stopWaiting(String(asObject(params).requestId));
    else if (method && id !== undefined) {
      this.#waiting.set(String(id), call);
      idle.delete(this);
    }
    // The answer may come before the POST's own reply does.
    if (method === 'tools/call') call.hasCalled = true;
    try {
      await call.use.app({ method: 'POST', ownUrl: this.#endpoint, body: message });
    } catch (error) {
      if (method) this.#stopWaiting(String(id));
      throw error;
    }
  }

  async close(): Promise<void> {
    if (this.#stream.signal.aborted) return;
    this.#stream.abort();
    idle.delete(this);
    this.onclose?.();
  }

  async #listen(events: AsyncIterable<AppEvent>, onEndpoint: (address?: string) => void): Promise<void> {
    let failure: unknown;
    try {
      for await (const event of events) {
        if (event.type === 'endpoint') onEndpoint(asText(event.data));
        else if ((event.type ?? 'message') === 'message')
          for (const message of messagesIn(event.data)) await this.#deliver(message, event);
      }
    } catch (error) {
      failure = error;
    }
    onEndpoint();
    for (const call of this.#waiting.values()) call.breakOff(failure);
    await this.close();
  }

  async #deliver(message: JsonObject, { markAsAnswer }: AppEvent): Promise<void> {
    const id = String(message.id ?? asObject(message.params).progressToken);
    const isRequest = 'method' in message && 'id' in message;
    // Any call can answer a request of the server's, such as a ping. Between calls there is no credential to do it with.
    const call = isRequest ? this.#waiting.values().next().value : this.#waiting.get(id);
    if (!call) return;
    if (isAnswer(message)) markAsAnswer(call.hasCalled ? call.claim : undefined);
    // The stream is scrubbed of the values that were known when it opened, and the call may have newer ones.
    const { source } = call.use;
    const [{ scrubber }, known] = await Promise.all([source.current(), source.known?.()]);
    const clean = await scrubInPieces(known ? scrubber.and(known) : scrubber, message);
    if (isAnswer(message)) this.#stopWaiting(id);
    call.enter(() => this.onmessage?.(shortened(clean, call) as JSONRPCMessage));
  }

  #stopWaiting(id: string): void {
    this.#waiting.delete(id);
    if (this.#waiting.size === 0 && !this.#stream.signal.aborted) idle.set(this, true);
  }
}
