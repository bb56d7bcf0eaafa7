import { closeSync, openSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Database } from './database.ts';

export function openSqlite(path: string): Database {
  // SQLite gives its journal files the mode of this one.
  closeSync(openSync(path, 'a', 0o600));
  const sqlite = new DatabaseSync(path, { timeout: 10_000 });
  sqlite.exec('pragma journal_mode = wal; pragma synchronous = normal; pragma secure_delete = fast');
  return new Kysely({ dialect: new SqliteDialect({ database: forKysely(sqlite) }) });
}

/** Gives `node:sqlite` the shape that Kysely's dialect expects. */
function forKysely(sqlite: DatabaseSync): SqliteDatabase {
  const statements = new LRUCache<string, SqliteStatement>({ max: 500, memoMethod: prepare });

  function prepare(text: string): SqliteStatement {
    // A plain `begin` fails without waiting if another process writes between its first read and first write.
    const statement = sqlite.prepare(text === 'begin' ? 'begin immediate' : text);
    return {
      reader: statement.columns().length > 0,
      all: (values) => statement.all(...(values as SQLInputValue[])),
      run: (values) => statement.run(...(values as SQLInputValue[])),
      iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
    };
  }

  return {
    // A pragma takes effect when it is prepared, so it cannot be reused.
    prepare: (text) => (text.startsWith('pragma') ? prepare(text) : statements.memo(text)),
    close: () => sqlite.close(),
    get inTransaction(): boolean {
      return sqlite.isTransaction;
    },
  };
}
