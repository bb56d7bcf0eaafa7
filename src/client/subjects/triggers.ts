import { readJson } from '../../base/json.ts';
import type { TriggerTypeInfo } from '../../engine/composio/trigger-types.ts';
import type { Firing } from '../../platform/triggers/wire.ts';
import type { Body, Once } from '../calls.ts';
import { messagesOf } from '../node-transport.ts';
import { listMethod, method, Subject } from '../subject.ts';

/** In Composio's V3 form. */
export interface AppEvent {
  id: string;
  timestamp: string;
  metadata: { trigger_slug: string; trigger_id: string };
  data: object;
}

export class Triggers extends Subject {
  type = method(this.api, 'GET /api/v3.1/triggers_types/{slug}');
  create = method(this.api, 'POST /v1/triggers');
  list = listMethod(this.api, 'GET /v1/triggers');
  get = method(this.api, 'GET /v1/triggers/{id}');
  update = method(this.api, 'PATCH /v1/triggers/{id}');
  pause = method(this.api, 'POST /v1/triggers/{id}/pause');
  resume = method(this.api, 'POST /v1/triggers/{id}/resume');
  delete = method(this.api, 'DELETE /v1/triggers/{id}');
  firings = listMethod(this.api, 'GET /v1/triggers/{id}/firings');

  /** What can be watched. */
  types({ toolkit }: { toolkit?: string } = {}): Promise<TriggerTypeInfo[]> {
    return Array.fromAsync(this.api.items('GET /api/v3.1/triggers_types', { toolkit_slugs: toolkit }));
  }

  /** Queues a run by hand. */
  fire(id: string, request?: Body<'POST /v1/triggers/{id}/firings'>, once?: Once): Promise<Firing> {
    return this.api.call('POST /v1/triggers/{id}/firings', { id }, request, once);
  }

  /** Streams apps' events until the connection ends. The first item has no event, only the starting position. */
  async *events(
    options: { instance_id?: string; after?: string; signal?: AbortSignal } = {},
  ): AsyncGenerator<{ position: string | undefined; event: AppEvent | undefined }> {
    const { instance_id, after, signal } = options;
    const query = { instance_id, after: after === undefined ? undefined : Number(after) };
    const body = await this.api.send('GET /v1/trigger_events/stream', query);
    for await (const { id, event, data } of messagesOf(body, signal)) {
      yield { position: id, event: event === 'open' ? undefined : readJson(data) };
    }
  }
}

/** The URLs to which apps send their events. */
export class InboundWebhooks extends Subject {
  /** The account keeps its URL, and gets this secret or a new one. */
  set = method(this.api, 'POST /v1/inbound_webhooks');
  list = listMethod(this.api, 'GET /v1/inbound_webhooks');
  delete = method(this.api, 'DELETE /v1/inbound_webhooks/{id}');
}
