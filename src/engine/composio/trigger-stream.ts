import { z } from 'zod';
import { findRow } from '../../base/database/queries.ts';
import type { Parts } from '../../base/parts.ts';
import { eventStream, KEEP_ALIVE_MS, lastEventId, streamPosition } from '../../tenancy/event-stream.ts';
import { checkWatchedKeys, requireValidKey } from '../../tenancy/key-watch.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { getInstance } from '../triggers/instances.ts';
import { eventsTopic } from '../triggers/record.ts';
import { triggerMessage } from './webhook-messages.ts';
import { adminRoute } from './wire.ts';

type TriggerStreamParts = Parts<'db' | 'cipher' | 'clock' | 'log' | 'notifier'>;

/** Each event may be as large as `limits.event_bytes`. */
const EVENTS_PER_READ = 20;

interface Selection {
  workspace_id: string;
  instance_id?: string;
}

export function streamRoute(parts: TriggerStreamParts) {
  return adminRoute({
    method: 'GET',
    path: '/v1/trigger_events/stream',
    name: 'streamTriggerEvents',
    summary: "Follow the events of the workspace's trigger instances. Last-Event-ID resumes it",
    query: z.strictObject({
      instance_id: z.string().optional(),
      after: streamPosition
        .optional()
        .describe('The SSE id of the last event already seen. Without it, the stream begins now'),
    }),
    reply: {
      mediaType: 'text/event-stream',
      description: "An `open` event, then each as Composio's V3 payload",
    },
    async handle({ caller, query: { instance_id, after }, request }) {
      const { workspaceId } = caller;
      if (instance_id !== undefined) await getInstance(parts, workspaceId, instance_id);
      const workspace = { workspace_id: workspaceId };
      const from =
        lastEventId(request) ??
        after ??
        (await findRow(parts.db, 'trigger_counters', workspace))?.last_seq ??
        0;
      const selection = { ...workspace, ...(instance_id && { instance_id }) };
      return eventStream(follow(parts, caller, selection, from, request.signal));
    },
  });
}

async function* follow(
  parts: TriggerStreamParts,
  caller: Caller,
  selection: Selection,
  from: number,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const { db, notifier, cipher } = parts;
  const events = db
    .selectFrom((query) =>
      query
        .selectFrom('trigger_events')
        .selectAll()
        .where((row) => row.and(selection))
        .where('problem', 'is', null)
        .as('events'),
    )
    .innerJoin('trigger_instances', 'trigger_instances.id', 'instance_id')
    .selectAll('events')
    .select(['slug', 'user_id', 'account_id', 'auth_config_id'])
    .orderBy('seq')
    .limit(EVENTS_PER_READ);
  let seq = from;
  let pingAt = performance.now() + KEEP_ALIVE_MS;
  // The `open` event tells a client where to resume if the stream is cut before its first real event.
  yield `id: ${seq}\nevent: open\ndata: {}\n\n`;

  const topic = eventsTopic(selection.workspace_id);
  for await (const _ of notifier.follow(topic, signal)) {
    const page = await events.where('seq', '>', seq).execute();
    // An app's events are private, so the key is checked again before each page is sent.
    if (page.length > 0) await requireValidKey(parts, caller).catch(() => checkWatchedKeys(parts));
    if (signal.aborted) return;
    for (const event of page) {
      seq = event.seq;
      yield `id: ${seq}\ndata: ${JSON.stringify(triggerMessage(cipher, event, event).bodyIn('V3'))}\n\n`;
    }
    if (page.length === EVENTS_PER_READ) notifier.wake(topic);
    if (performance.now() < pingAt) continue;
    pingAt = performance.now() + KEEP_ALIVE_MS;
    yield ': open\n\n';
  }
}
