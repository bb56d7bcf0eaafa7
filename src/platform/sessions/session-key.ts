import { DAY, HOUR } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import type { Vault } from '../../credentials/vault.ts';
import { createKey } from '../../tenancy/keys.ts';
import type { Change } from './store.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    sessionKeyRoutes(): SessionKeyRoute[];
  }
}

const TERM_MS = DAY;
const LIFETIME_MS = 7 * DAY;
/** How much of its term a key uses up before a chore renews it. */
const RENEWAL_INTERVAL_MS = HOUR;

export function sessionKeyPlace(sessionId: string): string {
  return `sessions/${sessionId}/session_key`;
}

/** The key behind `tools.veri`. Only the proxy ever holds its value. Closing the session revokes it. */
export async function mintSessionKey(change: Change, vault: Vault): Promise<void> {
  const { trx, session, now } = change;
  const { id, workspace_id: workspaceId } = session;
  const key = { workspaceId, name: id, subjectId: id, isOfSession: true, expiresAt: now + TERM_MS };
  const { value } = await createKey(trx, { ...key, kind: 'session_key' }, now);
  change.update({ sealed_session_key: vault.seal(value, sessionKeyPlace(id)) });
}

/** For a session that has just woken, or is about to work. */
export async function renewSessionKey({ trx, session, now }: Change): Promise<void> {
  if (session.sealed_session_key) await renew(trx, session, now);
}

/** This leaves the sessions' own rows alone, so a renewal does not keep an idle session from pausing. */
export async function renewKeysOfAwake(db: Database, now: number): Promise<void> {
  const due = await db
    .selectFrom('api_keys')
    .innerJoin('sessions', 'sessions.id', 'api_keys.subject_id')
    .select(['sessions.id', 'sessions.created_at'])
    .where('api_keys.expires_at', '<=', now + TERM_MS - RENEWAL_INTERVAL_MS)
    .where(({ eb }) => eb('api_keys.expires_at', '<', eb('sessions.created_at', '+', LIFETIME_MS)))
    .where('sessions.cleaned_at', 'is', null)
    .where('sessions.status', 'in', ['idle', 'running'])
    .execute();
  for (const session of due) await renew(db, session, now);
}

async function renew(db: Database, session: { id: string; created_at: number }, now: number): Promise<void> {
  await db
    .updateTable('api_keys')
    .set({ expires_at: Math.min(now + TERM_MS, session.created_at + LIFETIME_MS) })
    .where('subject_id', '=', session.id)
    .execute();
}

/** A route that declares itself open to session keys. */
export interface SessionKeyRoute {
  method: string;
  path: RegExp;
  /** The MCP tool that does the same. */
  tool: string | undefined;
}
