import { z } from 'zod';
import { invalidField } from '../../base/errors.ts';
import { listOf, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { deletedSchema } from '../../base/wire.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import { type BackendParts, currentBackend } from './backends.ts';
import { requireAgentTools } from './settings.ts';
import type { WorkspaceAccounts } from './tool-backend.ts';
import { accountSchema, connectSchema, toolkitSchema } from './wire.ts';

export function integrationRoutes(parts: BackendParts & Parts<'hasAgentTools'>) {
  const accountsOf = ({ workspaceId }: Caller): WorkspaceAccounts =>
    currentBackend(parts).accountsOf(workspaceId);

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
      keys: ADMINS,
      reply: toolkitSchema,
      handle: ({ caller, params }) => accountsOf(caller).describe(params.toolkit),
    }),
    route({
      method: 'GET',
      path: '/v1/integrations/composio',
      name: 'listAccounts',
      summary: "List the workspace's accounts",
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(accountSchema),
      handle: ({ caller, query }) => accountsOf(caller).list(query),
    }),
    route({
      method: 'POST',
      path: '/v1/integrations/composio/{account_id}/default',
      name: 'makeAccountDefault',
      summary: 'Make an account the one that calls to its app act as, unless they name another',
      keys: ADMINS,
      reply: accountSchema,
      handle: ({ caller, params }) => accountsOf(caller).makeDefault(params.account_id),
    }),
    route({
      method: 'DELETE',
      path: '/v1/integrations/composio/{account_id}',
      name: 'disconnectAccount',
      summary: 'Disconnect an account, and say whether the app revoked its credential',
      keys: ADMINS,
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
