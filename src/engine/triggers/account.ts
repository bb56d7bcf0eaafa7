import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { Scrubber } from '../../credentials/scrubber/scrubber.ts';
import type { User } from '../accounts/accounts.ts';
import { type CredentialSourceParts, credentialSourceOf } from '../accounts/credential-source.ts';
import type { AccountRow } from '../accounts/rows.ts';
import { isCalled, noDefaultError } from '../tool-sessions/choose-account.ts';
import type { App } from '../toolkit/app.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

export type TriggerAccountParts = CredentialSourceParts & Parts<'knownValues'>;

/** `wanted` is an id or an alias. Without one it is the user's default, as for a tool. */
export async function accountFor(
  parts: Parts<'accounts'>,
  user: User,
  toolkit: Toolkit,
  wanted: string | undefined,
): Promise<AccountRow> {
  const accounts = (await parts.accounts.all(user)).filter((account) => account.toolkit === toolkit.slug);
  const chosen = accounts.find((each) => (wanted === undefined ? each.is_default : isCalled(each, wanted)));
  if (chosen?.status === 'ACTIVE') return chosen;
  const active = accounts.filter(({ status }) => status === 'ACTIVE');
  if (!chosen && wanted === undefined && active.length > 0) throw noDefaultError(toolkit, active);
  const problem = chosen
    ? `The ${toolkit.name} account ${chosen.alias ?? chosen.id} is ${chosen.status}, and a trigger needs an active one. Connect it again with: tollgate accounts reconnect ${chosen.id}`
    : `No ${toolkit.name} account${wanted ? ` "${wanted}"` : ''} is connected. Connect one with: tollgate connect ${toolkit.slug}`;
  throw new TollgateError('no_connected_account', problem);
}

/** The client that a trigger reads its app with. Its requests are not metered. */
export function readerOf(parts: TriggerAccountParts, toolkit: Toolkit, account: AccountRow): App {
  const known = (): Promise<Scrubber> => parts.knownValues.of(account.workspace_id);
  return parts.apps.connect(toolkit, { ...credentialSourceOf(parts, toolkit, account), known }, true);
}
