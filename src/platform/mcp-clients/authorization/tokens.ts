import { DAY, MINUTE, SECOND } from '../../../base/clock.ts';
import { type Database, durably } from '../../../base/database/database.ts';
import { prepared } from '../../../base/database/prepared.ts';
import { deleteRows, findRow, updateRows } from '../../../base/database/queries.ts';
import { TollgateError } from '../../../base/errors.ts';
import { digest } from '../../../base/ids.ts';
import type { Parts } from '../../../base/parts.ts';
import { randomKey } from '../../../credentials/known-values/issued-keys.ts';
import { reveal } from '../../../credentials/reveal.ts';
import { type Caller, callerOf } from '../../../tenancy/keys.ts';
import { withinAccess } from '../../../tenancy/people/access-end.ts';
import { endClient } from '../connected/clients.ts';
import type { McpClientTokenRow } from '../connected/rows.ts';

export const LIFETIME_MS = { code: 5 * MINUTE, access: 30 * MINUTE, refresh: 30 * DAY };
/** However busy a client is, its person signs in and consents again after this long. */
export const CONSENT_MS = 90 * DAY;
/** Two windows of one program may refresh at the same moment, and a reply can be lost. */
const RACE_MS = 60 * SECOND;
const PREFIX = 'mcp_';

export type TokenParts = Parts<'db' | 'clock' | 'log'>;

/** A code or a refresh token, with the client that it was issued to. */
export interface Redeemable extends McpClientTokenRow {
  oauth_client_id: string;
  redirect_uri: string;
  environment_id: string;
  environment_name: string;
}

/** It holds the shape of a key, by which the scrubber finds it. */
export function newToken(): string {
  return PREFIX + reveal(randomKey());
}

export function isToken(presented: string): boolean {
  return presented.startsWith(`${PREFIX}tg_`);
}

export async function storeToken(
  trx: Database,
  token: string,
  facts: Pick<McpClientTokenRow, 'key_id' | 'kind'> & { code_challenge?: string },
  now: number,
): Promise<void> {
  await trx
    .insertInto('mcp_client_tokens')
    .values({ id: digest(token), expires_at: now + LIFETIME_MS[facts.kind], ...facts })
    .execute();
}

const keyByAccessToken = prepared((db, hash: string, environment: string) =>
  db
    .selectFrom('mcp_client_tokens as tokens')
    .innerJoin('api_keys', 'api_keys.id', 'key_id')
    .innerJoin('environments', 'environments.id', 'subject_id')
    .selectAll('api_keys')
    .select('tokens.expires_at as token_expires_at')
    .where('tokens.id', '=', hash)
    .where('tokens.kind', '=', 'access')
    .where((row) => row('environments.name', '=', environment).or('environments.id', '=', environment)),
);

/** One read, for each MCP request. Throws unless the token is live and is for this environment. */
export async function callerOfAccessToken(
  { db, clock }: Parts<'db' | 'clock'>,
  token: string,
  environment: string,
): Promise<Caller> {
  const [key] = await keyByAccessToken(db, digest(token), environment);
  if (key && Math.min(key.token_expires_at, key.expires_at ?? 0) > clock.now()) return callerOf(key);
  throw new TollgateError(
    'invalid_api_key',
    'This token has expired, was revoked, or is for another environment. Refresh it, or connect the client again.',
  );
}

/** It may be spent already. */
export function findRedeemable(
  { db, clock }: Parts<'db' | 'clock'>,
  token: string,
  kind: 'code' | 'refresh',
): Promise<Redeemable | undefined> {
  return db
    .selectFrom('mcp_client_tokens as tokens')
    .innerJoin('mcp_clients', 'mcp_clients.id', 'key_id')
    .innerJoin('api_keys', 'api_keys.id', 'key_id')
    .innerJoin('environments', 'environments.id', 'subject_id')
    .selectAll('tokens')
    .select(['oauth_client_id', 'redirect_uri'])
    .select(['environments.id as environment_id', 'environments.name as environment_name'])
    .where('tokens.id', '=', digest(token))
    .where('tokens.kind', '=', kind)
    .where('tokens.expires_at', '>', clock.now())
    .where('api_keys.expires_at', '>', clock.now())
    .executeTakeFirst();
}

/**
 * Spends a code or a refresh token, and stores the new pair. False if it was spent before: then two parties hold it,
 * and the client is ended, since nothing tells which of them is the thief.
 */
export async function redeem(
  parts: TokenParts,
  { id, key_id, kind }: Redeemable,
  pair: { access: string; refresh: string },
): Promise<boolean> {
  const now = parts.clock.now();
  const isRedeemed = await durably(parts.db, async (trx) => {
    // With the key locked, one client's exchanges take turns, and a revocation finds the new tokens.
    const keys = trx.selectFrom('api_keys').select(['created_at', 'person_id']).where('id', '=', key_id);
    const key = await keys.forUpdate().executeTakeFirst();
    const token = await findRow(trx, 'mcp_client_tokens', { id });
    if (!key || !token) return false;
    if (token.spent_at === null) {
      // A race leaves several refresh tokens. The first to be used replaces them all, so that one chain goes on.
      await updateRows(trx, 'mcp_client_tokens', { key_id, kind, spent_at: null }, { spent_at: now });
    } else if (kind === 'code' || now - token.spent_at > RACE_MS) return false;

    await storeToken(trx, pair.access, { key_id, kind: 'access' }, now);
    await storeToken(trx, pair.refresh, { key_id, kind: 'refresh' }, now);
    const term = Math.min(now + LIFETIME_MS.refresh, key.created_at + CONSENT_MS);
    const expires_at = await withinAccess(trx, key.person_id, term);
    await updateRows(trx, 'api_keys', { id: key_id }, { expires_at });
    return updateRows(trx, 'mcp_clients', { id: key_id }, { active_at: now });
  });
  if (!isRedeemed)
    await endClient(parts, key_id, 'one of its tokens was used twice, so it may have been stolen');
  return isRedeemed;
}

/** Whoever holds a token may end it. A refresh token takes its client with it. */
export async function revokeToken(parts: TokenParts, token: string): Promise<void> {
  await deleteRows(parts.db, 'mcp_client_tokens', { id: digest(token), kind: 'access' });
  const refresh = await findRedeemable(parts, token, 'refresh');
  if (refresh) await endClient(parts, refresh.key_id, 'it disconnected itself');
}
