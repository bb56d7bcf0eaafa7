import { SECOND } from '../clock.ts';
import { type Database, isPostgres } from './database.ts';
import { databaseUnavailable } from './failures.ts';

/** As long as a statement may wait for a lock. */
const MAX_WAIT_MS = 30 * SECOND;

/** The functions that start the waiting turns, in order of arrival. A name has a queue only while a turn is running. */
type Queue = Set<() => void>;

const queuesByDatabase = new WeakMap<Database, Map<string, Queue>>();

/**
 * Queues transactions on a row that many may want at once. Waiting in PostgreSQL instead, each would hold one of the
 * pool's few connections. This orders only this process, so `work` must still take its locks.
 */
export async function inTurn<Result>(
  db: Database,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!isPostgres(db)) return work();
  const queues = queuesByDatabase.get(db) ?? new Map<string, Queue>();
  queuesByDatabase.set(db, queues);
  const queue = queues.get(name) ?? new Set();
  if (queues.has(name)) await waitIn(queue, name);
  else queues.set(name, queue);
  try {
    return await work();
  } finally {
    const [next] = queue;
    if (next) next();
    else queues.delete(name);
  }
}

function waitIn(queue: Queue, name: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      queue.delete(start);
      reject(databaseUnavailable(new Error(`Waited too long for ${name}`)));
    }, MAX_WAIT_MS);
    function start(): void {
      queue.delete(start);
      clearTimeout(timer);
      resolve();
    }
    queue.add(start);
  });
}
