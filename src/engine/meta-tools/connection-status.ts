import { isoTime } from '../../base/clock.ts';
import type { AccountRow } from '../../base/database/tables.ts';
import { howToConnect, usableAccounts } from '../accounts/choose.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** Whether an app can be used, as search reports it. `active` is the user's active accounts. */
export function connectionStatus(session: ToolSession, toolkit: Toolkit, active: AccountRow[]): ToolData {
  const usable = usableAccounts(active, toolkit, session.pins[toolkit.slug]);
  const [account] = usable;
  return {
    toolkit: toolkit.slug,
    description: toolkit.description,
    has_active_connection: account !== undefined,
    status_message: account ? 'Connected.' : howToConnect(toolkit),
    connection_details: account ? { connected_account_id: account.id } : {},
    ...(account?.user_info && { current_user_info: JSON.parse(account.user_info) }),
    ...(usable.length > 1 && {
      accounts: usable.map(({ id, alias, status, created_at }) => ({
        id,
        ...(alias && { alias }),
        status,
        created_at: isoTime(created_at),
        is_default: id === account?.id,
      })),
    }),
  };
}
