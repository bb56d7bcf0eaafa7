import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { ApiError, request, withQuery } from './api.ts';

const RETRY_MS = 2000;

interface Follower {
  onEvents(events: EventSourceMessage[]): void;
  /** Null once the stream is open. */
  onError(error: Error | null): void;
  /** Whether a stream that closed has said all that it ever will. */
  isOver(): boolean;
}

/** Follows server-sent events until `signal` aborts, and resumes after a break. EventSource could not send our header. */
export async function follow(path: string, follower: Follower, signal: AbortSignal): Promise<void> {
  let after: string | undefined;
  while (!signal.aborted) {
    try {
      const { body } = await request('GET', withQuery(path, { after }), undefined, signal);
      follower.onError(null);
      const events: EventSourceMessage[] = [];
      const parser = createParser({ onEvent: (event) => events.push(event) });
      const reader = (body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()).getReader();
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        parser.feed(chunk.value);
        after = events.findLast(({ id }) => id)?.id ?? after;
        if (events.length > 0) follower.onEvents(events.splice(0));
      }
      if (follower.isOver()) return;
    } catch (error) {
      if (signal.aborted) return;
      const isRefusal = error instanceof ApiError && error.status >= 400 && error.status < 429;
      follower.onError(isRefusal ? error : new Error('The connection to the server broke. Trying again…'));
      if (isRefusal) return;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
