import { HOUR, MINUTE } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import { deleteRows, updateRows } from '../../base/database/queries.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { backoffMs } from '../../base/problem.ts';
import { deleteAccount } from './accounts.ts';
import type { UserColumns } from './defaults.ts';
import { type DisconnectParts, revokeRemoved } from './disconnect.ts';
import { REVOCATIONS_AT_ONCE } from './revoke.ts';
import type { RevocationRow } from './rows.ts';

export type RevokeLaterParts = DisconnectParts & Parts<'stop'>;

/** Longer than a try takes, so that no two run at once. */
const FIRST_WAIT_MS = MINUTE;
/** With the waits between them, about a day. */
const MAX_ATTEMPTS = 30;

/** Deletes a user's accounts in the caller's transaction. Their tokens are kept only until the app has revoked them. */
export async function disconnectAllOf(trx: Database, user: UserColumns, now: number): Promise<void> {
  const accounts = trx
    .selectFrom('accounts')
    .select('id')
    .where((row) => row.and(user));
  for (const { id } of await accounts.execute()) {
    const removed = await deleteAccount(trx, id, now);
    if (!removed?.sealed_credential || removed.auth_scheme !== 'OAUTH2') continue;
    const { sealed_credential, ...account } = removed;
    await trx
      .insertInto('revocations')
      .values({ id, account: JSON.stringify(account), sealed_credential, attempts: 0, due_at: now })
      .execute();
  }
}

/** It waits for no app, so one that hangs holds up nothing else. */
export async function revokeDue(parts: RevokeLaterParts): Promise<void> {
  const { db, clock, log, stop } = parts;
  const due = db.selectFrom('revocations').selectAll().where('due_at', '<=', clock.now()).orderBy('due_at');
  for (const revocation of await due.limit(REVOCATIONS_AT_ONCE).execute()) {
    stop.inBackground(
      attempt(parts, revocation).catch((err) => log.error({ err }, 'could not revoke a token yet')),
    );
  }
}

async function attempt(parts: RevokeLaterParts, revocation: RevocationRow): Promise<void> {
  const { db, clock, log } = parts;
  const { id, attempts, account, sealed_credential } = revocation;
  const next = { attempts: attempts + 1, due_at: clock.now() + backoffMs(attempts + 1, FIRST_WAIT_MS, HOUR) };
  // If several servers find it due, only one of them wins this update.
  if (!(await updateRows(db, 'revocations', { id, attempts }, next))) return;
  const { problem, canRetry } = await revokeRemoved(parts, { ...readJson(account), sealed_credential });
  if (problem) log.warn({ account: id, problem }, "could not revoke a deleted account's token");
  if (!canRetry || next.attempts >= MAX_ATTEMPTS) await deleteRows(db, 'revocations', { id });
}
