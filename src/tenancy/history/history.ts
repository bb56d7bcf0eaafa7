import { AsyncLocalStorage } from 'node:async_hooks';
import { daysAgo } from '../../base/clock.ts';
import { abridged } from '../../base/conflicts.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Database } from '../../base/database/database.ts';
import { newId } from '../../base/ids.ts';
import type { Parts } from '../../base/parts.ts';
import { requestContext } from '../../base/request-context.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import type { HistoryRow } from './rows.ts';

export interface HistoryNote {
  type: HistoryRow['subject_type'];
  action: HistoryRow['action'];
  subject: { id: string; workspace_id: string; name: string };
  /** What changed, as lines for people. Never a credential. */
  details?: string[];
  /** Who did it, where that is not the key behind the request. */
  by?: { personId: string | null; keyId?: string; keyName?: string } | undefined;
}

const newcomer = new AsyncLocalStorage<HistoryNote['by']>();

/** Makes a person who is signing in, and so has no key yet, the author of all that `work` changes. */
export function asPerson<Result>(personId: string, work: () => Promise<Result>): Promise<Result> {
  return newcomer.run({ personId }, work);
}

/** Call it in the transaction that makes the change, so that neither is stored without the other. */
export async function addToHistory(trx: Database, note: HistoryNote, now: number): Promise<void> {
  const request = requestContext.getStore();
  const {
    type,
    action,
    subject,
    details = [],
    by = newcomer.getStore() ?? request?.caller ?? request?.visitor,
  } = note;
  await trx
    .insertInto('history')
    .values({
      id: newId('hist'),
      workspace_id: subject.workspace_id,
      created_at: now,
      subject_type: type,
      subject_id: subject.id,
      subject_name: oneLine(subject.name),
      action,
      details: JSON.stringify(abridged(details).map(oneLine)),
      person_id: by?.personId ?? null,
      key_id: by?.keyId ?? null,
      key_name: by?.keyName ?? null,
    })
    .execute();
}

/** An app or a client chooses some names, and a line break in one could pass for another entry. */
function oneLine(text: string): string {
  return text.replace(/[\n\r\u2028\u2029]/g, ' ');
}

export const historyChores: Chore<Parts<'db' | 'clock' | 'retention'>>[] = [
  {
    ...PRUNING,
    async run({ db, clock, retention: { history_days } }, until) {
      if (history_days === undefined) return;
      const cutoff = daysAgo(clock, history_days);
      await sweep(db, 'history', (rows) => rows.where('created_at', '<=', cutoff), { until });
    },
  },
];
