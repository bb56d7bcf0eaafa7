import { addAbortSignal, Readable } from 'node:stream';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { List } from '../base/paging.ts';
import type { Page } from '../engine/api/wire.ts';
import type { InboundWebhook, SavedInboundWebhook } from '../engine/triggers/inbound-routes.ts';
import type { TriggerTypeInfo } from '../engine/triggers/type-routes.ts';
import type { FireRequest } from '../platform/automation/firing-routes.ts';
import type { Firing, Trigger, TriggerChanges, TriggerDefinition } from '../platform/automation/wire.ts';
import type { Delivery, Webhook } from '../platform/webhooks/wire.ts';
import type { Transport } from './transport.ts';

export type { Firing, Trigger, TriggerChanges, TriggerTypeInfo };

/** In Composio's V3 form. */
export interface AppEvent {
  id: string;
  timestamp: string;
  metadata: { trigger_slug: string; trigger_id: string };
  data: object;
}

const TYPES = '/api/v3.1/triggers_types';
const part = encodeURIComponent;
const idOf = ({ id }: { id: string }): string => id;

/** Triggers, the webhooks that come in for them, and the webhooks that go out. */
export class TriggersClient {
  readonly #http: Transport;

  constructor(http: Transport) {
    this.#http = http;
  }

  async listTypes(toolkit = ''): Promise<TriggerTypeInfo[]> {
    const query = toolkit && `?toolkit_slugs=${part(toolkit)}`;
    return (await this.#http.json<Page<TriggerTypeInfo>>('GET', TYPES + query)).items;
  }

  getType(slug: string): Promise<TriggerTypeInfo> {
    return this.#http.json('GET', `${TYPES}/${part(slug)}`);
  }

  create(definition: TriggerDefinition): Promise<Trigger> {
    return this.#http.json('POST', '/v1/triggers', definition);
  }

  list(): Promise<Trigger[]> {
    return this.#http.all<Trigger>('/v1/triggers', idOf);
  }

  get(name: string): Promise<Trigger> {
    return this.#http.json('GET', `/v1/triggers/${part(name)}`);
  }

  update(name: string, changes: TriggerChanges): Promise<Trigger> {
    return this.#http.json('PATCH', `/v1/triggers/${part(name)}`, changes);
  }

  act(name: string, action: 'pause' | 'resume'): Promise<Trigger> {
    return this.#http.json('POST', `/v1/triggers/${part(name)}/${action}`);
  }

  delete(name: string): Promise<unknown> {
    return this.#http.json('DELETE', `/v1/triggers/${part(name)}`);
  }

  async listFirings(name: string, limit: number): Promise<Firing[]> {
    return (await this.#http.json<List<Firing>>('GET', `/v1/triggers/${part(name)}/firings?limit=${limit}`))
      .data;
  }

  fire(name: string, request: FireRequest): Promise<Firing> {
    return this.#http.json('POST', `/v1/triggers/${part(name)}/firings`, request);
  }

  /** First, with no event, the position that it begins at. It ends, or throws, when the connection does. */
  async *streamEvents(
    { instanceId, after }: { instanceId: string | undefined; after: string | undefined },
    signal: AbortSignal,
  ): AsyncGenerator<{ position: string | undefined; event: AppEvent | undefined }> {
    const query = new URLSearchParams({
      ...(instanceId && { instance_id: instanceId }),
      ...(after && { after }),
    });
    const body = await this.#http.send('GET', `/v1/trigger_events/stream?${query}`);
    const text = Readable.toWeb(addAbortSignal(signal, body)).pipeThrough(new TextDecoderStream());
    for await (const { id, event, data } of text.pipeThrough(new EventSourceParserStream())) {
      yield { position: id, event: event === 'open' ? undefined : JSON.parse(data) };
    }
  }

  saveInbound(account_id: string, secret: string | undefined): Promise<SavedInboundWebhook> {
    return this.#http.json('POST', '/v1/inbound_webhooks', { account_id, secret });
  }

  listInbound(): Promise<InboundWebhook[]> {
    return this.#http.all<InboundWebhook>('/v1/inbound_webhooks', idOf);
  }

  deleteInbound(id: string): Promise<unknown> {
    return this.#http.json('DELETE', `/v1/inbound_webhooks/${part(id)}`);
  }

  createWebhook(url: string, events: string[] | undefined): Promise<Webhook> {
    return this.#http.json('POST', '/v1/webhooks', { url, events });
  }

  listWebhooks(): Promise<Webhook[]> {
    return this.#http.all<Webhook>('/v1/webhooks', idOf);
  }

  rotateWebhookSecret(id: string): Promise<Webhook> {
    return this.#http.json('POST', `/v1/webhooks/${part(id)}/rotate_secret`);
  }

  deleteWebhook(id: string): Promise<unknown> {
    return this.#http.json('DELETE', `/v1/webhooks/${part(id)}`);
  }

  async listDeliveries(id: string, limit: number, status = ''): Promise<Delivery[]> {
    const query = `limit=${limit}${status && `&status=${status}`}`;
    return (await this.#http.json<List<Delivery>>('GET', `/v1/webhooks/${part(id)}/deliveries?${query}`))
      .data;
  }

  /** Without a delivery, all that have not arrived. Returns how many. */
  async replay(id: string, delivery: string | undefined): Promise<number> {
    const path = `/v1/webhooks/${part(id)}${delivery ? `/deliveries/${part(delivery)}` : ''}/replay`;
    return (await this.#http.json<{ replayed?: number }>('POST', path)).replayed ?? 1;
  }
}
