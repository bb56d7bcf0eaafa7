import { DAY, MINUTE } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import { type Database, durably } from '../../base/database/database.ts';
import { updateRows } from '../../base/database/queries.ts';
import { TollgateError } from '../../base/errors.ts';
import { digest } from '../../base/ids.ts';
import type { Parts } from '../../base/parts.ts';
import type { Secret } from '../../credentials/secret.ts';
import { type Caller, callerOf, createKey, type NewKey } from '../keys.ts';
import { requireNotRemoved } from '../people/people.ts';
import type { LoginRow } from './rows.ts';

const WAIT_MS = 10 * MINUTE;
/** The replica that started a login may have a clock that is ahead. */
const CLOCK_SLACK_MS = MINUTE;
export const KEY_DAYS = 30;
/** With no vowels, a code spells no word. */
const CODE_LETTERS = 'BCDFGHJKLMNPQRST';

/** A login that waits for a browser. Its id holds its expiry, and a hash of a secret that only the CLI has. */
export interface Login {
  id: string;
  expiresAt: number;
  /** Shown in the terminal and on the page, for the person to compare. */
  code: string;
}

export function startLogin(secret: Secret, now: number): Login {
  return loginOf(idOf(secret, now + WAIT_MS), now);
}

function idOf(secret: Secret, expiresAt: number): string {
  return `${expiresAt.toString(36)}-${secret.sign(`login ${expiresAt}`).toString('hex', 0, 16)}`;
}

/** Throws unless the id is of a login that can still be answered. */
export function loginOf(id: string, now: number): Login {
  const expiresAt = Number.parseInt(/^([a-z\d]{1,12})-[a-f\d]{32}$/.exec(id)?.[1] ?? '', 36);
  if (!(expiresAt > now && expiresAt <= now + WAIT_MS + CLOCK_SLACK_MS)) {
    throw new TollgateError(
      'not_found',
      'This login has expired, or its link is cut short. Run "tollgate login" again.',
    );
  }
  const letters = Array.from(
    digest(id).slice(0, 8),
    (digit) => CODE_LETTERS[Number.parseInt(digit, 16)],
  ).join('');
  return { id, expiresAt, code: `${letters.slice(0, 4)}-${letters.slice(4)}` };
}

/** The kind of key that this browser's approval gives. It is never more than the browser could get through the API. */
export function kindOfLogin({ kind, personId }: Caller): 'admin' | 'member' {
  if (kind !== 'member') return 'admin';
  if (personId) return 'member';
  throw new TollgateError(
    'permission_denied',
    'This browser is signed in with a member key of nobody, which may not make other keys. ' +
      'Sign in as yourself, or give that key to the CLI in TOLLGATE_API_KEY, with TOLLGATE_URL.',
  );
}

export function answerTo(db: Database, { id }: Login): Promise<LoginRow | undefined> {
  return db.selectFrom('logins').selectAll().where('id', '=', id).executeTakeFirst();
}

/** Only the first answer counts. */
export async function answerLogin(
  { db, clock }: Parts<'db' | 'clock'>,
  { id, expiresAt }: Login,
  { keyId }: Caller,
  status: 'approved' | 'denied',
): Promise<void> {
  await sweep(db, 'logins', (rows) => rows.where('expires_at', '<=', clock.now() - CLOCK_SLACK_MS));
  await db
    .insertInto('logins')
    .values({ id, key_id: keyId, status, expires_at: expiresAt })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Makes the key of an approved login, once. Undefined while nobody has answered. */
export async function collectKey(
  { db, clock }: Parts<'db' | 'clock'>,
  login: Login,
  secret: Secret,
  name: string,
): Promise<NewKey | undefined> {
  if (digest(idOf(secret, login.expiresAt)) !== digest(login.id)) throw refused('is that of another secret');
  const answer = await answerTo(db, login);
  if (!answer) return undefined;
  if (answer.status === 'denied') throw refused('was refused in the browser');

  return durably(db, async (trx) => {
    const isFirst = await updateRows(trx, 'logins', { id: login.id, status: 'approved' }, { status: 'used' });
    if (!isFirst) throw refused('has been used');
    const row = await trx
      .selectFrom('api_keys')
      .selectAll()
      .where('id', '=', answer.key_id)
      .executeTakeFirst();
    if (!row) throw refused('was approved with a key that has since been revoked');
    const approver = callerOf(row);
    await requireNotRemoved(trx, approver.personId);
    const expiresAt = Math.min(clock.now() + KEY_DAYS * DAY, approver.expiresAt ?? Number.POSITIVE_INFINITY);
    const key = { workspaceId: approver.workspaceId, name, kind: kindOfLogin(approver), expiresAt };
    return createKey(trx, { ...key, origin: 'login', holder: approver, issuer: approver }, clock.now());
  });
}

function refused(why: string): TollgateError {
  return new TollgateError('permission_denied', `This login ${why}. Run "tollgate login" again.`);
}
