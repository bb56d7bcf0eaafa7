import { z } from 'zod';
import { invalidField } from '../../base/errors.ts';
import { listOf, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { deletedSchema } from '../../base/wire.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { PEOPLE, route } from '../../tenancy/route.ts';
import { type BackendParts, currentBackend } from './backends.ts';
import { requireAgentTools } from './settings.ts';
import type { CallerAccounts } from './tool-backend.ts';
import { accountSchema, connectSchema, toolkitSchema } from './wire.ts';

export function integrationRoutes(parts: BackendParts & Parts<'hasAgentTools'>) {
  const accountsOf = (caller: Caller): CallerAccounts => currentBackend(parts).accountsOf(caller);

  const routes = [
    route({
      method: 'POST',
      path: '/v1/integrations/composio/{toolkit}/connect',
      name: 'connectAccount',
      summary:
        'Connect an account, for the workspace or for oneself: by a Connect Link, or at once with a token',
      keys: PEOPLE,
      body: connectSchema,
      status: 201,
      reply: accountSchema.extend({ redirect_url: z.string().nullable() }),
      async handle({ caller, params, body }) {
        if (body.token === undefined && !body.credentials)
          return accountsOf(caller).link(params.toolkit, body);
        const misplaced = (['scopes', 'callback_url'] as const).find((key) => body[key]);
        if (misplaced) {
          throw invalidField(misplaced, 'applies only to a Connect Link. Remove it, or the credential.');
        }
        return { ...(await accountsOf(caller).add(params.toolkit, body)), redirect_url: null };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/integrations/composio/{toolkit}',
      name: 'getIntegration',
      summary: 'Show a toolkit, with directions for getting its token',
      keys: PEOPLE,
      reply: toolkitSchema,
      handle: ({ caller, params }) => accountsOf(caller).describe(params.toolkit),
    }),
    route({
      method: 'GET',
      path: '/v1/integrations/composio',
      name: 'listAccounts',
      summary: "List the caller's personal accounts, and for an admin the workspace's too",
      keys: PEOPLE,
      query: pageQuery.extend({
        everyone: z.stringbool().optional().describe("For an admin: also other people's personal accounts"),
      }),
      reply: listOf(accountSchema),
      handle: ({ caller, query }) => accountsOf(caller).list(query),
    }),
    route({
      method: 'POST',
      path: '/v1/integrations/composio/{account_id}/default',
      name: 'makeAccountDefault',
      summary: 'Make an account the one that calls to its app act as, unless they name another',
      keys: PEOPLE,
      reply: accountSchema,
      handle: ({ caller, params }) => accountsOf(caller).makeDefault(params.account_id),
    }),
    route({
      method: 'DELETE',
      path: '/v1/integrations/composio/{account_id}',
      name: 'disconnectAccount',
      summary: 'Disconnect an account, and say whether the app revoked its credential',
      keys: PEOPLE,
      reply: deletedSchema.extend({ revoked: z.boolean(), message: z.string() }),
      async handle({ caller, params }) {
        const { id, tokens, problem } = await accountsOf(caller).disconnect(params.account_id);
        const message =
          problem ?? (tokens.length > 0 ? 'The app has revoked its token.' : 'It had no credential.');
        return { id, deleted: true, revoked: tokens.length > 0, message };
      },
    }),
  ];
  return routes.map((each): typeof each => ({ ...each, precondition: () => requireAgentTools(parts) }));
}
