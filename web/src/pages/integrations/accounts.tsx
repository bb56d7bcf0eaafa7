import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Account } from '../../../../src/platform/integrations/wire.ts';
import { api, SERVER_URL, url } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { ConfirmButton } from '../../components/dialog.tsx';
import { Table } from '../../components/table.tsx';
import { toast } from '../../components/toast.tsx';
import { Status, Time } from '../../components/values.tsx';
import { type Loading, useWholeList } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';

/** Those that the viewer can act as. With `everyone`, an admin also sees other people's. */
export function useAccounts({ everyone = false } = {}): Loading<Account[]> {
  return useWholeList('GET /v1/integrations/composio', everyone ? { everyone } : {});
}

/** Where a Connect Link sends the browser when it is done. */
export function returnUrl(toolkit: string): string {
  return `${SERVER_URL}/#${url`/integrations/${toolkit}`}`;
}

export function accountName({ alias, user_name, account_id }: Account): string {
  return alias ?? user_name ?? account_id;
}

export function AccountsTable({ accounts }: { accounts: Account[] }): ReactNode {
  const { person } = useViewer();
  const mayUse = ({ personal, person_id }: Account): boolean => !personal || person_id === person?.id;
  const owner = (account: Account): ReactNode => {
    if (!account.personal) return 'The workspace';
    return mayUse(account) ? 'You alone' : account.person_email;
  };
  return (
    <Table
      label="Accounts"
      items={accounts}
      columns={{
        Account: (account) => (
          <Link className="subject" href={url`/integrations/${account.toolkit}`}>
            {account.toolkit} <small>{accountName(account)}</small>
          </Link>
        ),
        ...(accounts.some(({ personal }) => personal) && { For: owner }),
        Default: ({ is_default, personal }) =>
          is_default && (personal ? 'Personal default' : 'Calls act as this one'),
        Status: ({ status, status_reason, unchecked }) => (
          <span>
            {!(unchecked && status === 'ACTIVE') && <Status of={status} />} <small>{status_reason}</small>
          </span>
        ),
        Added: ({ created_at }) => <Time at={created_at} />,
      }}
      actions={(account) => (
        <>
          {mayUse(account) && account.is_default === false && account.status === 'ACTIVE' && (
            <ActionButton action={() => makeDefault(account)}>Make default</ActionButton>
          )}
          {mayUse(account) && <ActionButton action={() => reconnect(account)}>Reconnect</ActionButton>}
          <ConfirmButton
            label="Disconnect"
            subject={accountName(account)}
            dependentsOf={[
              'GET /v1/integrations/composio/{account_id}/dependents',
              { account_id: account.account_id },
            ]}
            action={() => disconnect(account)}
          >
            Agents lose it at once. Tollgate deletes its credential, and asks the app to revoke it if the app
            can.{' '}
            {account.is_default &&
              'It is the default, and no other account takes its place until you choose one.'}
          </ConfirmButton>
        </>
      )}
    />
  );
}

async function reconnect({ account_id, toolkit }: Account): Promise<void> {
  const link = await api.call(
    'POST /api/v3.1/connected_accounts/{id}/refresh',
    { id: account_id },
    { redirect_url: returnUrl(toolkit) },
  );
  location.assign(link.redirect_url);
}

async function makeDefault(account: Account): Promise<void> {
  await api.call('POST /v1/integrations/composio/{account_id}/default', { account_id: account.account_id });
  toast(`Calls to ${account.toolkit} now act as ${accountName(account)}.`);
}

async function disconnect({ account_id }: Account): Promise<void> {
  const { revoked, message } = await api.call('DELETE /v1/integrations/composio/{account_id}', {
    account_id,
  });
  toast(`Disconnected. ${message}`, revoked ? 'good' : 'warn');
}
