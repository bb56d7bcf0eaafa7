import { isoTime } from '../../../base/clock.ts';
import { invalidField } from '../../../base/errors.ts';
import { mapList } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import { isUnchecked, nameInApp, workspaceUser } from '../../../engine/accounts/accounts.ts';
import {
  directionsOf,
  methodOf,
  needsNoAccount,
  tokenMethodOf,
} from '../../../engine/accounts/auth/methods.ts';
import { connectionFrom } from '../../../engine/accounts/connect.ts';
import { identified } from '../../../engine/accounts/identify.ts';
import { askerFor, type NewLinkParts, newLink } from '../../../engine/accounts/links/new-link.ts';
import { disconnect, type RevokeParts } from '../../../engine/accounts/revoke.ts';
import type { AccountRow } from '../../../engine/accounts/rows.ts';
import type { Toolkit } from '../../../engine/toolkit/toolkit.ts';
import type { WorkspaceAccounts } from '../tool-backend.ts';
import type { Account, ConnectRequest } from '../wire.ts';

export type BuiltInAccountParts = RevokeParts & NewLinkParts & Parts<'apps'>;

export function builtInAccounts(parts: BuiltInAccountParts, workspaceId: string): WorkspaceAccounts {
  const user = workspaceUser(workspaceId);
  const toolkitOf = async (slug: string): Promise<Toolkit> =>
    (await parts.catalogs.of(workspaceId)).toolkit(slug);

  return {
    async describe(slug) {
      const toolkit = await toolkitOf(slug);
      const directions = !toolkit.hostFields?.length && directionsOf(tokenMethodOf(toolkit));
      return {
        object: 'toolkit',
        slug: toolkit.slug,
        name: toolkit.name,
        token_directions: directions || null,
      };
    },

    async link(slug, { alias, scopes, callback_url }) {
      const toolkit = await toolkitOf(slug);
      const config = await parts.authConfigs.defaultFor(workspaceId, toolkit);
      const terms = { alias, scopes, asker: askerFor(user), callbackUrl: callback_url };
      const { account, url } = await newLink(parts, user, toolkit, config, terms);
      return { ...present(account), redirect_url: url };
    },

    add: async (slug, request) =>
      present(await connectAtOnce(parts, workspaceId, await toolkitOf(slug), request)),

    list: async (page) => mapList(await parts.accounts.list(user, page), present),

    makeDefault: async (id) => present(await parts.accounts.makeDefault(await parts.accounts.get(user, id))),

    async disconnect(id) {
      const account = await parts.accounts.get(user, id);
      return { id: account.id, ...(await disconnect(parts, account)) };
    },
  };
}

async function connectAtOnce(
  parts: BuiltInAccountParts,
  workspaceId: string,
  toolkit: Toolkit,
  request: ConnectRequest,
): Promise<AccountRow> {
  const { token, credentials, auth_scheme, alias, verify } = request;
  if (needsNoAccount(toolkit)) throw invalidField('token', `has no use: ${toolkit.name} needs no account.`);
  const pasted = toolkit.auth.find((method) => 'directions' in method || method.scheme === 'S2S_OAUTH2');
  const method = auth_scheme
    ? methodOf(toolkit, auth_scheme, 'auth_scheme')
    : ((token === undefined ? pasted : undefined) ?? tokenMethodOf(toolkit));
  if (!method)
    throw invalidField(
      'token',
      `is not enough for ${toolkit.name}. Send "credentials", or use a Connect Link.`,
    );
  const way = { toolkit, method, config: await parts.authConfigs.managedFor(workspaceId, toolkit) };
  const connection = await connectionFrom(parts, way, { token, ...credentials });
  return parts.accounts.add(
    workspaceUser(workspaceId),
    way.config,
    alias,
    verify ? await identified(parts, way, connection) : connection,
  );
}

function present(account: AccountRow): Account {
  const { id, toolkit, alias, status, status_reason, created_at } = account;
  return {
    account_id: id,
    object: 'account',
    toolkit,
    alias,
    status,
    status_reason,
    user_name: nameInApp(account) ?? null,
    is_default: account.is_default === 1,
    unchecked: isUnchecked(account),
    created_at: isoTime(created_at),
  };
}
