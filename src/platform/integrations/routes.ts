import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import type { AccountRow } from '../../base/database/tables.ts';
import { invalidField, TollgateError } from '../../base/errors.ts';
import { tooLarge } from '../../base/limits.ts';
import { listOf, mapList, pageQuery } from '../../base/paging.ts';
import { pastedSecret, type Secret } from '../../base/secret.ts';
import { unsupported } from '../../base/validation.ts';
import { deletedSchema, displayName, timestamp } from '../../base/wire.ts';
import { workspaceUser } from '../../engine/accounts/accounts.ts';
import { fixedGrant } from '../../engine/accounts/credential.ts';
import type { Engine } from '../../engine/engine.ts';
import { AppRefusal } from '../../engine/toolkit/app.ts';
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
    user_name: z.string().nullable().describe('Whose account it is in the app, if the token was verified'),
    created_at: timestamp,
  })
  .meta({ id: 'Account' });

const toolkitSchema = z
  .object({ object: z.literal('toolkit'), slug: z.string(), name: z.string(), token_directions: z.string() })
  .meta({ id: 'Toolkit' });

export type Account = z.infer<typeof accountSchema>;
export type ToolkitInfo = z.infer<typeof toolkitSchema>;

const ONLY_TOKENS = 'Connect with {"token": "..."}.';

const connectSchema = z.strictObject({
  token: pastedSecret.optional(),
  alias: displayName.optional(),
  verify: z
    .boolean()
    .default(false)
    .describe('Ask the app whose token it is, and refuse one that it rejects'),
  callback_url: unsupported(ONLY_TOKENS),
  scopes: unsupported('A token has the scopes that it was made with.'),
});

export function integrationRoutes(platform: Platform): Route[] {
  const { engine, limits } = platform;
  const routes = [
    route({
      method: 'POST',
      path: '/v1/integrations/composio/{toolkit}/connect',
      name: 'connectAccount',
      summary: 'Connect an account to the workspace, with a token. It is active at once',
      keys: ADMINS,
      body: connectSchema,
      status: 201,
      reply: accountSchema.extend({ redirect_url: z.string().nullable() }),
      async handle({ caller, params, body: { token, alias, verify } }) {
        const toolkit = engine.catalog.toolkit(params.toolkit);
        if (!token) throw invalidField('token', `is missing. ${ONLY_TOKENS} ${directionsOf(toolkit)}`);
        if (token.reveal().length > limits.secret_bytes) throw tooLarge('The token', limits, 'secret_bytes');
        const userInfo = verify ? await identify(engine, toolkit, token) : undefined;
        const account = await engine.accounts.addToken(workspaceUser(caller.workspaceId), {
          toolkit: toolkit.slug,
          token,
          alias,
          userInfo,
        });
        return { ...present(account), redirect_url: null };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/integrations/composio/{toolkit}',
      name: 'getIntegration',
      summary: 'Show a toolkit, with directions for getting its token',
      keys: ADMINS,
      reply: toolkitSchema,
      async handle({ params }) {
        const toolkit = engine.catalog.toolkit(params.toolkit);
        const { slug, name } = toolkit;
        return { object: 'toolkit' as const, slug, name, token_directions: directionsOf(toolkit) };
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
        const { id, toolkit } = await engine.accounts.remove(
          workspaceUser(caller.workspaceId),
          params.account_id,
        );
        const app = engine.catalog.findToolkit(toolkit)?.name ?? toolkit;
        const message = `Tollgate has deleted the token, but cannot revoke a pasted one. It works until you revoke it at ${app}.`;
        return { id, deleted: true, revoked: false, message };
      },
    }),
  ];
  return routes.map((each) => ({ ...each, precondition: () => requireAgentTools(platform) }));
}

/** Only a plain rejection refuses the token: a valid one may lack the right to say whose it is. */
async function identify(engine: Engine, toolkit: Toolkit, token: Secret): Promise<object | undefined> {
  try {
    return await toolkit.identify?.(
      engine.apps.connect(
        toolkit,
        fixedGrant({ scheme: 'BEARER_TOKEN', directions: '' }, { token: token.reveal() }),
      ),
    );
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    if (!(error instanceof AppRefusal && error.reply.status === 401)) return undefined;
    const message = `${toolkit.name} rejected the token: it is mistyped, expired or revoked. ${directionsOf(toolkit)}`;
    throw new TollgateError('token_rejected', message, { param: 'token' });
  }
}

function present({ id, toolkit, alias, status, user_info, created_at }: AccountRow): Account {
  return {
    account_id: id,
    object: 'account',
    toolkit,
    alias,
    status,
    user_name: user_info && JSON.parse(user_info).name,
    created_at: isoTime(created_at),
  };
}

function directionsOf({ auth }: Toolkit): string {
  return auth.find((method) => 'directions' in method)?.directions ?? '';
}
