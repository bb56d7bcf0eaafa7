import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { balanceOf } from './ledger.ts';

/** For what starts new work, and for a deployment, which never finishes. Other work that is running may. */
export async function requireCredit(
  { db, pricing }: Parts<'db' | 'pricing'>,
  workspaceId: string,
): Promise<void> {
  if (!pricing.require_credit || (await balanceOf(db, workspaceId)) > 0) return;
  throw new TollgateError(
    'insufficient_credits',
    'This workspace has no credit left. The operator adds some with: tollgate billing credit USD',
  );
}
