import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { SECOND } from '../clock.ts';
import { TollgateError } from '../errors.ts';
import { type Database, durably, isPostgres } from './database.ts';

/** An advisory lock that each of Tollgate's connections to PostgreSQL shares for as long as it is open. */
export const PRESENCE_LOCK = "hashtextextended('presence', 0)";

/** The connections of a server that has just stopped may take a moment to go. */
const MAX_WAIT_MS = SECOND;
const POLL_MS = 50;

/** A snapshot of the database as of the first read. It blocks no writer. Use `db` for nothing else meanwhile. */
export async function openSnapshot(db: Database): Promise<{ trx: Database } & AsyncDisposable> {
  const end = new AsyncDisposableStack();
  let trx = db;
  if (isPostgres(db)) {
    const started = await db
      .startTransaction()
      .setIsolationLevel('repeatable read')
      .setAccessMode('read only')
      .execute();
    end.defer(() => started.rollback().execute());
    trx = started;
  } else {
    // SQLite has one connection, and its usual `begin` takes the writers' lock.
    await sql`begin deferred`.execute(db);
    end.defer(async () => void (await sql`rollback`.execute(db)));
  }
  return { trx, [Symbol.asyncDispose]: () => end.disposeAsync() };
}

/**
 * A durable transaction that begins only if no other Tollgate has the database open, not even a frozen one, and
 * that keeps them all out until it ends. Use `db` for nothing else at the same time.
 */
export async function exclusively<Result>(
  db: Database,
  work: (trx: Database) => Promise<Result>,
): Promise<Result> {
  if (!isPostgres(db)) await lockFile(db);
  return durably(db, async (trx) => {
    if (isPostgres(trx)) await lockPresence(trx);
    return work(trx);
  });
}

/** Overwrites the space that deleted and changed rows have left. PostgreSQL vacuums on its own schedule. */
export async function wipeFreeSpace(db: Database): Promise<void> {
  if (!isPostgres(db)) await sql`vacuum`.execute(db);
}

/** Every connection holds a shared lock on the file until it closes. This takes the exclusive lock for as long. */
async function lockFile(db: Database): Promise<void> {
  await sql`pragma busy_timeout = ${sql.lit(MAX_WAIT_MS)}`.execute(db);
  await sql`pragma locking_mode = exclusive`.execute(db);
  await durably(db, async () => {}).catch((error) => {
    throw error.code === 'database_unavailable' ? inUse() : error;
  });
}

async function lockPresence(trx: Database): Promise<void> {
  await sql`set local idle_in_transaction_session_timeout = 0`.execute(trx);
  // This polls, because waiting in the lock's queue would block running servers' new connections.
  for (let waited = 0; waited < MAX_WAIT_MS; waited += POLL_MS) {
    const { rows } = await sql`select where pg_try_advisory_xact_lock(${sql.raw(PRESENCE_LOCK)})`.execute(
      trx,
    );
    if (rows.length > 0) return;
    await sleep(POLL_MS);
  }
  throw inUse();
}

function inUse(): TollgateError {
  return new TollgateError(
    'in_use',
    'Another Tollgate is using this database, so nothing was changed. Stop every server and command that uses it, and try again.',
  );
}
