import type { Database } from '../../../base/database/database.ts';
import type { Parts } from '../../../base/parts.ts';
import type { BranchRow } from './rows.ts';

type Place = Pick<BranchRow, 'session_id' | 'repository'>;

/** Oldest first. */
export function branchesOf(db: Database, which: Pick<Place, 'session_id'> | Place): Promise<BranchRow[]> {
  return db
    .selectFrom('session_branches')
    .selectAll()
    .where((row) => row.and(which))
    .orderBy('created_at')
    .orderBy('name')
    .execute();
}

export async function saveBranch(
  { db, clock }: Parts<'clock' | 'db'>,
  branch: Place & Pick<BranchRow, 'name'> & Partial<BranchRow>,
): Promise<void> {
  await db
    .insertInto('session_branches')
    .values({ ...branch, created_at: clock.now() })
    .onConflict((conflict) => conflict.columns(['session_id', 'repository', 'name']).doUpdateSet(branch))
    .execute();
}
