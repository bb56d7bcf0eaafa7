import { execFile, spawn } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, globSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import pg from 'pg';
import { migrate } from '../../src/base/database/migrate.ts';
import { openDatabase } from '../../src/base/database/open.ts';
import { postgresql } from './programs/debian.ts';

const SIGNALS = { fast: 'SIGINT', immediate: 'SIGQUIT' };

/** The path of one of the programs of Debian's PostgreSQL, which is installed if need be. */
export function postgresProgram(name) {
  const find = () => globSync(`/usr/lib/postgresql/*/bin/${name}`).sort().at(-1);
  if (!find()) postgresql();
  return find();
}

/** PostgreSQL refuses to run as root. It also must not outlive whoever started it. */
function unprivileged(name, args) {
  const user = process.getuid() === 0 ? ['--reuid=postgres', '--regid=postgres', '--clear-groups'] : [];
  return ['setpriv', [...user, '--pdeathsig=QUIT', postgresProgram(name), ...args]];
}

/**
 * A private PostgreSQL on loopback. It needs no test runner, so the caller must `close` it.
 * `settings` are those of postgresql.conf: `fsync` is off unless they turn it on. Its files go under `parent`.
 */
export async function startPostgres({ settings = {}, parent = tmpdir() } = {}) {
  const folder = mkdtempSync(join(parent, 'tollgate-postgres-'));
  const data = join(folder, 'data');
  const password = randomUUID();
  chmodSync(folder, 0o1777);
  writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
  // A language's collation, as most databases have, shows up any query that counts on the order of bytes.
  const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en'];
  const access = ['--username=tollgate', '--auth=md5', `--pwfile=${folder}/password`];
  await promisify(execFile)(...unprivileged('initdb', [data, '--no-sync', ...locale, ...access]), {
    cwd: folder,
  });

  const log = [];
  let port = 0;
  let child = null;
  let exited = Promise.resolve();

  async function start() {
    const all = {
      port,
      listen_addresses: '127.0.0.1',
      unix_socket_directories: folder,
      fsync: 'off',
      max_connections: 200,
      ...settings,
    };
    const flags = Object.entries(all).map(([name, value]) => `--${name}=${value}`);
    child = spawn(...unprivileged('postgres', ['-D', data, ...flags]), {
      cwd: folder,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    exited = once(child, 'close');
    await new Promise((resolve, reject) => {
      createInterface(child.stderr).on('line', (line) => {
        if (log.push(line) > 1000) log.shift();
        if (line.includes('ready to accept connections')) resolve();
      });
      exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log.slice(-5).join('\n')}`)), reject);
    });
  }

  /** `fast` rolls back and shuts down cleanly; `immediate` is a crash, which the next start recovers from. */
  async function stop(mode = 'fast') {
    child.kill(SIGNALS[mode]);
    await exited;
  }

  // Below the ports that the kernel hands out, so that nothing takes it during a restart.
  for (let isUp = false; !isUp; ) {
    port = randomInt(10_000, 30_000);
    isUp = await start().then(
      () => true,
      (error) => (error.message.includes('Address already in use') ? false : Promise.reject(error)),
    );
  }
  const url = `postgres://tollgate:${password}@127.0.0.1:${port}/postgres`;
  async function close() {
    await stop('immediate');
    rmSync(folder, { recursive: true, force: true });
  }
  await createTemplate(url).catch(async (error) => {
    await close();
    throw error;
  });

  return {
    url,
    folder,
    log,
    start,
    stop,
    async restart(mode) {
      await stop(mode);
      await start();
    },
    newDatabase: (options) => createDatabase(url, options),
    close,
  };
}

async function createTemplate(url) {
  await using db = await openDatabase('', await createDatabase(url, { name: 'migrated', empty: true }));
  await migrate(db);
}

/** Returns the URL of a new database on the server of `url`. It has the tables and no rows, unless it is `empty`. */
export async function createDatabase(url, { name = `db_${randomUUID().slice(0, 8)}`, empty = false } = {}) {
  await query(url, `create database ${name} template ${empty ? 'template0' : 'migrated'} strategy file_copy`);
  return new URL(name, url).href;
}

/** The rows of one statement, on a connection of its own. */
export async function query(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}
