import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../base/database/database.ts';
import type { Services } from '../base/services.ts';
import type { Caller } from './keys.ts';

const CHECK_MS = 500;
/** A statement takes a bounded number of values. */
const KEYS_PER_READ = 1000;

interface Watcher {
  keyId: string;
  revoked: AbortController;
}

const watchersByDatabase = new WeakMap<Database, Set<Watcher>>();

/**
 * For a reply that stays open: its signal aborts within a second of the key's revocation or expiry, on any replica.
 * All the open replies of a process share one query. Dispose of it when the reply ends.
 */
export function watchKey(services: Services, { keyId }: Caller): Disposable & { revoked: AbortSignal } {
  const running = watchersByDatabase.get(services.db);
  const watchers = running ?? new Set();
  const watcher = { keyId, revoked: new AbortController() };
  watchers.add(watcher);
  if (!running) void checkWhileWatched(services, watchers);
  return { revoked: watcher.revoked.signal, [Symbol.dispose]: () => watchers.delete(watcher) };
}

export async function isKeyValid(services: Services, { keyId }: Caller): Promise<boolean> {
  return (await validAmong(services, [keyId])).length > 0;
}

async function checkWhileWatched(services: Services, watchers: Set<Watcher>): Promise<void> {
  watchersByDatabase.set(services.db, watchers);
  while (watchers.size > 0) {
    await sleep(CHECK_MS, undefined, { ref: false });
    // While the database is away, no key can be revoked, and none can be used for anything new.
    await check(services, watchers).catch((err) => services.log.debug({ err }, 'could not check keys'));
  }
  watchersByDatabase.delete(services.db);
}

async function check(services: Services, watchers: Set<Watcher>): Promise<void> {
  const doubted = Map.groupBy(watchers, ({ keyId }) => keyId);
  const ids = [...doubted.keys()];
  for (let at = 0; at < ids.length; at += KEYS_PER_READ) {
    for (const { id } of await validAmong(services, ids.slice(at, at + KEYS_PER_READ))) doubted.delete(id);
  }
  for (const watcher of [...doubted.values()].flat()) {
    watchers.delete(watcher);
    watcher.revoked.abort();
  }
}

function validAmong({ db, clock }: Services, ids: string[]): Promise<{ id: string }[]> {
  return db
    .selectFrom('api_keys')
    .select('id')
    .where('id', 'in', ids)
    .where((key) => key('expires_at', 'is', null).or('expires_at', '>', clock.now()))
    .execute();
}
