import { isoTime } from '../base/clock.ts';
import type { Database } from '../base/database/database.ts';
import { prepared } from '../base/database/prepared.ts';
import { TollgateError } from '../base/errors.ts';
import { digest, newId } from '../base/ids.ts';
import { requestContext } from '../base/request-context.ts';
import { randomKey } from '../credentials/known-values/issued-keys.ts';
import type { Secret } from '../credentials/secret.ts';
import { addKeyToHistory } from './history/keys.ts';
import { withinAccess } from './people/access-end.ts';
import type { ApiKeyRow } from './rows.ts';

export type KeyKind = ApiKeyRow['kind'];

/** What lets someone in: a key, and for a browser its sign-in with that key. */
export interface Access {
  keyId: string;
  signInId?: string | undefined;
  /** The kind that the key had when it was let in. */
  kind?: KeyKind | undefined;
  /** For a right that can end while the key lasts, such as a share. Gives the error to show once it has. */
  lapse?: (() => Promise<TollgateError | undefined>) | undefined;
}

/** Who may call a route: a kind of key, or `person` for a member key that belongs to someone. */
export type Audience = KeyKind | 'person';

/** Whose a key is. */
export interface Holder {
  personId: string | null;
  standing: ApiKeyRow['standing'];
}

export const NOBODY: Holder = { personId: null, standing: null };

/** The key behind a request. */
export interface Caller extends Access, Holder {
  keyName: string;
  workspaceId: string;
  kind: KeyKind;
  subjectId: string | null;
  expiresAt: number | null;
}

/** As much of a caller as decides what they may do with a thing. */
export type Actor = Pick<Caller, 'kind' | 'personId' | 'standing'>;

export interface NewKey {
  row: ApiKeyRow;
  /** Only its hash is stored. */
  value: Secret;
}

interface KeyRequest {
  workspaceId: string;
  name: string;
  kind: KeyKind;
  subjectId?: string;
  isOfSession?: boolean;
  expiresAt?: number;
  /** If omitted, a key with a subject belongs to its issuer's holder, and any other to nobody. */
  holder?: Holder;
  origin?: ApiKeyRow['origin'];
  /** For a page, whose key is that of the browser's sign-in. */
  issuer?: Access;
  /** Random if omitted. */
  value?: Secret | undefined;
}

/** The issuer is taken from the request that is being served, if any, so no route can forget to record it. */
export async function createKey(db: Database, request: KeyRequest, now: number): Promise<NewKey> {
  if (!db.isTransaction) return db.transaction().execute((trx) => createKey(trx, request, now));
  const access = request.issuer ?? requestContext.getStore()?.caller;
  const issuer = access && (await lockIssuer(db, access));
  if (issuer) requireIssuable(issuer, request.kind);
  const holder = request.holder ?? (issuer && request.subjectId ? callerOf(issuer) : NOBODY);
  const value = request.value ?? randomKey();
  const row: ApiKeyRow = {
    id: newId('key'),
    workspace_id: request.workspaceId,
    name: request.name,
    kind: request.kind,
    hash: value.digest(),
    subject_id: request.subjectId ?? null,
    issuers: issuer ? `${issuer.id} ${issuer.issuers}`.trimEnd() : '',
    issuing_people: issuer ? `${issuer.person_id ?? ''} ${issuer.issuing_people}`.trim() : '',
    is_of_session: request.isOfSession ? 1 : 0,
    created_at: now,
    expires_at: await withinAccess(
      db,
      request.isOfSession ? null : holder.personId,
      request.expiresAt ?? null,
    ),
    person_id: holder.personId,
    standing: await standingAtBirth(db, holder, issuer),
    origin: request.origin ?? 'made',
  };
  await db.insertInto('api_keys').values(row).execute();
  // An MCP client's entry is written with its consent, which says more.
  if (row.kind !== 'mcp_client') await addKeyToHistory(db, row, 'created', now, issuer && callerOf(issuer));
  return { row, value };
}

/** The standing of a new key, as things are now: its holder may have been read before a key was barred. */
async function standingAtBirth(
  trx: Database,
  { personId, standing }: Holder,
  issuer: ApiKeyRow | undefined,
): Promise<Holder['standing']> {
  if (!personId || standing !== 'given') return standing;
  if (issuer?.person_id === personId) return issuer.standing;
  const person = trx.selectFrom('people').select('has_personal_accounts').where('id', '=', personId);
  return (await person.forUpdate().executeTakeFirst())?.has_personal_accounts ? 'barred' : 'given';
}

/** Locks the issuer's row, so that a revocation either stops the new key or finds it. */
export async function lockIssuer(trx: Database, issuer: Access): Promise<ApiKeyRow> {
  const row = await trx
    .selectFrom('api_keys')
    .selectAll()
    .where('id', '=', issuer.keyId)
    .forShare()
    .executeTakeFirst();
  if (!row) throw accessEnded(issuer);
  return row;
}

/** An admin may have been made a member since their request began. */
export function requireIssuable(issuer: ApiKeyRow, kind: KeyKind): void {
  if (issuer.kind === 'member' && kind === 'admin') throw roleLost();
}

export function roleLost(): TollgateError {
  return new TollgateError(
    'permission_denied',
    'You are no longer an admin, so this was stopped. Try it again as a member.',
  );
}

/** The error for running work whose key or sign-in has ended. */
export function accessEnded({ signInId }: Access): TollgateError {
  return new TollgateError(
    'invalid_api_key',
    signInId
      ? 'This browser is no longer signed in, so this was stopped. Sign in again.'
      : 'The key was revoked or has expired, so this was stopped. Ask an admin for a new one.',
  );
}

export async function revokeKeysOf(trx: Database, subjectId: string, now: number): Promise<void> {
  const revoked = await trx
    .deleteFrom('api_keys')
    .where('subject_id', '=', subjectId)
    .returningAll()
    .execute();
  for (const key of revoked) await addKeyToHistory(trx, key, 'deleted', now);
}

const keyByHash = prepared((db, hash: string) =>
  db.selectFrom('api_keys').selectAll().where('hash', '=', hash),
);

export async function authenticate(
  db: Database,
  presented: string | undefined,
  now: number,
): Promise<Caller> {
  if (!presented) {
    throw new TollgateError(
      'invalid_api_key',
      'This route needs an API key. Send it as "Authorization: Bearer KEY".',
    );
  }
  const [row] = await keyByHash(db, digest(presented));
  if (!row) {
    throw new TollgateError(
      'invalid_api_key',
      'This server does not know that API key: it is mistyped or revoked. Check the key, or ask an admin for a new one.',
    );
  }
  if (row.expires_at !== null && row.expires_at <= now) {
    throw new TollgateError(
      'invalid_api_key',
      `That key expired at ${isoTime(row.expires_at)}. ${fixForExpired(row)}`,
    );
  }
  return callerOf(row);
}

function fixForExpired({ kind, origin, person_id }: ApiKeyRow): string {
  if (kind === 'session_key') return 'Start a new session.';
  if (origin === 'login') return 'Run: tollgate login';
  return person_id
    ? 'Sign in through the provider, in the dashboard, and it works again.'
    : 'Ask an admin for a new one.';
}

export function callerOf(row: ApiKeyRow): Caller {
  return {
    keyId: row.id,
    keyName: row.name,
    workspaceId: row.workspace_id,
    kind: row.kind,
    subjectId: row.subject_id,
    expiresAt: row.expires_at,
    personId: row.person_id,
    standing: row.standing,
  };
}

/** The id of a person who is a member, and so sees only what is theirs. Undefined for any other key. */
export function memberIdOf({ kind, personId }: Actor): string | undefined {
  return (kind === 'member' && personId) || undefined;
}

export function requireKind(caller: Caller, allowed: readonly Audience[]): void {
  if (allowed.includes(caller.kind) || (memberIdOf(caller) && allowed.includes('person'))) return;
  if (memberIdOf(caller) && allowed.includes('admin'))
    throw new TollgateError(
      'permission_denied',
      'Only an admin may do this, and you are a member. Ask an admin.',
    );
  const kinds = allowed.filter((kind) => kind !== 'person');
  throw new TollgateError(
    caller.kind === 'session_key' ? 'session_key_scope' : 'permission_denied',
    `A key of kind "${caller.kind}" may not do this. Use one of kind: ${kinds.join(', ')}.`,
  );
}
