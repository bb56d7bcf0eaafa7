import { TollgateError } from '../../base/errors.ts';
import { nameInApp } from '../accounts/accounts.ts';
import { howToConnect, notActiveError } from '../accounts/connect-advice.ts';
import type { AccountRow } from '../accounts/rows.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { ToolSessionConfig } from './settings.ts';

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

/** The account for a call that names none, in any status: an inactive default never falls back to another account. */
export function defaultAccount(
  session: ToolSessionConfig,
  toolkit: Toolkit,
  accounts: AccountRow[],
): AccountRow | undefined {
  const known = accountsIn(session, toolkit, accounts);
  const pins = session.pins[toolkit.slug];
  if (pins?.length === 1) return known[0];
  const flag = !pins && session.options.auth_configs[toolkit.slug] ? 'is_config_default' : 'is_default';
  return known.find((account) => account[flag]);
}

export function isCalled(account: AccountRow, idOrAlias: string): boolean {
  return account.id === idOrAlias || account.alias === idOrAlias;
}

/** `accounts` are the user's, in any status. `wanted` is an id or an alias; without one, the default is chosen. */
export function chooseAccount(
  session: ToolSessionConfig & { isPersonal: boolean },
  toolkit: Toolkit,
  accounts: AccountRow[],
  wanted: string | undefined,
): AccountRow {
  const known = accountsIn(session, toolkit, accounts);
  const active = known.filter(({ status }) => status === 'ACTIVE');
  const choices = (): string => active.map(({ id, alias }) => alias ?? id).join(', ');

  if (wanted === undefined && active.length > 1 && session.options.multi_account.require_explicit_selection) {
    throw new TollgateError(
      'account_not_chosen',
      `There are several ${toolkit.name} accounts. Set "account" to one of: ${choices()}.`,
    );
  }
  const chosen =
    wanted === undefined
      ? defaultAccount(session, toolkit, accounts)
      : known.find((account) => isCalled(account, wanted));
  if (chosen?.status === 'ACTIVE') return chosen;
  if (chosen && chosen.connected_at !== null) throw notActiveError(toolkit, chosen);
  if (known.length === 0 && session.pins[toolkit.slug]) {
    throw new TollgateError(
      'no_connected_account',
      `This session may use only the ${toolkit.name} account that its connected_accounts names, and that was disconnected. ` +
        'Connecting again makes another account, so it takes a new session that names that one.',
    );
  }
  if (wanted === undefined && active.length > 0) throw noDefaultError(toolkit, active);
  const problem =
    active.length > 0
      ? `There is no ${toolkit.name} account "${wanted}" to use here. Choose from: ${choices()}.`
      : `No ${session.isPersonal ? 'personal ' : ''}${toolkit.name} account is connected. ${howToConnect(toolkit, session.isPersonal)}`;
  throw new TollgateError('no_connected_account', problem);
}

export function noDefaultError({ name }: Toolkit, active: AccountRow[]): TollgateError {
  const choices = active.map((account) => {
    const owner = nameInApp(account);
    return `${account.alias ?? account.id}${owner ? ` (${owner})` : ''}`;
  });
  return new TollgateError(
    'account_not_chosen',
    `None of these ${name} accounts is the default: ${choices.join(', ')}. Ask the user which to act as, and set "account" to it. ` +
      'They can make one the default with: tollgate accounts default ID',
  );
}
