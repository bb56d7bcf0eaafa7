import { isoTime } from '../../../base/clock.ts';
import { invalidField, notFound, TollgateError } from '../../../base/errors.ts';
import { newestFirst } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import { isUnchecked, nameInApp, type User, workspaceUser } from '../../../engine/accounts/accounts.ts';
import {
  directionsOf,
  fieldsOf,
  methodOf,
  needsNoAccount,
  tokenMethodOf,
} from '../../../engine/accounts/auth/methods.ts';
import { operatorAuthFor } from '../../../engine/accounts/auth/operator-settings.ts';
import { connectionFrom } from '../../../engine/accounts/connect.ts';
import { connectCommand } from '../../../engine/accounts/connect-advice.ts';
import { type DisconnectParts, disconnect } from '../../../engine/accounts/disconnect.ts';
import { identified, mustBeChecked } from '../../../engine/accounts/identify.ts';
import { askerFor, type NewLinkParts, newLink } from '../../../engine/accounts/links/new-link.ts';
import type { AccountRow } from '../../../engine/accounts/rows.ts';
import type { AuthMethod } from '../../../engine/toolkit/auth.ts';
import type { Toolkit } from '../../../engine/toolkit/toolkit.ts';
import { type Caller, memberIdOf } from '../../../tenancy/keys.ts';
import { emailsOf } from '../../../tenancy/people/people.ts';
import { personalUser } from '../../../tenancy/people/personal-access.ts';
import { type Emails, presentPersonId } from '../../../tenancy/people/wire.ts';
import { tokenNotEnough } from '../checks.ts';
import type { CallerAccounts } from '../tool-backend.ts';
import type { Account, ConnectRequest } from '../wire.ts';

export type BuiltInAccountParts = DisconnectParts & NewLinkParts & Parts<'apps' | 'firstToolsOf'>;

export function builtInAccounts(parts: BuiltInAccountParts, caller: Caller): CallerAccounts {
  const { db, accounts, authConfigs } = parts;
  const { workspaceId } = caller;
  const toolkitOf = async (slug: string): Promise<Toolkit> =>
    (await parts.catalogs.of(workspaceId)).toolkit(slug);
  const show = async (account: AccountRow): Promise<Account> =>
    present(account, await emailsOf(db, [account.person_id]));

  /** The caller's personal accounts, and for an admin the workspace's. Never those of an application's users. */
  function visible(withEveryones: boolean) {
    const isAdmin = !memberIdOf(caller);
    const userIds = [isAdmin && workspaceId, caller.personId].filter((id) => typeof id === 'string');
    return db
      .selectFrom('accounts')
      .selectAll()
      .where('workspace_id', '=', workspaceId)
      .where((row) =>
        row.or([
          row('user_id', 'in', userIds),
          ...(isAdmin && withEveryones ? [row('person_id', 'is not', null)] : []),
        ]),
      );
  }

  async function getVisible(id: string): Promise<AccountRow> {
    const account = await visible(true).where('id', '=', id).executeTakeFirst();
    if (!account) throw notFound('account', id);
    return account;
  }

  return {
    async describe(slug) {
      const toolkit = await toolkitOf(slug);
      const needsHost = toolkit.hostFields?.some((field) => field.default === undefined);
      const directions = !needsHost && directionsOf(tokenMethodOf(toolkit));
      const app =
        operatorAuthFor(parts, toolkit)?.client ?? (await authConfigs.ownAppFor(workspaceId, toolkit));
      return {
        object: 'toolkit',
        slug: toolkit.slug,
        name: toolkit.name,
        kind: toolkit.kind,
        token_directions: directions || null,
        has_oauth_app: app !== undefined,
      };
    },

    async link(slug, request) {
      const { alias, scopes, callback_url } = request;
      const user = ownerOfNew(caller, slug, request);
      const toolkit = await toolkitOf(slug);
      const config = await authConfigs.defaultFor(workspaceId, toolkit);
      const asker = askerFor(user, request.personal);
      const terms = { alias, scopes, asker, callbackUrl: callback_url };
      const { account, url } = await newLink(parts, user, toolkit, config, terms);
      return { ...(await show(account)), redirect_url: url };
    },

    add: async (slug, request) =>
      show(await connectAtOnce(parts, ownerOfNew(caller, slug, request), await toolkitOf(slug), request)),

    async list({ everyone = false, ...page }) {
      const list = await newestFirst(visible(everyone), page);
      const emails = await emailsOf(
        db,
        list.data.map(({ person_id }) => person_id),
      );
      return { ...list, data: list.data.map((account) => present(account, emails)) };
    },

    async makeDefault(id) {
      await getVisible(id);
      return show(await accounts.makeDefault(await accounts.get(caller, id)));
    },

    async disconnect(id) {
      // An admin may disconnect anyone's personal account, which uses it for nothing but its own revocation.
      const account = memberIdOf(caller) ? await accounts.get(caller, id) : await getVisible(id);
      return { id, ...(await disconnect(parts, account)) };
    },
  };
}

function ownerOfNew(caller: Caller, slug: string, { personal }: ConnectRequest): User {
  if (personal) return personalUser(caller);
  if (!memberIdOf(caller)) return workspaceUser(caller.workspaceId);
  throw new TollgateError(
    'permission_denied',
    `Only an admin may connect an account for the whole workspace. For one of your own, send "personal": true, or run: ${connectCommand({ slug }, true)}`,
    { param: 'personal' },
  );
}

async function connectAtOnce(
  parts: BuiltInAccountParts,
  user: User,
  toolkit: Toolkit,
  request: ConnectRequest,
): Promise<AccountRow> {
  const { token, credentials, auth_scheme, alias, verify } = request;
  if (needsNoAccount(toolkit)) throw invalidField('token', `has no use: ${toolkit.name} needs no account.`);
  const method = auth_scheme
    ? methodOf(toolkit, auth_scheme, 'auth_scheme')
    : ((token === undefined ? pastedMethodOf(toolkit, Object.keys(credentials ?? {})) : undefined) ??
      tokenMethodOf(toolkit));
  if (!method) throw tokenNotEnough(toolkit.name);
  const way = { toolkit, method, config: await parts.authConfigs.managedFor(user.workspaceId, toolkit) };
  const given = await connectionFrom(parts, way, { token, ...credentials });
  const connection = verify || mustBeChecked(toolkit) ? await identified(parts, way, given) : given;
  return parts.accounts.add(user, way, alias, connection);
}

/** Of the methods that need no sign-in, the first that has all the given fields, or else the first. */
function pastedMethodOf(toolkit: Toolkit, given: string[]): AuthMethod | undefined {
  const methods = toolkit.auth.filter((method) => 'directions' in method || method.scheme === 'S2S_OAUTH2');
  const fits = (method: AuthMethod): boolean =>
    given.every((name) => fieldsOf(toolkit, method).some((field) => field.name === name));
  return methods.find(fits) ?? methods[0];
}

function present(account: AccountRow, emails: Emails): Account {
  const { id, person_id, toolkit, alias, status, status_reason, created_at } = account;
  return {
    account_id: id,
    object: 'account',
    toolkit,
    alias,
    personal: person_id !== null,
    ...presentPersonId(person_id, emails),
    status,
    status_reason,
    user_name: nameInApp(account) ?? null,
    is_default: account.is_default === 1,
    unchecked: isUnchecked(account),
    created_at: isoTime(created_at),
  };
}
