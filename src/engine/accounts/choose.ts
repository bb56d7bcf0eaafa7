import type { AccountRow } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import type { ToolSessionConfig } from '../tool-sessions/settings.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** Those of a user's accounts that a tool session may use for a toolkit. A pin or an auth config hides the others. */
export function accountsIn(
  { pins, options }: ToolSessionConfig,
  { slug }: Toolkit,
  accounts: AccountRow[],
): AccountRow[] {
  const isChosen = ({ id, auth_config_id }: AccountRow): boolean =>
    pins[slug]?.includes(id) ?? (options.auth_configs[slug] ?? auth_config_id) === auth_config_id;
  return accounts.filter((account) => account.toolkit === slug && isChosen(account));
}

export function isCalled(account: AccountRow, idOrAlias: string): boolean {
  return account.id === idOrAlias || account.alias === idOrAlias;
}

/** `accounts` are the user's, in any status. `wanted` is an id or an alias; without one, the default is chosen. */
export function chooseAccount(
  session: ToolSessionConfig,
  toolkit: Toolkit,
  accounts: AccountRow[],
  wanted: string | undefined,
): AccountRow {
  const known = accountsIn(session, toolkit, accounts);
  const candidates = known.filter((account) => wanted === undefined || isCalled(account, wanted));
  const [chosen, another] = candidates.filter(({ status }) => status === 'ACTIVE');
  const choices = (): string =>
    known.flatMap(({ id, alias, status }) => (status === 'ACTIVE' ? (alias ?? id) : [])).join(', ');

  if (another && session.options.multi_account.require_explicit_selection) {
    throw new TollgateError(
      'account_not_chosen',
      `There are several ${toolkit.name} accounts. Set "account" to one of: ${choices()}.`,
    );
  }
  if (chosen) return chosen;
  const lapsed = candidates.find(({ connected_at }) => connected_at !== null);
  if (lapsed) throw lapsedError(toolkit, lapsed);
  const problem = choices()
    ? `There is no ${toolkit.name} account "${wanted}" to use here. Choose from: ${choices()}.`
    : `No ${toolkit.name} account is connected. ${howToConnect(toolkit)}`;
  throw new TollgateError('no_connected_account', problem);
}

export function lapsedError(toolkit: Toolkit, { id, alias, status }: AccountRow): TollgateError {
  const fix =
    status === 'INACTIVE' ? 'Someone disabled it; they can enable it again.' : howToConnect(toolkit);
  return new TollgateError(
    'no_connected_account',
    `The ${toolkit.name} account ${alias ?? id} is ${status}. ${fix}`,
  );
}

export function howToConnect({ slug }: Toolkit): string {
  return `Get a Connect Link for the user from COMPOSIO_MANAGE_CONNECTIONS, or have them run: tollgate connect ${slug}`;
}
