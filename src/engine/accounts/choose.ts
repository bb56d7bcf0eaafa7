import type { AccountRow } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** The accounts that a tool session may use for a toolkit, the default first. A pin hides all the others. */
export function usableAccounts(
  active: AccountRow[],
  toolkit: Toolkit,
  pinnedId: string | undefined,
): AccountRow[] {
  return active.filter(
    (account) => account.toolkit === toolkit.slug && (pinnedId ?? account.id) === account.id,
  );
}

/** `wanted` is an id or an alias; without one, the default account is chosen. */
export function chooseAccount(
  usable: AccountRow[],
  toolkit: Toolkit,
  wanted: string | undefined,
  param?: string,
): AccountRow {
  const chosen = usable.find(({ id, alias }) => wanted === undefined || wanted === id || wanted === alias);
  if (chosen) return chosen;
  const choices = usable.map(({ id, alias }) => alias ?? id).join(', ');
  const problem = choices
    ? `There is no ${toolkit.name} account "${wanted}" to use here. Choose from: ${choices}.`
    : howToConnect(toolkit);
  throw new TollgateError('no_connected_account', param ? `${param}: ${problem}` : problem, { param });
}

export function howToConnect(toolkit: Toolkit): string {
  return `No ${toolkit.name} account is connected. A person connects one with: tollgate connect ${toolkit.slug}`;
}
