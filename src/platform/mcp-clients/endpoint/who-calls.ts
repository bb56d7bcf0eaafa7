import { unescape as percentDecode } from 'node:querystring';
import type { Database } from '../../../base/database/database.ts';
import { findRow } from '../../../base/database/queries.ts';
import type { Parts } from '../../../base/parts.ts';
import { displayName } from '../../../base/wire.ts';
import { accessEnded, type Caller } from '../../../tenancy/keys.ts';
import { MEMBERS } from '../../../tenancy/route.ts';
import type { ApiKeyRow } from '../../../tenancy/rows.ts';

/** A connected client has the name that its user consented to. `tollgate mcp --stdio` passes on what its client says. */
export async function clientNameOf(
  { db }: Parts<'db'>,
  caller: Caller,
  headers: Headers | undefined,
): Promise<string> {
  const key = await keyOf(db, caller);
  if (!MEMBERS.includes(key.kind)) return key.name;
  const claimed = displayName.safeParse(percentDecode(headers?.get('tollgate-client') ?? '')).data;
  return `${claimed ?? 'a client'} with the key "${key.name}"`;
}

/** A client of nobody counts as the key that connected it. Otherwise each new consent would bring a new daily cap. */
export async function holderOf({ db }: Parts<'db'>, caller: Caller): Promise<string> {
  if (caller.personId || MEMBERS.includes(caller.kind)) return caller.personId ?? caller.keyId;
  const [consenting] = (await keyOf(db, caller)).issuers.split(' ');
  return consenting || caller.keyId;
}

async function keyOf(db: Database, caller: Caller): Promise<ApiKeyRow> {
  const key = await findRow(db, 'api_keys', { id: caller.keyId });
  if (!key) throw accessEnded(caller);
  return key;
}
