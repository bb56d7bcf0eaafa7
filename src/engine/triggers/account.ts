import type { AccountRow } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import type { User } from '../accounts/accounts.ts';
import { isCalled } from '../accounts/choose.ts';
import { grantOf } from '../accounts/grants.ts';
import type { Engine } from '../engine.ts';
import type { App } from '../toolkit/app.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** `wanted` is an id or an alias. Without one it is the active account that was connected last, as for a tool. */
export async function accountFor(
  engine: Engine,
  user: User,
  toolkit: Toolkit,
  wanted: string | undefined,
): Promise<AccountRow> {
  const candidates = (await engine.accounts.all(user)).filter(
    (account) => account.toolkit === toolkit.slug && (wanted === undefined || isCalled(account, wanted)),
  );
  const chosen = candidates.find(({ status }) => status === 'ACTIVE');
  if (chosen) return chosen;
  const [lapsed] = candidates;
  const connect = `Connect one with: tollgate connect ${toolkit.slug}`;
  const problem = lapsed
    ? `The ${toolkit.name} account ${lapsed.alias ?? lapsed.id} is ${lapsed.status}, and a trigger needs an active one.`
    : `No ${toolkit.name} account${wanted ? ` "${wanted}"` : ''} is connected.`;
  throw new TollgateError('no_connected_account', `${problem} ${connect}`);
}

/** What a trigger reads its app with. It is not metered. */
export function readerOf(engine: Engine, toolkit: Toolkit, account: AccountRow): App {
  return engine.apps.connect(toolkit, grantOf(engine, toolkit, account), true);
}
