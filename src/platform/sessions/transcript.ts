import { isoTime } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import { readJson } from '../../base/json.ts';
import { type List, listBy, mapList } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { KEEP_ALIVE_MS } from '../../tenancy/event-stream.ts';
import type { SessionEvent } from './events.ts';
import { eventsTopic } from './store.ts';

const EVENTS_PER_READ = 100;

export async function readEvents(
  db: Database,
  sessionId: string,
  page: { after: number; limit: number },
): Promise<List<SessionEvent>> {
  const events = db
    .selectFrom('events')
    .select(['seq', 'type', 'run_id', 'created_at', 'data'])
    .where('session_id', '=', sessionId);
  return mapList(
    await listBy(events, 'seq', 'asc', page),
    (row) => ({ ...row, created_at: isoTime(row.created_at), data: readJson(row.data) }) as SessionEvent,
  );
}

/** The transcript as server-sent events. It reads only as fast as its client, and ends when the session has. */
export async function* streamEvents(
  { db, notifier }: Parts<'db' | 'notifier'>,
  sessionId: string,
  afterSeq: number,
  signal: AbortSignal,
): AsyncGenerator<string> {
  let seq = afterSeq;
  let quietSince = Number.NEGATIVE_INFINITY;
  for await (const _ of notifier.follow(eventsTopic(sessionId), signal)) {
    const { status, last_seq } = await db
      .selectFrom('sessions')
      .select(['status', 'last_seq'])
      .where('id', '=', sessionId)
      .executeTakeFirstOrThrow();
    while (seq < last_seq) {
      const { data: events } = await readEvents(db, sessionId, { after: seq, limit: EVENTS_PER_READ });
      yield events
        .map((event) => `id: ${event.seq}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
        .join('');
      seq = events.at(-1)?.seq ?? last_seq;
    }
    if (status === 'ended' || status === 'failed') return;
    if (performance.now() - quietSince >= KEEP_ALIVE_MS) {
      quietSince = performance.now();
      yield ': open\n\n';
    }
  }
}
