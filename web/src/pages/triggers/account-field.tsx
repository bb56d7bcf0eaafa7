import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { TriggerTypeInfo } from '../../../../src/engine/composio/trigger-types.ts';
import type { Trigger } from '../../../../src/platform/triggers/wire.ts';
import { url } from '../../api.ts';
import { Select } from '../../components/form.tsx';
import { Loaded } from '../../components/states.tsx';
import { useGet, useWholeList } from '../../queries.ts';

export function WatchedAccountField({ of: { trigger_slug, account_id } }: { of: Trigger }): ReactNode {
  return (
    <Loaded query={useGet('GET /api/v3.1/triggers_types/{slug}', { slug: trigger_slug ?? '' })}>
      {({ toolkit }) => <AccountField toolkit={toolkit} chosen={account_id ?? undefined} />}
    </Loaded>
  );
}

/** Triggers watch the built-in engine's accounts, whichever backend serves the sessions' tools. */
export function AccountField({
  toolkit: { slug, name },
  chosen,
}: {
  toolkit: TriggerTypeInfo['toolkit'];
  chosen?: string | undefined;
}): ReactNode {
  const userId = useGet('GET /v1/me').data?.workspace.id;
  const list = useWholeList(
    'GET /api/v3.1/connected_accounts',
    { user_ids: userId, toolkit_slugs: slug },
    { enabled: userId !== undefined },
  );
  return (
    <Loaded query={list}>
      {(all) => {
        const accounts = all.filter(({ id, status }) => status === 'ACTIVE' || id === chosen);
        if (accounts.length === 0) {
          return (
            <p className="notice warn">
              <span>
                It needs an account. <Link href={url`/integrations/${slug}`}>Connect {name}</Link>.
              </span>
            </p>
          );
        }
        const isGone = chosen && !accounts.some(({ id }) => id === chosen);
        return (
          <Select
            name="account"
            label="Account"
            defaultValue={chosen}
            options={accounts.map(({ id, alias, data }) => [id, alias ?? Object(data).user_info?.name ?? id])}
            hint={isGone ? 'The one that it watched was disconnected.' : 'The one that it watches.'}
            required
          />
        );
      }}
    </Loaded>
  );
}
