import { sql } from 'kysely';
import { z } from 'zod';
import { DAY } from '../base/clock.ts';
import { differenceOf, requireBase } from '../base/conflicts.ts';
import { durably } from '../base/database/database.ts';
import { findRow } from '../base/database/queries.ts';
import { notFound } from '../base/errors.ts';
import { newId } from '../base/ids.ts';
import { readJson } from '../base/json.ts';
import type { Parts } from '../base/parts.ts';
import { noteNewValue } from '../credentials/known-values/changes.ts';
import type { Secret } from '../credentials/secret.ts';
import { newSigningSecret } from '../credentials/webhook-signature.ts';
import type { WebhookRow } from './rows.ts';

/** Time for a receiver to change to a new secret. */
const OLD_SECRET_MS = DAY;

export const receiverUrl = z
  .string()
  .max(2000)
  .refine(
    (text) => /^https?:\/\/[^@/?#\s]+([/?][^#\s]*)?$/i.test(text) && URL.canParse(text),
    'must be a URL such as "https://example.com/hooks", with no password.',
  );

interface Settings extends Pick<WebhookRow, 'format' | 'url'> {
  /** Types, of which `job.*` stands for a family and `*` for all. */
  events: string[];
}

/** The receivers that the outbox delivers to. */
export class Webhooks {
  readonly #parts: Parts<'db' | 'clock' | 'vault'>;

  constructor(parts: Parts<'db' | 'clock' | 'vault'>) {
    this.#parts = parts;
  }

  add(workspaceId: string, { format, url, events }: Settings): Promise<WebhookRow> {
    const { db, clock } = this.#parts;
    const owner = { id: newId(format === 'standard' ? 'wh' : 'ws'), workspace_id: workspaceId };
    return durably(db, async (trx) => {
      const webhook = await trx
        .insertInto('webhooks')
        .values({
          ...owner,
          version: 1,
          format,
          url,
          events: JSON.stringify(events),
          sealed_secret: this.#newSealedSecret({ ...owner, format }),
          created_at: clock.now(),
          updated_at: clock.now(),
        })
        .returningAll()
        .executeTakeFirstOrThrow();
      await noteNewValue(trx, 'webhooks', webhook);
      return webhook;
    });
  }

  async get(workspaceId: string, id: string): Promise<WebhookRow> {
    const webhook = await findRow(this.#parts.db, 'webhooks', { id, workspace_id: workspaceId });
    if (!webhook) throw notFound('webhook', id);
    return webhook;
  }

  /** Changes only what is given. With `baseVersion`, it is a conflict if the saved version is another. */
  update({ id }: WebhookRow, changes: Partial<Settings>, baseVersion?: number): Promise<WebhookRow> {
    const { db, clock } = this.#parts;
    return durably(db, async (trx) => {
      const saved = await trx
        .selectFrom('webhooks')
        .selectAll()
        .where('id', '=', id)
        .forNoKeyUpdate()
        .executeTakeFirst();
      if (!saved) throw notFound('webhook', id);
      const before: Settings = { format: saved.format, url: saved.url, events: readJson(saved.events) };
      const { format = before.format, url = before.url, events = before.events } = changes;
      const difference = differenceOf(before, { format, url, events });
      requireBase('The webhook', saved, baseVersion, difference);
      if (difference.length === 0) return saved;
      return trx
        .updateTable('webhooks')
        .set({
          format,
          url,
          events: JSON.stringify(events),
          version: saved.version + 1,
          updated_at: clock.now(),
        })
        .where('id', '=', id)
        .returningAll()
        .executeTakeFirstOrThrow();
    });
  }

  rotateSecret(webhook: WebhookRow): Promise<WebhookRow> {
    const { db, clock } = this.#parts;
    return durably(db, async (trx) => {
      const changed = await trx
        .updateTable('webhooks')
        .set({
          sealed_secret: this.#newSealedSecret(webhook),
          sealed_old_secret: sql.ref('sealed_secret'),
          rotated_at: clock.now(),
          updated_at: clock.now(),
        })
        .where('id', '=', webhook.id)
        .returningAll()
        .executeTakeFirst();
      if (!changed) throw notFound('webhook', webhook.id);
      await noteNewValue(trx, 'webhooks', changed);
      return changed;
    });
  }

  async delete({ id }: WebhookRow): Promise<void> {
    await this.#parts.db.deleteFrom('webhooks').where('id', '=', id).execute();
  }

  /** The secrets that sign now, the newest first. */
  secretsOf(webhook: WebhookRow): [Secret, ...Secret[]] {
    const { vault, clock } = this.#parts;
    const { sealed_secret, sealed_old_secret, rotated_at } = webhook;
    const open = (sealed: string): Secret => vault.open(sealed, placeOf(webhook));
    const isChanging = sealed_old_secret && clock.now() < (rotated_at ?? 0) + OLD_SECRET_MS;
    return isChanging ? [open(sealed_secret), open(sealed_old_secret)] : [open(sealed_secret)];
  }

  #newSealedSecret(webhook: Pick<WebhookRow, 'id' | 'workspace_id' | 'format'>): string {
    return this.#parts.vault.seal(newSigningSecret(webhook.format), placeOf(webhook));
  }
}

function placeOf({ workspace_id, id }: Pick<WebhookRow, 'id' | 'workspace_id'>): string {
  return `webhooks/${workspace_id}/${id}`;
}
