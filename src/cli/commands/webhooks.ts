import type { Delivery } from '../../client/index.ts';
import { counted } from '../terminal.ts';
import { type ListOptions, type OutputOptions, report, reportList } from './output.ts';

export function create(url: string, options: OutputOptions & { event?: string[] }): Promise<void> {
  return report(
    options,
    (client) => client.webhooks.create({ url, events: options.event }),
    ({ id, secret }) => `Created ${id}. Its secret is shown only now:\n${secret}`,
  );
}

export function list(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.webhooks.list(),
    {
      ID: ({ id }) => id,
      URL: ({ url }) => url,
      FORMAT: ({ format }) => format,
      EVENTS: ({ events }) => events.join(', '),
    },
    'No webhooks yet. Add one with: tollgate webhooks create URL',
  );
}

export function deliveries(
  webhookId: string,
  { limit, status, ...options }: ListOptions & { status?: Delivery['status'] },
): Promise<void> {
  return reportList(
    options,
    (client) => client.webhooks.deliveries(webhookId, { limit, status }),
    {
      ID: ({ id }) => id,
      EVENT: ({ type }) => type,
      AT: ({ created_at }) => created_at,
      STATUS: (delivery) => delivery.status,
      ATTEMPTS: ({ attempts }) => attempts.length,
      NEXT: ({ next_attempt_at }) => next_attempt_at,
      ERROR: ({ attempts }) => attempts.at(-1)?.error,
    },
    'No such deliveries lately.',
  );
}

export function replay(id: string, delivery: string | undefined, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.webhooks.replay(id, delivery),
    ({ replayed }) => `Queued ${counted(replayed, 'event')} to be sent again.`,
  );
}

export function rotate(id: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.webhooks.rotateSecret(id),
    ({ secret }) => `The old secret signs too for a day. The new one is shown only now:\n${secret}`,
  );
}

export function remove(id: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.webhooks.delete(id),
    () => `Deleted ${id}.`,
  );
}
