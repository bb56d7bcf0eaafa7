import { daysAgo } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Parts } from '../../base/parts.ts';
import type { Chore } from '../../base/work/chores.ts';
import { deleteOld } from '../results/chunks.ts';

export const executionChores: Chore<Parts<'db' | 'clock'>>[] = [
  { name: 'engine', until: 'stopping', run: forgetOldCallsAndUploads },
];

async function forgetOldCallsAndUploads(parts: Parts<'db' | 'clock'>): Promise<void> {
  const cutoff = daysAgo(parts.clock, 1);
  await deleteOld(parts, 'keyed_calls', cutoff);
  await sweep(parts.db, 'uploads', (rows) => rows.where('created_at', '<=', cutoff));
}
