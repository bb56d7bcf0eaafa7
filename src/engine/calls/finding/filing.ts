// A call is filed shortly after it ends, in a batch, so that no call waits for the indexes or the daily counts.
import { sql } from 'kysely';
import { HOUR, MINUTE } from '../../../base/clock.ts';
import { BATCH_ROWS, inBatches } from '../../../base/database/batches.ts';
import { type Database, lock } from '../../../base/database/database.ts';
import { findRow } from '../../../base/database/queries.ts';
import { digest } from '../../../base/ids.ts';
import type { Parts } from '../../../base/parts.ts';
import { type Chore, PRUNING } from '../../../base/work/chores.ts';
import { preferIndexes } from './by-index.ts';
import { addToCounts } from './counts.ts';
import type { CallKindRow } from './rows.ts';

export const KIND_ID_LENGTH = 16;

/** A call with no outcome after this long has probably lost its server. If it ends after all, it is filed again. */
const MAX_OPEN_MS = 2 * MINUTE;
const LOCK = 'tool_call_filing';
const KIND = ['workspace_id', 'toolkit', 'tool', 'is_write', 'has_unknown_target', 'outcome'] as const;

type FilingParts = Parts<'db' | 'clock'>;

export const filingChores: Chore<FilingParts>[] = [
  { name: 'call_filing', until: 'stopping', run: fileEndedCalls },
  { ...PRUNING, name: 'call_kinds', everyMs: HOUR, run: forgetUnusedKinds },
];

/** The number of a workspace's newest batch. Batches are committed in the order of their numbers. */
export async function lastBatch(db: Database, workspaceId: string): Promise<number> {
  return (await findRow(db, 'tool_call_batches', { workspace_id: workspaceId }))?.newest ?? 0;
}

export async function fileEndedCalls({ db, clock }: FilingParts, until?: AbortSignal): Promise<void> {
  // Most rounds find nothing, and then take no lock.
  if (!(await endedCalls(db, clock.now()).limit(1).executeTakeFirst())) return;
  await inBatches(() => db.transaction().execute((trx) => fileBatch(trx, clock.now())), until);
}

function endedCalls(db: Database, now: number) {
  return db
    .selectFrom('tool_calls')
    .select(['id', ...KIND])
    .where('batch', 'is', null)
    .where((call) =>
      call.or([
        call('outcome', '!=', 'unknown'),
        call('duration_ms', 'is not', null),
        call('created_at', '<=', now - MAX_OPEN_MS),
      ]),
    )
    .orderBy('id');
}

async function fileBatch(trx: Database, now: number): Promise<bigint> {
  await lock(trx, LOCK);
  await preferIndexes(trx);
  const calls = await endedCalls(trx, now).limit(BATCH_ROWS).forUpdate().skipLocked().execute();
  if (calls.length === 0) return 0n;

  const kinds = new Map<string, CallKindRow>();
  const places = calls.map(({ id, ...facts }) => {
    const kindId = digest(JSON.stringify(facts)).slice(0, KIND_ID_LENGTH);
    kinds.set(kindId, { id: kindId, ...facts });
    return sql`(${id}, ${kindId + id})`;
  });
  await trx
    .insertInto('tool_call_kinds')
    .values([...kinds.values()])
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await addToCounts(
    trx,
    calls.map(({ id }) => id),
  );

  const batch = await takeNumber(trx, [...new Set(calls.map(({ workspace_id }) => workspace_id))], now);
  const placed = sql`(values ${sql.join(places)}) as place`;
  await sql`
    update tool_calls set filed_as = place.column2, batch = ${batch} from ${placed} where id = place.column1
  `.execute(trx);
  await sql`
    update tool_call_targets
    set (filed_as, person_id, session_owner_id) = (
      select filed_as, person_id, session_owner_id from tool_calls where id = call_id
    )
    where call_id in (select column1 from ${placed})
  `.execute(trx);
  return BigInt(calls.length);
}

/** Going by the clock too keeps the numbers rising after a backup has been restored. */
async function takeNumber(trx: Database, workspaceIds: string[], now: number): Promise<number> {
  const taken = trx
    .selectFrom('tool_call_batches')
    .select('newest')
    .where('workspace_id', 'in', workspaceIds);
  const newest = Math.max(now, ...(await taken.execute()).map((row) => row.newest + 1));
  await trx
    .insertInto('tool_call_batches')
    .values(workspaceIds.map((workspace_id) => ({ workspace_id, newest })))
    .onConflict((conflict) => conflict.column('workspace_id').doUpdateSet({ newest }))
    .execute();
  return newest;
}

/** Every search looks at the kinds, and an agent can make up any number of tools. */
function forgetUnusedKinds({ db }: FilingParts): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await lock(trx, LOCK);
    await sql`
      delete from tool_call_kinds as kind
      where (select min(filed_as) from tool_calls where filed_as between kind.id and kind.id || '~') is null
    `.execute(trx);
  });
}
