import { closeSync, existsSync, openSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import {
  Kysely,
  type QueryCompiler,
  type SelectModifierNode,
  type SqliteDatabase,
  SqliteDialect,
  SqliteQueryCompiler,
  type SqliteStatement,
} from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Database } from './database.ts';
import { databaseUnavailable, deletedMeanwhile, diskFull } from './failures.ts';
import { fromStored, toStored } from './values.ts';

const SQLITE_BUSY = 5;
const SQLITE_IOERR = 10;
const SQLITE_FULL = 13;
const SQLITE_CONSTRAINT_FOREIGNKEY = 787;

export const IN_MEMORY = ':memory:';

export function openSqlite(path: string): Database {
  // Made here, since SQLite gives its journals this file's mode. Only if missing: closing it would drop its locks.
  if (path !== IN_MEMORY && !existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  const sqlite = new DatabaseSync(path, { timeout: 10_000 });
  sqlite.exec('pragma journal_mode = wal; pragma synchronous = normal; pragma secure_delete = fast');
  return new Kysely({ dialect: new Dialect({ database: forKysely(sqlite) }) });
}

/** The last connection to close merges a crashed server's journal into the file, unless it is read-only like this. */
export function openReader(path: string): Disposable {
  const reader = new DatabaseSync(path, { readOnly: true, timeout: 10_000 });
  reader.exec('select 1 from sqlite_schema limit 1');
  return reader;
}

/** A transaction here holds the whole database, so `for update` and `skip locked` have nothing to add. */
class WithoutRowLocks extends SqliteQueryCompiler {
  protected override visitSelectModifier(node: SelectModifierNode): void {
    if (!/^(For|SkipLocked)/.test(node.modifier ?? '')) super.visitSelectModifier(node);
  }
}

class Dialect extends SqliteDialect {
  override createQueryCompiler(): QueryCompiler {
    return new WithoutRowLocks();
  }
}

/** Gives `node:sqlite` the shape that Kysely's dialect expects. */
function forKysely(sqlite: DatabaseSync): SqliteDatabase {
  const statements = new LRUCache<string, SqliteStatement>({ max: 500, memoMethod: prepare });

  function prepare(text: string): SqliteStatement {
    // A plain `begin` fails without waiting if another process writes between its first read and first write.
    const statement = sqlite.prepare(text === 'begin' ? 'begin immediate' : text);
    return {
      reader: statement.columns().length > 0,
      all: (values) => call(values, (...bound) => statement.all(...bound)).map(read),
      run: (values) => call(values, (...bound) => statement.run(...bound)),
      iterate: (values) => call(values, (...bound) => Iterator.from(statement.iterate(...bound))).map(read),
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

function call<Result>(values: readonly unknown[], run: (...bound: SQLInputValue[]) => Result): Result {
  try {
    return run(...(values.map(toStored) as SQLInputValue[]));
  } catch (error) {
    const { errcode } = Object(error);
    if (errcode === SQLITE_CONSTRAINT_FOREIGNKEY) throw deletedMeanwhile(error);
    const primaryCode = errcode & 0xff;
    if (primaryCode === SQLITE_FULL) throw diskFull(error);
    throw primaryCode === SQLITE_BUSY || primaryCode === SQLITE_IOERR ? databaseUnavailable(error) : error;
  }
}

function read(row: Record<string, unknown>): Record<string, unknown> {
  for (const column in row) {
    const value = row[column];
    if (typeof value === 'string') row[column] = fromStored(value);
  }
  return row;
}
