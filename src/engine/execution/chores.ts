import { daysAgo } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Services } from '../../base/services.ts';
import type { Chore } from '../../base/work/chores.ts';
import { deleteOld } from '../results/parts.ts';

export const executionChores: Chore<Services>[] = [
  { name: 'engine', until: 'stopping', run: forgetOldCallsAndUploads },
];

async function forgetOldCallsAndUploads(services: Services): Promise<void> {
  const cutoff = daysAgo(services.clock, 1);
  await deleteOld(services, 'keyed_calls', cutoff);
  await sweep(services.db, 'uploads', (rows) => rows.where('created_at', '<=', cutoff));
}
