import { setTimeout as sleep } from 'node:timers/promises';
import { type Expression, sql } from 'kysely';
import { SECOND } from '../clock.ts';
import type { Parts } from '../parts.ts';
import { type HolderColumn, release, rowsHeldBy } from './claims.ts';
import type { InstanceRow } from './rows.ts';

/** How long a stop waits for the end of its work to be recorded. */
const PATIENCE_MS = 10 * SECOND;
const POLL_MS = 20;

/**
 * What a subject declares about work that must be wound up when its instance stops or dies. Work that another
 * instance can simply claim again, such as a delivery, needs no declaration.
 */
export interface HeldWork<Used, Row = { id: string }> {
  holder: HolderColumn;
  /** Closes the books on a row of a dead instance, whose sandboxes are gone. If omitted, the row is just released. */
  recover?(parts: Used, row: Row, dead: InstanceRow): Promise<void>;
  /**
   * Marks the rows of an instance, this one or a dead one, as to be stopped. A stop waits for such rows to go, and
   * their instance stays listed until they have.
   */
  askToStop?(parts: Used, instanceId: string): Promise<void>;
  /** Whether this instance has any that will end by itself, which a drain waits for. */
  isBusy?(parts: Used): boolean | Promise<boolean>;
  /** Ends what this process keeps of it in memory. It need not settle until the server's connections are cut. */
  close?(parts: Used): Promise<void>;
}

interface Holder extends Parts<'db' | 'instance' | 'log' | 'stop'> {
  sandboxes: { collect(instanceId: string): Promise<void> };
}

type Step = () => Promise<unknown>;

/** Winds up the work of each instance that has died. Any instance may do it, and several at once. */
export async function recoverDeparted<Used extends Holder>(
  parts: Used,
  kinds: HeldWork<Used>[],
): Promise<void> {
  for (const dead of await parts.instance.departed()) {
    await recover(parts, kinds, dead).catch((err) =>
      parts.log.error({ err, replica: dead.id }, "could not collect a dead server's work yet"),
    );
  }
}

async function recover<Used extends Holder>(
  parts: Used,
  kinds: HeldWork<Used>[],
  dead: InstanceRow,
): Promise<void> {
  const { db, instance, sandboxes } = parts;
  const steps: Step[] = [];
  // The rows are read first. An instance that was only silent may return at any moment, and what it begins then is not lost.
  for (const { holder, askToStop, recover } of kinds) {
    await askToStop?.(parts, dead.id);
    for (const row of (await rowsHeldBy(holder, dead.id).execute(db)).rows) {
      steps.push(() => recover?.(parts, row, dead) ?? release(db, holder, dead.id, row.id));
    }
  }
  // Its sandboxes may have outlived it, and must be gone before others use their files.
  await sandboxes.collect(dead.id);
  await doEach(steps);
  if (!(await instance.living(dead.id))) await forget(parts, kinds, dead.id);
}

export async function isAnyBusy<Used>(parts: Used, kinds: HeldWork<Used>[]): Promise<boolean> {
  for (const { isBusy } of kinds) if (await isBusy?.(parts)) return true;
  return false;
}

/**
 * Interrupts this instance's work, records that, and takes the instance off the list. `disconnect` cuts the server's
 * connections, and `lastChores` run once nothing else does.
 */
export async function stopOwnWork<Used extends Holder>(
  parts: Used,
  kinds: HeldWork<Used>[],
  { disconnect, lastChores }: { disconnect: Step; lastChores: Step[] },
): Promise<void> {
  const { instance, stop, sandboxes } = parts;
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const finished = stop.begin();
  const closing = kinds.map(({ close }) => close?.(parts));
  // A failure among them is reported in its turn, below.
  const closed = Promise.allSettled(closing);
  await doEach([
    () => untilRecorded(parts, kinds, patience),
    // A tool that was being counted as the stop began has its lease only now, and must still be sent.
    () => finished.then(() => untilRecorded(parts, kinds, patience)),
    disconnect,
    () => closed.then(() => Promise.all(closing)),
    ...lastChores,
    () => sandboxes.collect(instance.id),
    () => forget(parts, kinds, instance.id),
  ]);
}

/** It asks again each time, since work in the background may yet start more, as a trigger starts a run. */
async function untilRecorded<Used extends Holder>(
  parts: Used,
  kinds: HeldWork<Used>[],
  patience: AbortSignal,
): Promise<void> {
  const { db, instance, stop } = parts;
  while (!patience.aborted) {
    for (const { askToStop } of kinds) await askToStop?.(parts, instance.id);
    const { rows } = await sql`select 1 as held where ${holdsWorkToStop(kinds, instance.id)}`.execute(db);
    if (rows.length === 0 && !stop.hasBackgroundWork) return;
    await sleep(POLL_MS);
  }
}

async function forget<Used extends Holder>({ db }: Used, kinds: HeldWork<Used>[], id: string): Promise<void> {
  await sql`delete from instances where id = ${id} and not ${holdsWorkToStop(kinds, id)}`.execute(db);
}

function holdsWorkToStop<Used>(kinds: HeldWork<Used>[], id: string): Expression<boolean> {
  const tests = kinds
    .filter(({ askToStop }) => askToStop)
    .map(({ holder }) => sql`exists (${rowsHeldBy(holder, id)})`);
  return sql`(${sql.join([sql`false`, ...tests], sql` or `)})`;
}

/** Does each step even if one before it fails, as on a full disk, and then throws the first failure. */
async function doEach(steps: Step[]): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}
