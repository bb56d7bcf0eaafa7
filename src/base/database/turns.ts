import { SECOND } from '../clock.ts';
import { type Database, isPostgres } from './database.ts';
import { databaseUnavailable } from './failures.ts';

/** As long as a statement may wait for a lock. */
const PATIENCE_MS = 30 * SECOND;

/** Each member starts a turn, in the order of arrival. A name has a line for as long as one of its turns is running. */
type Line = Set<() => void>;

const linesByDatabase = new WeakMap<Database, Map<string, Line>>();

/**
 * For a transaction on a row that many may want at once. They wait for each other here, and not in PostgreSQL, where
 * each would hold one of the pool's few connections. It orders only this process, so `work` still takes its locks.
 */
export async function inTurn<Result>(
  db: Database,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!isPostgres(db)) return work();
  const lines = linesByDatabase.get(db) ?? new Map<string, Line>();
  linesByDatabase.set(db, lines);
  const line = lines.get(name) ?? new Set();
  if (lines.has(name)) await waitIn(line, name);
  else lines.set(name, line);
  try {
    return await work();
  } finally {
    const [next] = line;
    if (next) next();
    else lines.delete(name);
  }
}

function waitIn(line: Line, name: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      line.delete(start);
      reject(databaseUnavailable(new Error(`Waited too long for ${name}`)));
    }, PATIENCE_MS);
    function start(): void {
      line.delete(start);
      clearTimeout(timer);
      resolve();
    }
    line.add(start);
  });
}
