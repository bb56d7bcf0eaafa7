import type { EventSourceMessage } from 'eventsource-parser';
import { ApiError } from '../../src/client/api-error.ts';
import type { Line } from '../../src/client/calls.ts';
import { eventBatches } from '../../src/client/transport.ts';
import { api } from './api.ts';

const RETRY_MS = 1000;

export type StreamLine = Line & `GET ${string}/{id}/${'logs' | 'events/stream'}`;

interface Follower {
  onEvents(events: EventSourceMessage[]): void;
  /** Null once the stream is open. */
  onError(error: Error | null): void;
  /** Whether a stream that closed has said all that it ever will. */
  isOver(): boolean;
}

/**
 * Follows server-sent events until `leaving` aborts, and resumes after a break. EventSource could not send our header.
 * A hidden tab lets go, because a browser has only six connections to a server for all its tabs.
 */
export async function follow(
  line: StreamLine,
  id: string,
  follower: Follower,
  leaving: AbortSignal,
): Promise<void> {
  let after: number | undefined;
  for (; !leaving.aborted; await new Promise((resolve) => setTimeout(resolve, RETRY_MS))) {
    if (document.hidden) continue;
    const attempt = new AbortController();
    const signal = AbortSignal.any([leaving, attempt.signal]);
    document.addEventListener('visibilitychange', () => attempt.abort(), { signal });
    try {
      const { body } = await api.send(line, { id, after }, undefined, { signal });
      follower.onError(null);
      for await (const batch of eventBatches(body as ReadableStream)) {
        // An error says that the sign-in has ended. The next attempt is refused for the same reason, which is then shown.
        const events = batch.filter(({ event }) => event !== 'error');
        const lastId = events.findLast((event) => event.id)?.id;
        if (lastId) after = Number(lastId);
        if (events.length > 0) follower.onEvents(events);
      }
      if (follower.isOver()) return;
    } catch (error) {
      if (error instanceof ApiError && error.status && error.status >= 400 && error.status < 429)
        return follower.onError(error);
      if (!signal.aborted) follower.onError(new Error('The connection to the server broke. Trying again…'));
    } finally {
      attempt.abort();
    }
  }
}
