import { TollgateError } from '../../../base/errors.ts';
import { toUsd } from '../../../base/money.ts';
import type { Stopwatches } from '../../../base/work/instance.ts';
import type { SessionRow } from '../rows.ts';
import type { Change } from '../store.ts';
import { isBudgetSpent, usageOf } from './usage.ts';

/** Puts `session.budget_reached` in the transcript, once for each budget. */
export function noteBudget(change: Change): void {
  const { session, instance, now } = change;
  if (session.budget_reached_at !== null || !isBudgetSpent(session, instance)) return;
  change.update({ budget_reached_at: now });
  change.emit({
    type: 'session.budget_reached',
    data: {
      budget_usd: toUsd(session.budget_micros ?? 0),
      sandbox_usd: usageOf(session, instance).sandbox_usd,
    },
  });
}

export function requireBudget(session: SessionRow, stopwatches: Stopwatches): void {
  if (!isBudgetSpent(session, stopwatches)) return;
  throw new TollgateError(
    'session_budget_exhausted',
    `The session has spent its budget of $${toUsd(session.budget_micros ?? 0)} on sandbox time. ` +
      `Raise it with: tollgate sessions update ${session.id} --budget USD`,
  );
}
