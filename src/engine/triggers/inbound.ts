import { durably } from '../../base/database/database.ts';
import { updateRows } from '../../base/database/queries.ts';
import { parseJson } from '../../base/documents.ts';
import { invalidField, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { wholeBody } from '../../base/limits.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import { storedProblem } from '../../base/problem.ts';
import { noteNewValue } from '../../credentials/known-values/changes.ts';
import type { Secret } from '../../credentials/secret.ts';
import type { Vault } from '../../credentials/vault.ts';
import { userOf } from '../accounts/accounts.ts';
import type { AccountRow } from '../accounts/rows.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { Delivery, Webhooks } from '../toolkit/trigger.ts';
import { accountFor, readerOf, type TriggerAccountParts } from './account.ts';
import { watchOf } from './instances.ts';
import { type RecordEventParts, record } from './record.ts';
import type { InboundWebhookRow } from './rows.ts';

export type InboundParts = TriggerAccountParts & RecordEventParts & Parts<'vault'>;

/** An account whose app can send webhooks. */
export interface Sender {
  account: AccountRow;
  toolkit: Toolkit;
  webhooks: Webhooks;
}

export async function senderOf(
  parts: Parts<'accounts' | 'catalogs'>,
  workspaceId: string,
  accountId: string,
): Promise<Sender> {
  const account = await parts.accounts.get({ workspaceId }, accountId);
  const toolkit = (await parts.catalogs.of(workspaceId)).toolkit(account.toolkit);
  if (toolkit.webhooks) return { account, toolkit, webhooks: toolkit.webhooks };
  throw invalidField(
    'account_id',
    `is a ${toolkit.name} account. Its triggers only poll, and need no set-up.`,
  );
}

/** An account has one inbound webhook. Saving it again replaces the secret and keeps the URL. */
export async function saveInboundWebhook(
  parts: InboundParts,
  sender: Sender,
  secret: Secret,
): Promise<InboundWebhookRow> {
  const { db, vault, clock } = parts;
  const owner = { workspace_id: sender.account.workspace_id, account_id: sender.account.id };
  await requireActive(parts, sender);
  const changes = {
    ...(await identify(parts, sender)),
    sealed_secret: vault.seal(secret, placeOf(owner)),
    problem: null,
  };
  return durably(db, async (trx) => {
    const inbound = await trx
      .insertInto('inbound_webhooks')
      .values({ id: newId('in'), ...owner, ...changes, created_at: clock.now() })
      .onConflict((conflict) => conflict.column('account_id').doUpdateSet(changes))
      .returningAll()
      .executeTakeFirstOrThrow();
    await noteNewValue(trx, 'inbound_webhooks', inbound);
    return inbound;
  });
}

export function signingSecretOf(vault: Vault, inbound: InboundWebhookRow): Secret {
  return vault.open(inbound.sealed_secret, placeOf(inbound));
}

/** Answers only once the delivery's events are stored. A refusal is stored too, or else only the app would see it. */
export async function receive(parts: InboundParts, id: string, request: Request): Promise<object> {
  const { db, clock, log } = parts;
  const inbound = await db.selectFrom('inbound_webhooks').selectAll().where('id', '=', id).executeTakeFirst();
  if (!inbound) {
    throw new TollgateError(
      'not_found',
      'No account takes webhooks here. Get a URL with: tollgate triggers inbound set ACCOUNT',
    );
  }
  try {
    const sender = await senderOf(parts, inbound.workspace_id, inbound.account_id);
    const delivery = await verifiedDelivery(parts, inbound, sender, request);
    await requireActive(parts, sender);
    const reply = sender.webhooks.answerChallenge?.(delivery.payload) ?? {
      events: (await isForAccount(parts, inbound, sender, delivery))
        ? await dispatch(parts, sender, delivery)
        : 0,
    };
    await updateRows(db, 'inbound_webhooks', { id }, { delivered_at: clock.now() });
    return reply;
  } catch (thrown) {
    const error = explain(thrown, log);
    await updateRows(db, 'inbound_webhooks', { id }, { problem: storedProblem(error, clock.now()) });
    throw error;
  }
}

async function verifiedDelivery(
  { vault, clock, limits }: Parts<'vault' | 'clock' | 'limits'>,
  inbound: InboundWebhookRow,
  { toolkit, webhooks }: Sender,
  request: Request,
): Promise<Delivery> {
  const { headers } = request;
  const body = await wholeBody(request, 'The event', limits, 'event_bytes');
  const secret = signingSecretOf(vault, inbound);
  if (!webhooks.isAuthentic({ headers, body }, (...signed) => secret.sign(...signed), clock.now())) {
    throw new TollgateError(
      'invalid_signature',
      `The signature is missing, wrong or too old. Check that ${toolkit.name} and Tollgate have the same secret, and that this server's clock is right.`,
    );
  }
  if (headers.get('content-type')?.startsWith('application/x-www-form-urlencoded')) {
    throw new TollgateError(
      'invalid_json',
      `The event was sent as a form. In ${toolkit.name}, set the webhook's content type to application/json.`,
    );
  }
  return { headers, payload: parseJson(body, limits) };
}

async function requireActive(parts: Parts<'accounts'>, { account, toolkit }: Sender): Promise<void> {
  await accountFor(parts, userOf(account), toolkit, account.id);
}

async function identify(
  parts: InboundParts,
  { account, toolkit, webhooks }: Sender,
): Promise<Pick<InboundWebhookRow, 'installation' | 'identified_at'>> {
  const identified_at = parts.clock.now();
  const installation = await webhooks.installations?.ofAccount(readerOf(parts, toolkit, account));
  return { installation: installation ?? null, identified_at };
}

async function isForAccount(
  parts: InboundParts,
  inbound: InboundWebhookRow,
  sender: Sender,
  { payload }: Delivery,
): Promise<boolean> {
  const installations = sender.webhooks.installations?.ofDelivery(payload);
  if (!installations) return true;
  // An account that was connected again may be someone else's now.
  const isStale = (sender.account.connected_at ?? 0) > inbound.identified_at;
  const identity = isStale ? await identify(parts, sender) : inbound;
  if (isStale) await updateRows(parts.db, 'inbound_webhooks', { id: inbound.id }, identity);
  return installations.some((each) => each === identity.installation);
}

/** An instance that fails holds up no other, and its next poll finds the event. */
async function dispatch(parts: InboundParts, { account }: Sender, delivery: Delivery): Promise<number> {
  const instances = await parts.db
    .selectFrom('trigger_instances')
    .selectAll()
    .where('account_id', '=', account.id)
    .where('disabled_at', 'is', null)
    .execute();
  let count = 0;
  for (const instance of instances) {
    try {
      const watch = await watchOf(parts, instance);
      const events = watch.watcher.receive?.(delivery) ?? [];
      if (events.length > 0) count += await record(parts, instance, watch, events);
    } catch (err) {
      parts.log.error({ err, trigger_instance: instance.id }, 'could not take a webhook');
    }
  }
  return count;
}

function placeOf(owner: Pick<InboundWebhookRow, 'workspace_id' | 'account_id'>): string {
  return `inbound_webhooks/${owner.workspace_id}/${owner.account_id}`;
}
