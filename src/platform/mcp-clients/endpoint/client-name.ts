import { unescape as percentDecode } from 'node:querystring';
import { findRow } from '../../../base/database/queries.ts';
import type { Parts } from '../../../base/parts.ts';
import { displayName } from '../../../base/wire.ts';
import { accessEnded, type Caller } from '../../../tenancy/keys.ts';
import { MEMBERS } from '../../../tenancy/route.ts';

/** A connected client has the name that its user consented to. `tollgate mcp --stdio` passes on what its client says. */
export async function clientNameOf(
  { db }: Parts<'db'>,
  caller: Caller,
  headers: Headers | undefined,
): Promise<string> {
  const key = await findRow(db, 'api_keys', { id: caller.keyId });
  if (!key) throw accessEnded(caller);
  if (!MEMBERS.includes(key.kind)) return key.name;
  const claimed = displayName.safeParse(percentDecode(headers?.get('tollgate-client') ?? '')).data;
  return `${claimed ?? 'a client'} with the key "${key.name}"`;
}
