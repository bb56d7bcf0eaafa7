import { DAY, MINUTE } from '../../../base/clock.ts';
import { sweep } from '../../../base/database/batches.ts';
import { type Database, durably } from '../../../base/database/database.ts';
import { deleteRows, findRow, updateRows } from '../../../base/database/queries.ts';
import { TollgateError } from '../../../base/errors.ts';
import { digest, randomHex } from '../../../base/ids.ts';
import type { Parts } from '../../../base/parts.ts';
import { requestContext } from '../../../base/request-context.ts';
import { noteNewValue } from '../../../credentials/known-values/changes.ts';
import { claimPersonalAccounts } from '../../../tenancy/people/personal-access.ts';
import { type Connection, userOf } from '../accounts.ts';
import { lockAccountsOf, offerAsDefault } from '../defaults.ts';
import { addAccountToHistory, connectionNote } from '../history.ts';
import type { AccountRow, LinkRow } from '../rows.ts';

export type LinkParts = Parts<'db' | 'cipher' | 'clock' | 'publicUrl'>;

const LIFETIME_MS = 10 * MINUTE;

export const ACCOUNTS_TOPIC = 'accounts';

export interface LinkTerms {
  /** Who the page says is asking. */
  asker: string;
  /** The tool session whose agent asked. */
  agentId?: string;
  needsSignIn?: boolean;
  callbackUrl?: string | null | undefined;
  scopes?: string[] | undefined;
}

export interface Link {
  token: string;
  url: string;
  account: AccountRow;
  agentId: string | null;
  expiresAt: number;
}

/** Replaces the asker's earlier link, and nobody else's. An account that works goes on working until a link is used. */
export async function issueLink(parts: LinkParts, given: AccountRow, terms: LinkTerms): Promise<Link> {
  const { db, cipher, clock } = parts;
  const token = `lk_${randomHex(40)}`;
  const row: LinkRow = {
    id: digest(token),
    workspace_id: given.workspace_id,
    account_id: given.id,
    sealed_token: cipher.seal(token, `links/${digest(token)}`),
    agent_id: terms.agentId ?? null,
    asker: terms.asker,
    made_by: requestContext.getStore()?.caller?.personId ?? null,
    needs_sign_in: terms.needsSignIn ? 1 : 0,
    callback_url: terms.callbackUrl ?? null,
    // Connecting again must not widen an account that was narrowed.
    scopes: terms.scopes ? JSON.stringify(terms.scopes) : given.scopes,
    state_hash: null,
    sealed_flow: null,
    used_by: null,
    problem: null,
    created_at: clock.now(),
    expires_at: clock.now() + LIFETIME_MS,
  };
  const waiting = await db.transaction().execute(async (trx) => {
    await lockAccount(trx, given.id);
    await deleteRows(trx, 'links', { account_id: given.id, agent_id: row.agent_id });
    await trx.insertInto('links').values(row).execute();
    return trx
      .updateTable('accounts')
      .set({ status: 'INITIATED', status_reason: null, updated_at: clock.now() })
      .where('id', '=', given.id)
      .where('status', 'in', ['FAILED', 'EXPIRED', 'REVOKED'])
      .returningAll()
      .executeTakeFirst();
  });
  return present(parts, row, waiting ?? given);
}

/** The live links of these accounts. */
export async function linksOf(parts: LinkParts, accounts: AccountRow[]): Promise<Link[]> {
  if (accounts.length === 0) return [];
  const byId = new Map(accounts.map((account) => [account.id, account]));
  const rows = await parts.db
    .selectFrom('links')
    .selectAll()
    .where('account_id', 'in', [...byId.keys()])
    .where('used_by', 'is', null)
    .where('expires_at', '>', parts.clock.now())
    .orderBy('created_at')
    .execute();
  return rows.map((row) => present(parts, row, byId.get(row.account_id) as AccountRow));
}

/** A link that was used is found too, until it would have expired. */
export async function findLink(
  { db, clock }: Parts<'db' | 'clock'>,
  which: { id: string } | { state_hash: string },
): Promise<LinkRow> {
  const link = await findRow(db, 'links', which);
  if (!link || link.expires_at <= clock.now()) throw deadLink();
  return link;
}

export function deadLink(): TollgateError {
  return new TollgateError('not_found', 'This link has been used or has expired. Ask for a new one.');
}

/**
 * Marks the link as used, and stores the connection or the reason why there is none. `used_by` is the id of the form's
 * submission. Does nothing if the link has been used or deleted meanwhile.
 */
export async function closeLink(
  parts: Parts<'db' | 'accounts' | 'clock' | 'notifier'>,
  { link, account: owner, keyId }: { link: LinkRow; account: AccountRow; keyId?: string | undefined },
  used_by: string,
  outcome: Connection | string,
): Promise<void> {
  const { db, clock, accounts, notifier } = parts;
  const isFailure = typeof outcome === 'string';
  await durably(db, async (trx) => {
    await lockAccountsOf(trx, owner);
    if (owner.person_id && !isFailure) await claimPersonalAccounts(trx, { ...userOf(owner), keyId });
    const before = await lockAccount(trx, owner.id);
    const use = { used_by, problem: isFailure ? outcome : null };
    if (!(await updateRows(trx, 'links', { id: link.id, used_by: null }, use))) return;
    const updated_at = clock.now();
    if (isFailure) {
      const failed = { status: 'FAILED', status_reason: outcome, updated_at } as const;
      await updateRows(trx, 'accounts', { id: owner.id, status: 'INITIATED' }, failed);
      return;
    }
    await trx.deleteFrom('links').where('account_id', '=', owner.id).where('id', '!=', link.id).execute();
    const connected = await trx
      .updateTable('accounts')
      .set({ ...accounts.columnsOf(owner, outcome), updated_at })
      .where('id', '=', owner.id)
      .set((row) => ({ credential_version: row('credential_version', '+', 1) }))
      .returningAll()
      .executeTakeFirstOrThrow();
    if (before?.connected_at === null) await offerAsDefault(trx, connected);
    await outcome.saveTools?.(trx, connected);
    await noteNewValue(trx, 'accounts', connected);
    await addAccountToHistory(trx, connected, connectionNote(before, outcome), updated_at);
  });
  notifier.notify(ACCOUNTS_TOPIC);
}

/** Take this lock before changing both an account and its links. */
function lockAccount(trx: Database, id: string): Promise<AccountRow | undefined> {
  return trx.selectFrom('accounts').selectAll().where('id', '=', id).forNoKeyUpdate().executeTakeFirst();
}

export async function dropLinks(db: Database, accountId: string): Promise<void> {
  await db.deleteFrom('links').where('account_id', '=', accountId).execute();
}

/** Expires the accounts whose links ran out, and a day later forgets those that were never connected. */
export async function expireLinks({ db, clock }: Parts<'db' | 'clock'>): Promise<void> {
  const now = clock.now();
  const expired = db.selectFrom('links').select('account_id').where('expires_at', '<=', now);
  for (const { account_id } of await expired.execute()) {
    await db.transaction().execute((trx) => expireLinksOf(trx, account_id, now));
  }
  await sweep(db, 'accounts', (rows) =>
    rows.where('connected_at', 'is', null).where('updated_at', '<=', now - DAY),
  );
}

async function expireLinksOf(trx: Database, id: string, now: number): Promise<void> {
  await lockAccount(trx, id);
  const { numDeletedRows } = await trx
    .deleteFrom('links')
    .where('account_id', '=', id)
    .where('expires_at', '<=', now)
    .executeTakeFirst();
  if (numDeletedRows === 0n) return;
  const live = trx.selectFrom('links').select('id').where('account_id', '=', id).where('used_by', 'is', null);
  await trx
    .updateTable('accounts')
    .set({ status: 'EXPIRED', status_reason: 'Its Connect Link was not used in time.', updated_at: now })
    .where((row) => row.and({ id, status: 'INITIATED' }))
    .where(({ not, exists }) => not(exists(live)))
    .execute();
}

export function urlOf(parts: Parts<'cipher' | 'publicUrl'>, row: LinkRow): string {
  return `${parts.publicUrl}/link/${tokenOf(parts, row)}`;
}

export function tokenOf({ cipher }: Parts<'cipher'>, { id, sealed_token }: LinkRow): string {
  return cipher.open(sealed_token, `links/${id}`);
}

function present(parts: Parts<'cipher' | 'publicUrl'>, row: LinkRow, account: AccountRow): Link {
  const { agent_id: agentId, expires_at: expiresAt } = row;
  return { token: tokenOf(parts, row), url: urlOf(parts, row), account, agentId, expiresAt };
}
