import { setTimeout as sleep } from 'node:timers/promises';
import { type Expression, sql } from 'kysely';
import { SECOND } from '../clock.ts';
import type { Parts } from '../parts.ts';
import { type HolderColumn, release, rowsHeldBy } from './claims.ts';
import type { InstanceRow } from './rows.ts';

/** How long a stop waits for the end of its work to be recorded. */
const MAX_STOP_WAIT_MS = 10 * SECOND;
const POLL_MS = 20;

/**
 * What a subject declares about work that must be wound up when its instance stops or dies. Work that another
 * instance can simply claim again, such as a delivery, needs no declaration.
 */
export interface HeldWork<Used, Row = { id: string }> {
  holder: HolderColumn;
  /** Finishes a dead instance's row, once its sandboxes are gone. If omitted, the row is just released. */
  recover?(parts: Used, row: Row, dead: InstanceRow): Promise<void>;
  /**
   * Marks the rows of an instance, this one or a dead one, as to be stopped. A stop waits for such rows to go, and
   * their instance stays listed until they have.
   */
  askToStop?(parts: Used, instanceId: string): Promise<void>;
  /** Whether this instance has such work that will end by itself. A drain waits for that work. */
  isBusy?(parts: Used): boolean | Promise<boolean>;
  /** Ends what this process keeps of the work in memory. It need not settle until the server's connections are cut. */
  close?(parts: Used): Promise<void>;
}

interface WorkParts extends Parts<'db' | 'instance' | 'log' | 'stop'> {
  sandboxes: { collect(instanceId: string): Promise<void> };
}

type Step = () => Promise<unknown>;

/** Winds up the work of each instance that has died. Any instance may do it, and several at once. */
export async function recoverDeadInstances<Used extends WorkParts>(
  parts: Used,
  kinds: HeldWork<Used>[],
): Promise<void> {
  for (const dead of await parts.instance.listDead()) {
    await recover(parts, kinds, dead).catch((err) =>
      parts.log.error({ err, replica: dead.id }, "could not collect a dead server's work yet"),
    );
  }
}

async function recover<Used extends WorkParts>(
  parts: Used,
  kinds: HeldWork<Used>[],
  dead: InstanceRow,
): Promise<void> {
  const { db, instance, sandboxes } = parts;
  const steps: Step[] = [];
  // Read the rows first: an instance that was only silent may return, and work that it begins then must be left alone.
  for (const { holder, askToStop, recover } of kinds) {
    await askToStop?.(parts, dead.id);
    for (const row of (await rowsHeldBy(holder, dead.id).execute(db)).rows) {
      steps.push(() => recover?.(parts, row, dead) ?? release(db, holder, dead.id, row.id));
    }
  }
  // The instance's sandboxes may have outlived it, and must be gone before others use their files.
  await sandboxes.collect(dead.id);
  await runAll(steps);
  if (!(await instance.findLive(dead.id))) await unlist(parts, kinds, dead.id);
}

export async function isAnyBusy<Used>(parts: Used, kinds: HeldWork<Used>[]): Promise<boolean> {
  for (const { isBusy } of kinds) if (await isBusy?.(parts)) return true;
  return false;
}

/**
 * Interrupts this instance's work, records that, and takes the instance off the list. `disconnect` cuts the server's
 * connections, and `lastChores` run once nothing else is running.
 */
export async function stopOwnWork<Used extends WorkParts>(
  parts: Used,
  kinds: HeldWork<Used>[],
  { disconnect, lastChores }: { disconnect: Step; lastChores: Step[] },
): Promise<void> {
  const { instance, stop, sandboxes } = parts;
  const deadline = AbortSignal.timeout(MAX_STOP_WAIT_MS);
  const finished = stop.begin();
  const closing = kinds.map(({ close }) => close?.(parts));
  // This keeps an early failure from being an unhandled rejection. The failure is thrown in its turn, below.
  const closed = Promise.allSettled(closing);
  await runAll([
    () => untilRecorded(parts, kinds, deadline),
    // A tool that was being counted as the stop began has its lease only now, and must still be sent.
    () => finished.then(() => untilRecorded(parts, kinds, deadline)),
    disconnect,
    () => closed.then(() => Promise.all(closing)),
    ...lastChores,
    () => sandboxes.collect(instance.id),
    () => unlist(parts, kinds, instance.id),
  ]);
}

/** Asks to stop on every round, since background work may still start more work, as when a trigger starts a run. */
async function untilRecorded<Used extends WorkParts>(
  parts: Used,
  kinds: HeldWork<Used>[],
  deadline: AbortSignal,
): Promise<void> {
  const { db, instance, stop } = parts;
  while (!deadline.aborted) {
    for (const { askToStop } of kinds) await askToStop?.(parts, instance.id);
    const { rows } = await sql`select 1 as held where ${holdsWorkToStop(kinds, instance.id)}`.execute(db);
    if (rows.length === 0 && !stop.hasBackgroundWork) return;
    await sleep(POLL_MS);
  }
}

async function unlist<Used extends WorkParts>(
  { db }: Used,
  kinds: HeldWork<Used>[],
  id: string,
): Promise<void> {
  await sql`delete from instances where id = ${id} and not ${holdsWorkToStop(kinds, id)}`.execute(db);
}

function holdsWorkToStop<Used>(kinds: HeldWork<Used>[], id: string): Expression<boolean> {
  const tests = kinds
    .filter(({ askToStop }) => askToStop)
    .map(({ holder }) => sql`exists (${rowsHeldBy(holder, id)})`);
  return sql`(${sql.join([sql`false`, ...tests], sql` or `)})`;
}

/** Does each step even if one before it fails, as on a full disk, and then throws the first failure. */
async function runAll(steps: Step[]): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}
