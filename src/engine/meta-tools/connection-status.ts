import { isoTime } from '../../base/clock.ts';
import { readJson } from '../../base/json.ts';
import { needsNoAccount } from '../accounts/auth/methods.ts';
import { howToConnect, notActiveError } from '../accounts/connect-advice.ts';
import type { AccountRow } from '../accounts/rows.ts';
import { accountsIn, defaultAccount, noDefaultError } from '../tool-sessions/choose-account.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** Whether an app can be used, as search reports it. `accounts` are all of the user's. */
export function connectionStatus(session: ToolSession, toolkit: Toolkit, accounts: AccountRow[]): ToolData {
  const usable = accountsIn(session, toolkit, accounts).filter(({ status }) => status === 'ACTIVE');
  const chosen = defaultAccount(session, toolkit, accounts);
  const account = chosen?.status === 'ACTIVE' ? chosen : undefined;
  const isReady = account !== undefined || needsNoAccount(toolkit);
  const mustChoose =
    (!chosen && usable.length > 0) || session.options.multi_account.require_explicit_selection;
  return {
    toolkit: toolkit.slug,
    description: toolkit.description,
    has_active_connection: isReady || (!chosen && usable.length > 0),
    status_message: isReady ? 'Ready to use.' : whyNotReady(session, toolkit, chosen, usable),
    connection_details: account ? { connected_account_id: account.id } : {},
    ...(account?.user_info && { current_user_info: readJson(account.user_info) }),
    ...(usable.some((each) => each !== account) && {
      accounts: usable.map((each) => accountInBrief(each, chosen)),
      ...(mustChoose && { account_selection: 'required' }),
    }),
  };
}

function whyNotReady(
  { isPersonal }: ToolSession,
  toolkit: Toolkit,
  chosen: AccountRow | undefined,
  usable: AccountRow[],
): string {
  if (chosen?.connected_at) return notActiveError(toolkit, chosen).message;
  if (usable.length > 0) return noDefaultError(toolkit, usable).message;
  return `No account is connected. ${howToConnect(toolkit, isPersonal)}`;
}

export function accountInBrief(
  { id, alias, status, user_info, created_at }: AccountRow,
  theDefault: AccountRow | undefined,
): ToolData {
  return {
    id,
    ...(alias && { alias }),
    status,
    is_default: id === theDefault?.id,
    ...(user_info && { user_info: readJson(user_info) }),
    created_at: isoTime(created_at),
  };
}

export function accountFacts({ id, auth_config_id, created_at, user_info }: AccountRow): ToolData {
  return {
    connected_account_id: id,
    auth_config_id,
    created_at: isoTime(created_at),
    current_user_info: user_info && readJson(user_info),
  };
}
