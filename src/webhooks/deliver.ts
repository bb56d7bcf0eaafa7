import { request } from 'undici';
import { z } from 'zod';
import { HOUR, isoTime, SECOND } from '../base/clock.ts';
import { endpointOf, formatEndpoint } from '../base/hosts.ts';
import { readJson } from '../base/json.ts';
import { unreachable } from '../base/outbound/outbound.ts';
import type { Parts } from '../base/parts.ts';
import { backoffMs } from '../base/problem.ts';
import { VERSION } from '../base/version.ts';
import { timestamp } from '../base/wire.ts';
import { type Ids, workOnDueRows } from '../base/work/claims.ts';
import { signedHeaders } from '../credentials/webhook-signature.ts';
import { payloadOf } from './outbox.ts';
import type { DeliveryRow, WebhookRow } from './rows.ts';
import { Webhooks } from './store.ts';

export type DeliverParts = Parts<
  'db' | 'cipher' | 'clock' | 'instance' | 'log' | 'notifier' | 'outbound' | 'vault'
>;

const TIMEOUT_MS = 15 * SECOND;
/** Deliveries to one webhook. */
const AT_ONCE = 8;
const FIRST_WAIT_MS = 2 * SECOND;
const LONGEST_WAIT_MS = 6 * HOUR;
/** All the attempts together take about three days. */
const MAX_ATTEMPTS = 25;

export const attemptSchema = z.object({
  at: timestamp,
  response_status: z.int().nullable(),
  error: z.string().nullable(),
});

type Attempt = z.infer<typeof attemptSchema>;
type Outcome = Omit<Attempt, 'at'> & { retryAfterMs?: number };

/** Empties the outbox, until `stopping` aborts. */
export function deliver(parts: DeliverParts, stopping: AbortSignal): Promise<void> {
  const { db, clock } = parts;
  const dueDeliveries = (): Ids<'deliveries'> =>
    db.selectFrom('deliveries').select('id').where('next_attempt_at', '<=', clock.now());

  async function work(id: string): Promise<void> {
    while (!stopping.aborted) {
      const webhook = await db.selectFrom('webhooks').selectAll().where('id', '=', id).executeTakeFirst();
      if (webhook?.claimed_by !== parts.instance.id) return;
      const batch = await dueDeliveries()
        .clearSelect()
        .selectAll()
        .where('webhook_id', '=', id)
        .orderBy('next_attempt_at')
        .limit(AT_ONCE)
        .execute();
      if (batch.length === 0) return;
      await Promise.all(batch.map((delivery) => attempt(parts, webhook, delivery, stopping)));
    }
  }

  const due = (): Ids<'webhooks'> =>
    db
      .selectFrom('webhooks')
      .select('id')
      .where(({ exists, ref }) => exists(dueDeliveries().where('webhook_id', '=', ref('webhooks.id'))));
  return workOnDueRows(parts, { holder: 'webhooks.claimed_by', due, work }, stopping);
}

async function attempt(
  parts: Parts<'db' | 'cipher' | 'clock' | 'outbound' | 'vault'>,
  webhook: WebhookRow,
  delivery: DeliveryRow,
  stopping: AbortSignal,
): Promise<void> {
  const { db, clock } = parts;
  const at = isoTime(clock.now());
  const { retryAfterMs = 0, ...outcome } = await send(parts, webhook, delivery);
  // A shutdown cuts the connection, which is not the receiver's failure.
  if (outcome.error && stopping.aborted) return;

  const failures = delivery.failures + (outcome.error ? 1 : 0);
  const status = !outcome.error ? 'delivered' : failures < MAX_ATTEMPTS ? 'pending' : 'failed';
  // The jitter spreads out the deliveries that failed together.
  const backoff = backoffMs(failures, FIRST_WAIT_MS, LONGEST_WAIT_MS) * (1 + Math.random() / 10);
  const waitMs = Math.round(Math.max(backoff, Math.min(retryAfterMs, LONGEST_WAIT_MS)));
  const attempts: Attempt[] = [...readJson(delivery.attempts), { at, ...outcome }];
  await db.transaction().execute(async (trx) => {
    // Lock the webhook before the delivery, in the same order as deleting a webhook does.
    await trx.selectFrom('webhooks').select('id').where('id', '=', webhook.id).forKeyShare().execute();
    const own = trx.updateTable('deliveries').where('id', '=', delivery.id);
    await own.set({ attempts: JSON.stringify(attempts.slice(-MAX_ATTEMPTS)) }).execute();
    // This skips a delivery that was replayed meanwhile, and so is due again.
    await own
      .set({ status, failures, next_attempt_at: status === 'pending' ? clock.now() + waitMs : null })
      .where('next_attempt_at', '=', delivery.next_attempt_at)
      .execute();
  });
}

/** The reply's body is not kept, or a webhook could be used to read whatever the server can reach. */
async function send(
  parts: Parts<'db' | 'cipher' | 'clock' | 'outbound' | 'vault'>,
  webhook: WebhookRow,
  delivery: DeliveryRow,
): Promise<Outcome> {
  const body = payloadOf(parts.cipher, delivery);
  const secrets = new Webhooks(parts).secretsOf(webhook);
  const signed = signedHeaders(webhook.format, secrets, { id: delivery.event_id, body }, parts.clock.now());
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const reply = await request(webhook.url, {
      method: 'POST',
      dispatcher: parts.outbound.named,
      headers: { ...signed, 'user-agent': `Tollgate/${VERSION}` },
      body,
      signal,
    });
    await reply.body.dump();
    return {
      response_status: reply.statusCode,
      error: describeStatus(reply.statusCode),
      retryAfterMs: Number(reply.headers['retry-after']) * SECOND || 0,
    };
  } catch (error) {
    const late = `The receiver gave no answer in ${TIMEOUT_MS / SECOND} seconds. Have it answer before it does its work.`;
    return {
      response_status: null,
      error: signal.aborted ? late : describeFailure(new URL(webhook.url), error),
    };
  }
}

function describeStatus(status: number): string | null {
  if (status < 300) return null;
  const fix = status < 400 ? ' Redirects are not followed: give the webhook the final URL.' : '';
  return `The receiver answered ${status}.${fix}`;
}

function describeFailure(url: URL, error: unknown): string {
  const { code, message } = unreachable(url.host, error);
  if (code !== 'private_address') return message;
  return `${url.hostname} is at a private address. To reach it, the operator lists "${formatEndpoint(endpointOf(url))}" under outbound.allow_private in tollgate.toml, and restarts the server.`;
}
