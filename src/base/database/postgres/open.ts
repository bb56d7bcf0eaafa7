import { Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from 'kysely';
import pg from 'pg';
import { SECOND } from '../../clock.ts';
import { codeOf, messageOf, TollgateError } from '../../errors.ts';
import type { Notifier } from '../../notifier.ts';
import { type Database, ping } from '../database.ts';
import { fromStored } from '../values.ts';
import { newPool } from './client.ts';
import { PoolDriver, STATEMENT_MS } from './driver.ts';
import { Relay } from './relay.ts';

const POOL_SIZE = 10;
/** A later "@" or "#" means that part of a password was read as the host or the path, which errors would repeat. */
const WELL_FORMED = /^postgres(ql)?:\/\/[^/?#]*([/?][^@#]*)?$/;

const FIX_BY_CODE: Record<string, string> = {
  '28P01': 'Check the user and password in TOLLGATE_DATABASE_URL.',
  '28000': "Check the user and sslmode in TOLLGATE_DATABASE_URL, and the server's pg_hba.conf.",
  '3D000': 'Create that database, or name another in TOLLGATE_DATABASE_URL.',
  '53300': `Raise its max_connections: each replica uses up to ${POOL_SIZE + 1}.`,
};
const FIX_OF_TLS =
  'Check sslmode in TOLLGATE_DATABASE_URL, that its host is the one in the certificate, and that sslrootcert=FILE names the CA.';
const USUAL_FIX = 'Check that it is running, and TOLLGATE_DATABASE_URL.';

export async function openPostgres(
  url: string,
  notifier: Notifier | undefined,
  keyId: () => string | undefined,
): Promise<Database> {
  const settings = settingsFor(url.trim());
  const pool = newPool({ ...settings, max: POOL_SIZE, idleTimeoutMillis: 60 * SECOND });
  await checkServer(pool, settings).catch(async (error) => {
    await pool.end();
    throw error;
  });

  const relay = notifier && new Relay(settings, notifier);
  const db: Database = new Kysely({
    dialect: {
      createDriver: () => new PoolDriver(pool, keyId, async () => relay?.close()),
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (tables) => new PostgresIntrospector(tables),
    },
  });
  // Kysely destroys only a driver that it has used.
  await ping(db).catch(() => {});
  return db;
}

function settingsFor(connectionString: string): pg.ClientConfig {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  types.setTypeParser(pg.types.builtins.TEXT, fromStored);
  const settings = {
    connectionString,
    types,
    fallback_application_name: 'tollgate',
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
    connectionTimeoutMillis: 10 * SECOND,
    query_timeout: STATEMENT_MS,
  };
  let problem = 'is not a PostgreSQL URL';
  try {
    if (WELL_FORMED.test(connectionString) && new pg.Client(settings)) return settings;
  } catch (error) {
    if (Object(error).syscall) problem = `names a file that cannot be read (${messageOf(error)})`;
  }
  throw new TollgateError(
    'cannot_start',
    `TOLLGATE_DATABASE_URL ${problem}. Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, with any of @ / ? # % in the password percent-encoded.`,
  );
}

async function checkServer(pool: pg.Pool, settings: pg.ClientConfig): Promise<void> {
  const { host, port } = new pg.Client(settings);
  const refuse = (cause: string, fix: string): TollgateError =>
    new TollgateError('cannot_start', `PostgreSQL at ${host}:${port} cannot be used (${cause}). ${fix}`);
  const { rows } = await pool.query('show server_encoding').catch((error) => {
    const otherwise = /certificate|SSL/.test(messageOf(error)) ? FIX_OF_TLS : USUAL_FIX;
    const fix = FIX_BY_CODE[codeOf(error) ?? ''] ?? otherwise;
    throw refuse(messageOf(error) || String(codeOf(error)), fix);
  });
  const encoding = rows[0].server_encoding;
  if (encoding !== 'UTF8') {
    throw refuse(
      `the database is encoded in ${encoding}`,
      'Make one with: createdb -E UTF8 -T template0 NAME',
    );
  }
}
