import { z } from 'zod';
import { findRow } from '../../base/database/queries.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { callbackUrl, displayName } from '../../base/wire.ts';
import { hideTexts } from '../../credentials/secret.ts';
import { PEOPLE, route } from '../../tenancy/route.ts';
import { userOf } from '../accounts/accounts.ts';
import { methodOf, needsNoAccount } from '../accounts/auth/methods.ts';
import { connectionFrom } from '../accounts/connect.ts';
import { type DisconnectParts, disconnect } from '../accounts/disconnect.ts';
import { identified, mustBeChecked } from '../accounts/identify.ts';
import { dropLinks, issueLink } from '../accounts/links/links.ts';
import {
  askerFor,
  type NewLinkParts,
  newLink,
  requireEnabled,
  scopesSchema,
} from '../accounts/links/new-link.ts';
import { revokeAtProvider } from '../accounts/revoke.ts';
import type { AccountRow } from '../accounts/rows.ts';
import {
  accountSchema,
  type ConnectedAccount,
  linkSchema,
  NOT_SHARED,
  presentAccounts,
  presentLink,
} from './account-wire.ts';
import { pagedRows, pageOf, pageParams } from './pages.ts';
import { adminRoute, flagParam, listParam, nullsAllowed, userId } from './wire.ts';

type AccountRouteParts = DisconnectParts & NewLinkParts & Parts<'apps' | 'firstToolsOf'>;

const successSchema = z.looseObject({ success: z.boolean() });

const linkFields = {
  user_id: userId,
  callback_url: callbackUrl.optional(),
  alias: displayName.optional(),
  experimental: NOT_SHARED,
};

const createSchema = z.object({
  auth_config: z.object({ id: z.string() }),
  connection: z.object({
    ...linkFields,
    state: z.object({ authScheme: z.string(), val: z.looseObject({}).transform(hideTexts) }).optional(),
  }),
});

const listParams = pageParams
  .extend({
    user_ids: listParam,
    toolkit_slugs: listParam,
    auth_config_ids: listParam,
    connected_account_ids: listParam,
    statuses: listParam,
    account_type: z.string().optional(),
    order_by: z.enum(['created_at', 'updated_at']).default('created_at'),
    order_direction: z.enum(['asc', 'desc']).default('desc'),
  })
  .loose()
  .refine(
    (query) => Object.keys(query).every((name) => !name.includes('[')),
    'has a list in brackets. Join its values with commas.',
  );

export function accountRoutes(parts: AccountRouteParts) {
  const { accounts, authConfigs, catalogs } = parts;
  const present = async (account: AccountRow): Promise<ConnectedAccount> =>
    (await presentAccounts(parts, [account]))[0] as ConnectedAccount;

  return [
    adminRoute({
      method: 'POST',
      path: '/connected_accounts/link',
      name: 'createConnectLink',
      summary: 'Make a Connect Link for a user',
      body: nullsAllowed(
        z.object({ ...linkFields, auth_config_id: z.string(), scopes: scopesSchema.optional() }),
      ),
      status: 201,
      reply: linkSchema,
      async handle({ caller: { workspaceId }, body }) {
        const config = await authConfigs.get(workspaceId, body.auth_config_id);
        const toolkit = (await catalogs.of(workspaceId)).toolkit(config.toolkit);
        const user = { workspaceId, userId: body.user_id };
        const terms = { ...body, asker: askerFor(user), callbackUrl: body.callback_url };
        return presentLink(await linkUnder(parts, user, toolkit, config, terms));
      },
    }),
    adminRoute({
      method: 'POST',
      path: '/connected_accounts',
      name: 'createConnectedAccount',
      summary: 'Make an account: from the credential in `state`, or else with a Connect Link',
      body: nullsAllowed(createSchema),
      status: 201,
      reply: z.looseObject({ id: z.string(), status: z.string(), redirect_url: z.string().nullable() }),
      async handle({ caller, body }) {
        const { id, status, state } = await present(await create(parts, caller.workspaceId, body));
        const redirect_url = state.val.redirectUrl ?? null;
        return { id, status, redirect_url, redirect_uri: redirect_url, connectionData: state };
      },
    }),
    adminRoute({
      method: 'GET',
      path: '/connected_accounts',
      name: 'listConnectedAccounts',
      summary: "List every user's accounts. People's personal accounts are left out",
      query: listParams,
      reply: pageOf(accountSchema),
      async handle({ caller, query }) {
        let rows = parts.db
          .selectFrom('accounts')
          .selectAll()
          .where('workspace_id', '=', caller.workspaceId)
          .where('person_id', 'is', null);
        const filters = [
          ['user_id', query.user_ids],
          ['toolkit', query.toolkit_slugs?.map((slug) => slug.toLowerCase())],
          ['auth_config_id', query.auth_config_ids],
          ['id', query.account_type === 'SHARED' ? [] : query.connected_account_ids],
          ['status', query.statuses],
        ] as const;
        // An empty list matches nothing: an application that lost its user's id must not get everyone's accounts.
        for (const [column, values] of filters)
          if (values) rows = rows.where(column as 'id', 'in', values.length > 0 ? values : ['']);
        const order = {
          columns: query.order_by === 'updated_at' ? ['updated_at', 'id'] : ['id'],
          direction: query.order_direction,
          avoidsIndex: Boolean(query.user_ids ?? query.connected_account_ids),
        };
        const page = await pagedRows(rows, order, query);
        return { ...page, items: await presentAccounts(parts, page.items) };
      },
    }),
    route({
      method: 'GET',
      path: '/connected_accounts/{id}',
      keys: PEOPLE,
      name: 'getConnectedAccount',
      summary: 'Show an account, without its credential',
      reply: accountSchema,
      handle: async ({ caller, params }) => present(await accounts.get(caller, params.id)),
    }),
    adminRoute({
      method: 'PATCH',
      path: '/connected_accounts/{id}',
      name: 'renameConnectedAccount',
      summary: "Change an account's alias, or make it its user's default for the toolkit",
      body: z.strictObject({
        alias: z.union([z.literal(''), displayName]).nullish(),
        is_default: z.literal(true, 'can only be true. Make another account the default instead.').optional(),
      }),
      reply: successSchema,
      async handle({ caller, params, body: { alias, is_default } }) {
        const account = await accounts.get(caller, params.id);
        if (alias !== undefined) await accounts.rename(account, alias || null);
        if (is_default) await accounts.makeDefault(account);
        return { success: true, id: account.id, status: account.status };
      },
    }),
    adminRoute({
      method: 'PATCH',
      path: '/connected_accounts/{id}/status',
      name: 'switchConnectedAccount',
      summary: 'Enable or disable an account',
      body: z.object({ enabled: z.boolean() }),
      reply: successSchema,
      async handle({ caller, params, body }) {
        const { id, status } = await accounts.get(caller, params.id);
        const [from, to] = body.enabled
          ? (['INACTIVE', 'ACTIVE'] as const)
          : (['ACTIVE', 'INACTIVE'] as const);
        if (!body.enabled) await dropLinks(parts.db, id);
        if (
          status !== to &&
          !(await accounts.update(
            { id, status: from },
            { status: to },
            body.enabled ? 'enabled' : 'disabled',
          ))
        )
          throw notConnected(status);
        return { success: true };
      },
    }),
    route({
      method: 'POST',
      path: '/connected_accounts/{id}/refresh',
      keys: PEOPLE,
      name: 'reconnectAccount',
      summary: 'Make a Connect Link that gives an account a new credential',
      query: z.object({ redirect_url: callbackUrl.optional() }),
      body: nullsAllowed(z.object({ redirect_url: callbackUrl.optional() })),
      reply: z.object({ id: z.string(), status: z.string(), redirect_url: z.string() }),
      async handle({ caller, params, query, body }) {
        const known = await accounts.get(caller, params.id);
        const asker = askerFor(userOf(known), known.person_id !== null);
        const callbackUrl = query.redirect_url ?? body.redirect_url;
        const { account, url } = await issueLink(parts, known, { asker, callbackUrl });
        return { id: account.id, status: account.status, redirect_url: url };
      },
    }),
    adminRoute({
      method: 'POST',
      path: '/connected_accounts/{id}/revoke',
      name: 'revokeConnectedAccount',
      summary: "Revoke an account's tokens at the provider, and keep its record",
      reply: z.object({
        revoked_tokens: z.array(z.string()),
        connected_account: z.object({ id: z.string(), status: z.string() }),
      }),
      async handle({ caller, params }) {
        const revoked_tokens = await revoke(parts, await accounts.get(caller, params.id));
        return { revoked_tokens, connected_account: { id: params.id, status: 'REVOKED' } };
      },
    }),
    adminRoute({
      method: 'DELETE',
      path: '/connected_accounts/{id}',
      name: 'deleteConnectedAccount',
      summary: 'Delete an account. As in Composio, its tokens are revoked only if `revoke_on_delete` is set',
      query: z.object({ revoke_on_delete: flagParam }),
      reply: successSchema,
      async handle({ caller, params, query }) {
        // This alone an admin may do with someone's personal account.
        const account = await findRow(parts.db, 'accounts', {
          id: params.id,
          workspace_id: caller.workspaceId,
        });
        if (!account) throw notFound('account', params.id);
        if (query.revoke_on_delete) {
          const { tokens, problem } = await disconnect(parts, account);
          return { success: true, revoked_tokens: tokens, message: problem };
        }
        await accounts.remove(account);
        return { success: true };
      },
    }),
  ];
}

async function create(
  parts: AccountRouteParts,
  workspaceId: string,
  { auth_config, connection }: z.output<typeof createSchema>,
): Promise<AccountRow> {
  const config = await parts.authConfigs.get(workspaceId, auth_config.id);
  const toolkit = (await parts.catalogs.of(workspaceId)).toolkit(config.toolkit);
  const user = { workspaceId, userId: connection.user_id };
  const { alias, state: { authScheme, val } = { authScheme: config.auth_scheme, val: {} } } = connection;
  const hasCredential =
    authScheme === 'OAUTH2'
      ? 'access_token' in val
      : connection.state !== undefined || needsNoAccount(toolkit);
  if (!hasCredential) {
    const terms = { asker: askerFor(user), alias, callbackUrl: connection.callback_url };
    return (await linkUnder(parts, user, toolkit, config, terms)).account;
  }
  requireEnabled(config);
  const method = methodOf(toolkit, authScheme, 'connection.state.authScheme');
  const way = { toolkit, config, method };
  const given = await connectionFrom(parts, way, val);
  return parts.accounts.add(
    user,
    way,
    alias,
    mustBeChecked(toolkit) ? await identified(parts, way, given) : given,
  );
}

/** The SDK's `toolkits.authorize` makes a managed config for a toolkit that has none, though its family may have an app. */
const linkUnder: typeof newLink = async (parts, user, toolkit, config, terms) => {
  requireEnabled(config);
  const { authConfigs } = parts;
  const serving = authConfigs.clientOf(config, toolkit)
    ? config
    : await authConfigs.orFamilyApp(config, toolkit);
  return newLink(parts, user, toolkit, serving, terms);
};

async function revoke(parts: AccountRouteParts, account: AccountRow): Promise<string[]> {
  if (account.status === 'REVOKED') return [];
  if (!account.sealed_credential) throw notConnected(account.status);
  const { tokens, problem, canRetry } = await revokeAtProvider(parts, account);
  if (problem) throw new TollgateError(canRetry ? 'app_error' : 'cannot_revoke', problem);
  const { id, credential_version } = account;
  await dropLinks(parts.db, id);
  const changes = {
    status: 'REVOKED',
    sealed_credential: null,
    credential_version: credential_version + 1,
  } as const;
  // If a refresh replaced the tokens meanwhile, the new tokens are revoked too.
  const isDone = await parts.accounts.update({ id, credential_version }, changes, 'revoked at the app');
  return isDone ? tokens : revoke(parts, await parts.accounts.reread(id));
}

function notConnected(status: string): TollgateError {
  return new TollgateError('account_not_connected', `The account is ${status}. Connect it again first.`);
}
