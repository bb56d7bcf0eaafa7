import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import type { AccountRow } from '../../base/database/tables.ts';
import { invalidField } from '../../base/errors.ts';
import { listOf, mapList, pageQuery } from '../../base/paging.ts';
import { callbackUrl, deletedSchema, displayName, timestamp } from '../../base/wire.ts';
import { workspaceUser } from '../../engine/accounts/accounts.ts';
import { connectionFrom, identified } from '../../engine/accounts/connect.ts';
import { disconnect } from '../../engine/accounts/revoke.ts';
import { directionsOf, methodOf, needsNoAccount, tokenMethodOf } from '../../engine/auth/methods.ts';
import type { Engine } from '../../engine/engine.ts';
import { askerFor, newLink, scopesSchema } from '../../engine/links/new-link.ts';
import type { Toolkit } from '../../engine/toolkit/toolkit.ts';
import { ADMINS, type Route, route } from '../../tenancy/route.ts';
import { requireAgentTools } from '../agent-tools.ts';
import type { Platform } from '../platform.ts';

const accountSchema = z
  .object({
    account_id: z.string(),
    object: z.literal('account'),
    toolkit: z.string(),
    alias: z.string().nullable(),
    status: z.string(),
    status_reason: z.string().nullable(),
    user_name: z.string().nullable().describe('Whose account it is in the app, if the app said'),
    created_at: timestamp,
  })
  .meta({ id: 'Account' });

const toolkitSchema = z
  .object({
    object: z.literal('toolkit'),
    slug: z.string(),
    name: z.string(),
    token_directions: z.string().nullable().describe('Null if one token is not enough to connect it'),
  })
  .meta({ id: 'Toolkit' });

export type Account = z.infer<typeof accountSchema>;
export type ToolkitInfo = z.infer<typeof toolkitSchema>;

const connectSchema = z.strictObject({
  alias: displayName.optional(),
  callback_url: callbackUrl.optional(),
  scopes: scopesSchema.optional(),
  token: z.string().optional().describe('Makes the account active at once, with no link'),
  credentials: z
    .record(z.string(), z.string())
    .optional()
    .describe('The same, for an app that takes more than a token'),
  auth_scheme: z.string().optional().describe('Of `credentials`, where the app has several'),
  verify: z
    .boolean()
    .default(false)
    .describe('Ask the app whose token it is, and refuse one that it rejects'),
});

export type ConnectRequest = z.input<typeof connectSchema>;

export function integrationRoutes(platform: Platform): Route[] {
  const { engine } = platform;
  const routes = [
    route({
      method: 'POST',
      path: '/v1/integrations/composio/{toolkit}/connect',
      name: 'connectAccount',
      summary: 'Connect an account to the workspace: by a Connect Link, or at once with a token',
      keys: ADMINS,
      body: connectSchema,
      status: 201,
      reply: accountSchema.extend({ redirect_url: z.string().nullable() }),
      async handle({ caller: { workspaceId }, params, body }) {
        const toolkit = (await engine.catalogs.of(workspaceId)).toolkit(params.toolkit);
        if (body.token !== undefined || body.credentials) {
          return { ...present(await connectAtOnce(engine, workspaceId, toolkit, body)), redirect_url: null };
        }
        const user = workspaceUser(workspaceId);
        const config = await engine.authConfigs.defaultFor(workspaceId, toolkit);
        const { account, url } = await newLink(engine, user, toolkit, config, {
          ...body,
          asker: askerFor(user),
          callbackUrl: body.callback_url,
        });
        return { ...present(account), redirect_url: url };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/integrations/composio/{toolkit}',
      name: 'getIntegration',
      summary: 'Show a toolkit, with directions for getting its token',
      keys: ADMINS,
      reply: toolkitSchema,
      async handle({ caller, params }) {
        const toolkit = (await engine.catalogs.of(caller.workspaceId)).toolkit(params.toolkit);
        const token_directions = toolkit.hostFields?.length
          ? null
          : directionsOf(tokenMethodOf(toolkit)) || null;
        return { object: 'toolkit' as const, slug: toolkit.slug, name: toolkit.name, token_directions };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/integrations/composio',
      name: 'listAccounts',
      summary: "List the workspace's accounts",
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(accountSchema),
      handle: async ({ caller, query }) =>
        mapList(await engine.accounts.list(workspaceUser(caller.workspaceId), query), present),
    }),
    route({
      method: 'DELETE',
      path: '/v1/integrations/composio/{account_id}',
      name: 'disconnectAccount',
      summary: 'Disconnect an account, and say whether the app revoked its credential',
      keys: ADMINS,
      reply: deletedSchema.extend({ revoked: z.boolean(), message: z.string() }),
      async handle({ caller, params }) {
        const account = await engine.accounts.get(workspaceUser(caller.workspaceId), params.account_id);
        const { tokens, problem } = await disconnect(engine, account);
        const message =
          problem ?? (tokens.length > 0 ? 'The app has revoked its token.' : 'It had no credential.');
        return { id: account.id, deleted: true, revoked: tokens.length > 0, message };
      },
    }),
  ];
  return routes.map((each) => ({ ...each, precondition: () => requireAgentTools(platform) }));
}

async function connectAtOnce(
  engine: Engine,
  workspaceId: string,
  toolkit: Toolkit,
  request: z.output<typeof connectSchema>,
): Promise<AccountRow> {
  const { token, credentials, auth_scheme, alias, verify } = request;
  for (const key of ['scopes', 'callback_url'] as const) {
    if (request[key])
      throw invalidField(key, 'applies only to a Connect Link. Remove it, or the credential.');
  }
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
  const way = { toolkit, method, config: await engine.authConfigs.managedFor(workspaceId, toolkit) };
  const connection = await connectionFrom(engine, way, { token, ...credentials });
  return engine.accounts.add(
    workspaceUser(workspaceId),
    way.config,
    alias,
    verify ? await identified(engine, way, connection) : connection,
  );
}

function present({ id, toolkit, alias, status, status_reason, user_info, created_at }: AccountRow): Account {
  return {
    account_id: id,
    object: 'account',
    toolkit,
    alias,
    status,
    status_reason,
    user_name: user_info && JSON.parse(user_info).name,
    created_at: isoTime(created_at),
  };
}
