import { type Expression, type SqlBool, sql } from 'kysely';
import { type Database, lock } from '../base/database/database.ts';
import { notFound, TollgateError } from '../base/errors.ts';
import { type Caller, requireKind } from './keys.ts';
import { ADMINS, OPERATORS } from './route.ts';
import type { ApiKeyRow } from './rows.ts';

type Revoked = Pick<ApiKeyRow, 'id' | 'kind' | 'workspace_id'>;

/** The keys that `keyId` issued, those that they issued, and so on, even where a key in between is gone. */
export function isIssuedBy(keyId: string): Expression<SqlBool> {
  return sql`(' ' || issuers || ' ') like ${`% ${keyId.replace(/[!%_]/g, '!$&')} %`} escape '!'`;
}

/** Returns the ids of the issued keys that were revoked too. Call it in a transaction, which a refusal rolls back. */
export async function revokeKey(
  trx: Database,
  caller: Caller,
  { id, workspaceId, withIssued }: { id: string; workspaceId: string; withIssued: boolean },
): Promise<string[]> {
  // Without the lock, two admins who revoke each other's key would each see the other as the remaining admin.
  await lock(trx, 'revoking keys');
  const keys = trx.deleteFrom('api_keys').returning(['id', 'kind', 'workspace_id']);
  const named = await keys.where((key) => key.and({ id, workspace_id: workspaceId })).execute();
  const issued = withIssued ? await revokeIssued(trx, caller, id) : [];
  const revoked = [...named, ...issued];
  if (revoked.length === 0) throw notFound('API key', id);

  if (revoked.some(({ kind }) => kind === 'operator')) {
    requireKind(caller, OPERATORS);
    await requireOperatorLeft(trx);
  }
  const admins = revoked.filter(({ kind }) => ADMINS.includes(kind));
  for (const each of new Set(admins.map((key) => key.workspace_id)))
    await requireAdminLeft(trx, caller, each);
  return issued.map((key) => key.id);
}

async function revokeIssued(trx: Database, caller: Caller, id: string): Promise<Revoked[]> {
  let issued = trx.deleteFrom('api_keys').where(isIssuedBy(id));
  if (caller.kind !== 'operator') issued = issued.where('workspace_id', '=', caller.workspaceId);
  const successor = trx
    .selectFrom('api_keys')
    .select('id')
    .where('id', '=', caller.keyId)
    .where(isIssuedBy(id));
  // Someone who replaces a key revokes the old one with the new one, which the old one issued.
  if (await successor.executeTakeFirst()) {
    issued = issued.where('id', '!=', caller.keyId).where(({ not }) => not(isIssuedBy(caller.keyId)));
  }
  const revoked: Revoked[] = [];
  // On PostgreSQL, a round misses a key that was being issued while it ran.
  for (;;) {
    const round = await issued.returning(['id', 'kind', 'workspace_id']).execute();
    if (round.length === 0) return revoked;
    for (const key of round) revoked.push(key);
  }
}

async function requireOperatorLeft(trx: Database): Promise<void> {
  const operators = trx.selectFrom('api_keys').select('id').where('kind', '=', 'operator');
  if (await operators.limit(1).executeTakeFirst()) return;
  throw new TollgateError(
    'last_operator_key',
    'This is the only operator key. Make another before revoking it.',
  );
}

async function requireAdminLeft(trx: Database, caller: Caller, workspaceId: string): Promise<void> {
  const admins = trx.selectFrom('api_keys').select('id').where('kind', 'in', ADMINS);
  if (await admins.where('workspace_id', '=', workspaceId).limit(1).executeTakeFirst()) return;
  const which = workspaceId === caller.workspaceId ? 'this workspace' : `the workspace ${workspaceId}`;
  throw new TollgateError(
    'last_admin_key',
    `That would leave ${which} with no admin key, so nothing was revoked. Make another admin key for it first.`,
  );
}
