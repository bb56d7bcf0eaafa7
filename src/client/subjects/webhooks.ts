import type { Delivery, Webhook } from '../../webhooks/wire.ts';
import { Deletable, type ListOptions } from '../subject.ts';
import { part } from '../transport.ts';

/** The URLs to which the workspace's events go. */
export class Webhooks extends Deletable<Webhook> {
  protected readonly path = '/v1/webhooks';

  /** Only this reply has the secret. */
  create(webhook: { url: string; events?: string[] }): Promise<Webhook> {
    return this.http.json('POST', this.path, webhook);
  }

  update(id: string, changes: { url?: string; events?: string[]; base_version?: number }): Promise<Webhook> {
    return this.http.json('PATCH', this.pathOf(id), changes);
  }

  rotateSecret(id: string): Promise<Webhook> {
    return this.http.json('POST', this.pathOf(id, '/rotate_secret'));
  }

  deliveries(id: string, options?: ListOptions<{ status?: Delivery['status'] }>): Promise<Delivery[]> {
    return Array.fromAsync(this.http.items<Delivery>(this.pathOf(id, '/deliveries'), options));
  }

  /** Sends one delivery again or, without one, all that have not arrived. */
  async replay(id: string, deliveryId?: string): Promise<{ replayed: number }> {
    const path = this.pathOf(id, `${deliveryId ? `/deliveries/${part(deliveryId)}` : ''}/replay`);
    return { replayed: (await this.http.json<{ replayed?: number }>('POST', path)).replayed ?? 1 };
  }
}
