import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../base/database/database.ts';
import { prepared } from '../base/database/prepared.ts';
import type { Parts } from '../base/parts.ts';
import { type Access, accessEnded, roleLost } from './keys.ts';

const CHECK_MS = 500;
/** A statement takes a bounded number of values. */
const IDS_PER_READ = 1000;

interface Watcher extends Access {
  revoked: AbortController;
}

const watchersByDatabase = new WeakMap<Database, Set<Watcher>>();

const keyById = prepared((db, id: string) =>
  db.selectFrom('api_keys').select(['expires_at', 'kind']).where('id', '=', id),
);

/**
 * For long work. `revoked` aborts, with the error to show, within a second of the key's revocation, expiry or
 * loss of admin rights, or the sign-in's end, on any replica. All the watches of a process share one query. Dispose of the watch afterwards.
 */
export function watchKey(
  parts: Parts<'db' | 'clock' | 'log'>,
  { keyId, signInId, kind, lapse }: Access,
): Disposable & { revoked: AbortSignal } {
  const running = watchersByDatabase.get(parts.db);
  const watchers = running ?? new Set();
  const watcher = { keyId, signInId, kind, lapse, revoked: new AbortController() };
  watchers.add(watcher);
  if (!running) void checkWhileWatched(parts, watchers);
  return { revoked: watcher.revoked.signal, [Symbol.dispose]: () => watchers.delete(watcher) };
}

export async function requireValidKey(parts: Parts<'db' | 'clock'>, access: Access): Promise<void> {
  const [key] = await keyById(parts.db, access.keyId);
  const hasKeyEnded = !key || (key.expires_at !== null && key.expires_at <= parts.clock.now());
  if (
    hasKeyEnded ||
    (access.signInId && (await validAmong(parts, 'sign_ins', [access.signInId])).size === 0)
  ) {
    throw accessEnded(access);
  }
  if (hasLostRole(access, key.kind)) throw roleLost();
  const lapsed = await access.lapse?.();
  if (lapsed) throw lapsed;
}

/** Checks this process's watches now. Call it after a revocation, so that watched work has ended before the reply. */
export async function checkWatchedKeys(parts: Parts<'db' | 'clock' | 'log'>): Promise<void> {
  const watchers = [...(watchersByDatabase.get(parts.db) ?? [])];
  try {
    const keys = await validAmong(
      parts,
      'api_keys',
      watchers.map(({ keyId }) => keyId),
    );
    const signIns = await validAmong(
      parts,
      'sign_ins',
      watchers.flatMap(({ signInId }) => signInId ?? []),
    );
    for (const watcher of watchers) {
      const { keyId, signInId, revoked } = watcher;
      if (!keys.has(keyId) || (signInId && !signIns.has(signInId))) revoked.abort(accessEnded(watcher));
      else if (hasLostRole(watcher, keys.get(keyId))) revoked.abort(roleLost());
    }
    for (const { lapse, revoked } of watchers) {
      const lapsed = lapse && !revoked.signal.aborted && (await lapse());
      if (lapsed) revoked.abort(lapsed);
    }
  } catch (err) {
    // While the database is down, no key can be revoked, and none can be used for anything new.
    parts.log.debug({ err }, 'could not check keys');
  }
}

async function checkWhileWatched(
  parts: Parts<'db' | 'clock' | 'log'>,
  watchers: Set<Watcher>,
): Promise<void> {
  watchersByDatabase.set(parts.db, watchers);
  while (watchers.size > 0) {
    await sleep(CHECK_MS, undefined, { ref: false });
    await checkWatchedKeys(parts);
  }
  watchersByDatabase.delete(parts.db);
}

function hasLostRole({ kind }: Access, kindNow: string | undefined): boolean {
  return kind === 'admin' && kindNow === 'member';
}

/** The kind of each that is still valid, by its id. */
async function validAmong(
  { db, clock }: Parts<'db' | 'clock'>,
  table: 'api_keys' | 'sign_ins',
  ids: string[],
): Promise<Map<string, string>> {
  const kinds = new Map<string, string>();
  for (const unread = [...new Set(ids)]; unread.length > 0; ) {
    const valid = await db
      .selectFrom(table)
      .select(['id', 'kind'])
      .where('id', 'in', unread.splice(0, IDS_PER_READ))
      .where((row) => row('expires_at', 'is', null).or('expires_at', '>', clock.now()))
      .execute();
    for (const { id, kind } of valid) kinds.set(id, kind);
  }
  return kinds;
}
