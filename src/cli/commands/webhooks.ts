import { counted, printTable } from '../terminal.ts';
import { type OutputOptions, printJson } from './output.ts';
import { report, withTriggers } from './trigger-client.ts';

export async function create(url: string, options: OutputOptions & { event?: string[] }): Promise<void> {
  const webhook = await withTriggers(options, (triggers) => triggers.createWebhook(url, options.event));
  report(options, webhook, `Created ${webhook.id}. Its secret is shown only now:\n${webhook.secret}`);
}

export async function list(options: OutputOptions): Promise<void> {
  const all = await withTriggers(options, (triggers) => triggers.listWebhooks());
  if (options.json) return printJson(all);
  printTable(
    ['ID', 'URL', 'FORMAT', 'EVENTS'],
    all.map(({ id, url, format, events }) => [id, url, format, events.join(', ')]),
    'No webhooks yet. Add one with: tollgate webhooks create URL',
  );
}

export async function deliveries(
  id: string,
  options: OutputOptions & { status?: string; limit: number },
): Promise<void> {
  const found = await withTriggers(options, (triggers) =>
    triggers.listDeliveries(id, options.limit, options.status),
  );
  if (options.json) return printJson(found);
  printTable(
    ['ID', 'EVENT', 'AT', 'STATUS', 'ATTEMPTS', 'NEXT', 'ERROR'],
    found.map(({ id, type, created_at, status, attempts, next_attempt_at }) => [
      id,
      type,
      created_at,
      status,
      String(attempts.length),
      next_attempt_at ?? '',
      attempts.at(-1)?.error ?? '',
    ]),
    'No such deliveries in the last 30 days.',
  );
}

export async function replay(
  id: string,
  delivery: string | undefined,
  options: OutputOptions,
): Promise<void> {
  const replayed = await withTriggers(options, (triggers) => triggers.replay(id, delivery));
  report(options, { replayed }, `Queued ${counted(replayed, 'event')} to be sent again.`);
}

export async function rotate(id: string, options: OutputOptions): Promise<void> {
  const webhook = await withTriggers(options, (triggers) => triggers.rotateWebhookSecret(id));
  report(
    options,
    webhook,
    `The old secret signs too for a day. The new one is shown only now:\n${webhook.secret}`,
  );
}

export async function remove(id: string, options: OutputOptions): Promise<void> {
  report(options, await withTriggers(options, (triggers) => triggers.deleteWebhook(id)), `Deleted ${id}.`);
}
