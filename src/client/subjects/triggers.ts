import { readJson } from '../../base/json.ts';
import type { TriggerTypeInfo } from '../../engine/composio/trigger-types.ts';
import type { InboundWebhook, SavedInboundWebhook } from '../../engine/triggers/inbound-routes.ts';
import type { FireRequest } from '../../platform/triggers/firing-routes.ts';
import type { Firing, Trigger, TriggerChanges, TriggerDefinition } from '../../platform/triggers/wire.ts';
import { Deletable, type Deleted, Listed, type ListOptions } from '../subject.ts';
import { ENGINE, messagesOf, type Once, part, withQuery } from '../transport.ts';

/** In Composio's V3 form. */
export interface AppEvent {
  id: string;
  timestamp: string;
  metadata: { trigger_slug: string; trigger_id: string };
  data: object;
}

const TYPES = `${ENGINE}/triggers_types`;

export class Triggers extends Deletable<Trigger> {
  protected readonly path = '/v1/triggers';

  /** What can be watched. */
  types({ toolkit }: { toolkit?: string } = {}): Promise<TriggerTypeInfo[]> {
    return this.http.engineItems(TYPES, { toolkit_slugs: toolkit });
  }

  type(slug: string): Promise<TriggerTypeInfo> {
    return this.http.json('GET', `${TYPES}/${part(slug)}`);
  }

  create(definition: TriggerDefinition): Promise<Trigger> {
    return this.http.json('POST', this.path, definition);
  }

  update(id: string, changes: TriggerChanges): Promise<Trigger> {
    return this.http.json('PATCH', this.pathOf(id), changes);
  }

  pause(id: string): Promise<Trigger> {
    return this.http.json('POST', this.pathOf(id, '/pause'));
  }

  resume(id: string): Promise<Trigger> {
    return this.http.json('POST', this.pathOf(id, '/resume'));
  }

  /** Queues a run by hand. */
  fire(id: string, request: FireRequest = {}, once?: Once): Promise<Firing> {
    return this.http.json('POST', this.pathOf(id, '/firings'), request, once);
  }

  firings(id: string, options?: ListOptions<{ status?: Firing['status'] }>): Promise<Firing[]> {
    return Array.fromAsync(this.http.items<Firing>(this.pathOf(id, '/firings'), options));
  }

  /** Apps' events as they come, until the connection ends. First, with no event, the position that it begins at. */
  async *events({
    signal,
    ...query
  }: {
    instance_id?: string;
    after?: string;
    signal?: AbortSignal;
  } = {}): AsyncGenerator<{
    position: string | undefined;
    event: AppEvent | undefined;
  }> {
    const body = await this.http.send('GET', withQuery('/v1/trigger_events/stream', query));
    for await (const { id, event, data } of messagesOf(body, signal)) {
      yield { position: id, event: event === 'open' ? undefined : readJson(data) };
    }
  }
}

/** The URLs at which apps tell of their events. */
export class InboundWebhooks extends Listed<InboundWebhook> {
  protected readonly path = '/v1/inbound_webhooks';

  /** The account keeps its URL, and gets this secret or a new one. */
  set(webhook: { account_id: string; secret?: string }): Promise<SavedInboundWebhook> {
    return this.http.json('POST', this.path, webhook);
  }

  delete(id: string): Promise<Deleted> {
    return this.http.json('DELETE', this.pathOf(id));
  }
}
