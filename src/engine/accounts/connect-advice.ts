import { TollgateError } from '../../base/errors.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { AccountRow } from './rows.ts';

export function notActiveError(toolkit: Toolkit, account: AccountRow): TollgateError {
  const { id, alias, status, status_reason } = account;
  const advice =
    status === 'INACTIVE'
      ? ['Someone disabled it; they can enable it again.']
      : [
          status_reason,
          `Get a Connect Link for the user from COMPOSIO_MANAGE_CONNECTIONS with {"name": "${toolkit.slug}", "account_id": "${id}"},`,
          `or have them run: tollgate accounts reconnect ${id}`,
        ];
  return new TollgateError(
    'no_connected_account',
    `The ${toolkit.name} account ${alias ?? id} is ${status}. ${advice.filter(Boolean).join(' ')}`,
  );
}

export function howToConnect(toolkit: Toolkit, isPersonal: boolean): string {
  return `Get a Connect Link for the user from COMPOSIO_MANAGE_CONNECTIONS, or have them run: ${connectCommand(toolkit, isPersonal)}`;
}

export function connectCommand({ slug }: Pick<Toolkit, 'slug'>, isPersonal: boolean): string {
  return `tollgate connect ${slug}${isPersonal ? ' --personal' : ''}`;
}
