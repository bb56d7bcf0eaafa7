import type { CompiledQuery, DatabaseConnection, Driver, QueryResult, TransactionSettings } from 'kysely';
import pg from 'pg';
import { keyIdOf } from '../../cipher.ts';
import { SECOND } from '../../clock.ts';
import { TollgateError } from '../../errors.ts';
import { databaseUnavailable, deletedMeanwhile, diskFull } from '../failures.ts';
import { PRESENCE_LOCK } from '../maintenance.ts';
import { toStored } from '../values.ts';

export const STATEMENT_MS = 30 * SECOND;
/** A replica that freezes or is cut off in a transaction loses its locks after this long. */
const IDLE_IN_TRANSACTION_MS = 20 * SECOND;
const DISK_FULL = '53100';
const FOREIGN_KEY_VIOLATION = '23503';
/** SQLSTATEs of temporary failures: connections, a standby, deadlock, resources, shutdown, I/O. */
const TEMPORARY = /^(08|25006|25P03|40|53|55P03|57|58)/;

/** Kysely's own driver reports a lost connection as whatever the socket said, and may put it back in the pool. */
export class PoolDriver implements Driver {
  readonly #pool: pg.Pool;
  readonly #prepared = new WeakSet<pg.PoolClient>();
  readonly #keyId: () => string | undefined;
  readonly #beforeEnd: () => Promise<void>;

  constructor(pool: pg.Pool, keyId: () => string | undefined, beforeEnd: () => Promise<void>) {
    this.#pool = pool;
    this.#keyId = keyId;
    this.#beforeEnd = beforeEnd;
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<Connection> {
    const client = await this.#pool.connect().catch((error) => {
      throw databaseUnavailable(error);
    });
    const connection = new Connection(client);
    if (this.#prepared.has(client)) return connection;
    await this.#prepare(connection).catch((error) => {
      client.release(true);
      throw error;
    });
    this.#prepared.add(client);
    return connection;
  }

  async #prepare(connection: Connection): Promise<void> {
    // PostgreSQL does not notice that a client has given up, so its statement would keep its locks and might commit.
    await connection.run(
      `select set_config('statement_timeout', '${STATEMENT_MS}', false) where current_setting('statement_timeout') = '0'`,
    );
    await lockAndCheckKey(connection, this.#keyId());
  }

  async beginTransaction(connection: Connection, settings: TransactionSettings): Promise<void> {
    const { isolationLevel = 'read committed', accessMode = '' } = settings;
    const idleLimitMs = accessMode === 'read only' ? 0 : IDLE_IN_TRANSACTION_MS;
    await connection.run(
      `begin isolation level ${isolationLevel} ${accessMode}; set local idle_in_transaction_session_timeout = ${idleLimitMs}`,
    );
  }

  async commitTransaction(connection: Connection): Promise<void> {
    const { command } = await connection.run('commit');
    if (command !== 'COMMIT')
      throw new Error('A transaction went on after one of its statements had failed.');
  }

  /** A failed rollback closes the connection, which rolls back too. The caller needs the earlier error, not this one. */
  async rollbackTransaction(connection: Connection): Promise<void> {
    await connection.run('rollback').catch(() => {});
  }

  async releaseConnection(connection: Connection): Promise<void> {
    connection.release();
  }

  async destroy(): Promise<void> {
    await this.#beforeEnd();
    await this.#pool.end();
  }
}

/**
 * Runs first on each new connection. Its lock prevents key rotation while it is open. It is refused if the key was
 * rotated while this server had no connection, so nothing is ever written under a retired key.
 */
async function lockAndCheckKey(connection: Connection, keyId: string | undefined): Promise<void> {
  await connection.run(`select pg_advisory_lock_shared(${PRESENCE_LOCK})`);
  if (!keyId) return;
  const { rows } = await connection.run('select value from installation');
  if (rows.some(({ value }) => keyIdOf(value) === keyId)) return;
  throw new TollgateError(
    'database_unavailable',
    'The master key was rotated while this server was cut off from its database. Ask the operator to restart it with the new key.',
  );
}

class Connection implements DatabaseConnection {
  readonly #client: pg.PoolClient;
  #lost: Error | undefined;

  constructor(client: pg.PoolClient) {
    this.#client = client;
  }

  async run(text: string, values: readonly unknown[] = []): Promise<pg.QueryResult> {
    if (this.#lost) throw this.#lost;
    try {
      return await this.#client.query(text, values.map(toStored));
    } catch (error) {
      const state = error instanceof pg.DatabaseError ? error.code : undefined;
      if (state === FOREIGN_KEY_VIOLATION) throw deletedMeanwhile(error);
      if (state && !TEMPORARY.test(state)) throw error;
      this.#lost = state === DISK_FULL ? diskFull(error) : databaseUnavailable(error);
      throw this.#lost;
    }
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const { rows = [], rowCount } = await this.run(sql, parameters);
    return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
  }

  streamQuery(): never {
    throw new Error('Read many rows a page at a time.');
  }

  release(): void {
    this.#client.release(this.#lost !== undefined);
  }
}
