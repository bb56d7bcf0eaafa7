import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { isContainer, readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { unsupported, validate } from '../../base/validation.ts';
import { reveal } from '../../credentials/reveal.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { customToolsSchema, namedCustomTools, withCustomTools } from '../tool-sessions/custom-tools.ts';
import { toolSessionSettingsSchema } from '../tool-sessions/settings.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { pagedRows, pageOf, pageParams } from './pages.ts';
import { presentConfig, presentSession, type ToolSessionInfo, toolSessionSchema } from './session-wire.ts';
import { adminRoute, jsonObject, nullsAllowed, userId, withoutNulls } from './wire.ts';

const experimentalSchema = customToolsSchema.extend({
  assistive_prompt_config: z
    .object({
      user_timezone: z
        .string()
        .regex(/^[\w/+-]{1,64}$/, 'must be a time zone such as "Europe/Paris".')
        .optional(),
    })
    .optional(),
  permissions: unsupported('Use require_approval, or the filters.'),
  session_config_id: unsupported('Send the settings themselves.'),
  link_url_overwrite: unsupported('Set public_url in tollgate.toml.'),
});

const settingsSchema = toolSessionSettingsSchema.extend({
  premium_usage: z.unknown().optional().describe('Ignored: no tool costs more than another'),
  instant: z.unknown().optional().describe('Its newer name'),
  hooks: unsupported('Use require_approval, or webhooks.'),
  proxy_execute: unsupported('Remove it, and call session.proxyExecute from your own code.'),
  experimental: experimentalSchema.optional(),
});

/** In a PATCH these tables are merged with what they were. The others are replaced. */
const MERGED = ['manage_connections', 'workbench', 'multi_account', 'search', 'execute'] as const;

export function sessionRoutes(parts: Parts<'db' | 'publicUrl' | 'toolSessions' | 'workbenches'>) {
  const { toolSessions } = parts;

  async function present(
    session: ToolSession,
    request: Request,
    experimental?: z.output<typeof experimentalSchema>,
  ): Promise<ToolSessionInfo> {
    const zone = experimental?.assistive_prompt_config?.user_timezone;
    const assistive_prompt =
      zone &&
      `Find tools with COMPOSIO_SEARCH_TOOLS before you say that you cannot do something. The user's time zone is ${zone}.`;
    return {
      ...(await presentSession(parts, session, request)),
      experimental: experimental && { ...namedCustomTools(experimental), assistive_prompt },
    };
  }

  return [
    adminRoute({
      method: 'POST',
      path: '/tool_router/session',
      name: 'createToolSession',
      summary: "Make a tool session: one user's filtered view of the tools",
      body: nullsAllowed(settingsSchema.extend({ user_id: userId })),
      status: 201,
      reply: toolSessionSchema,
      async handle({ caller, body, request }) {
        const user = { workspaceId: caller.workspaceId, userId: body.user_id, keyId: caller.keyId };
        const config = await toolSessions.resolve(user, body);
        withCustomTools(await toolSessions.unfiltered(user), body.experimental);
        return present(
          await toolSessions.create(user, config, { ownerId: null, personId: caller.personId }),
          request,
          body.experimental,
        );
      },
    }),
    adminRoute({
      method: 'GET',
      path: '/tool_router/session/{id}',
      name: 'getToolSession',
      summary: 'Show a tool session',
      reply: toolSessionSchema,
      handle: async ({ caller, params, request }) =>
        present(await toolSessions.get(caller, params.id), request),
    }),
    adminRoute({
      method: 'POST',
      path: '/tool_router/session/{id}/attach',
      name: 'attachToolSession',
      summary: "Show a tool session, and name the caller's custom tools",
      body: nullsAllowed(z.object({ experimental: customToolsSchema.optional() })),
      reply: toolSessionSchema,
      handle: async ({ caller, params, body, request }) =>
        present(await toolSessions.get(caller, params.id), request, body.experimental),
    }),
    adminRoute({
      method: 'PATCH',
      path: '/tool_router/session/{id}',
      name: 'updateToolSession',
      summary:
        'Change the settings of a tool session. A key that is absent stays, and null restores its default',
      body: z.looseObject({ expected_config_version: z.int().optional() }),
      reply: toolSessionSchema,
      async handle({ caller, params, body: { expected_config_version: expected, ...patch }, request }) {
        for (;;) {
          const session = await changeable(parts, caller, params.id);
          if ((expected ?? session.configVersion) !== session.configVersion) {
            const message = `The tool session is at version ${session.configVersion}, not ${expected}. Read it again, and repeat the change.`;
            throw new TollgateError('config_version_conflict', message);
          }
          const settings = validate(settingsSchema, withoutNulls(patched(session, patch)));
          const config = await toolSessions.resolve(session, settings, {
            saved: [session.filters, session.options],
          });
          // Pins that the patch leaves alone stay, even those whose accounts are gone: dropping one would widen the session.
          const pins = 'connected_accounts' in patch ? config.pins : session.pins;
          const updated = await toolSessions.update(session, { ...config, pins });
          if (updated) return present(updated, request);
        }
      },
    }),
    adminRoute({
      method: 'DELETE',
      path: '/tool_router/session/{id}',
      name: 'deleteToolSession',
      summary: 'Delete a tool session, with its keys',
      reply: z.object({ session_id: z.string(), deleted: z.boolean() }),
      async handle({ caller, params }) {
        const { id } = await changeable(parts, caller, params.id);
        await toolSessions.delete({ id });
        return { session_id: id, deleted: true };
      },
    }),
    adminRoute({
      method: 'GET',
      path: '/tool_router/session/{id}/config_history',
      name: 'listToolSessionVersions',
      summary: "List a tool session's settings, newest first",
      query: pageParams,
      reply: pageOf(
        z.object({ version: z.int(), created_at: z.string(), is_current: z.boolean(), config: jsonObject }),
      ),
      async handle({ caller, params, query }) {
        const { id, userId, configVersion } = await toolSessions.get(caller, params.id);
        const versions = parts.db
          .selectFrom('tool_session_versions')
          .selectAll()
          .where('tool_session_id', '=', id);
        const page = await pagedRows(versions, { columns: ['version'], direction: 'desc' }, query);
        const items = page.items.map(({ version, created_at, config }) => ({
          version,
          created_at: isoTime(created_at),
          is_current: version === configVersion,
          config: presentConfig(userId, readJson(config)),
        }));
        return { ...page, items };
      },
    }),
    adminRoute({
      method: 'POST',
      path: '/tool_router/session/{id}/keys',
      name: 'createToolSessionKey',
      summary: "Make a key that opens this tool session's MCP endpoint and nothing else",
      status: 201,
      reply: z.object({ key: z.string().describe('Shown only in this reply') }),
      handle: async ({ caller, params }) => ({
        key: reveal(await toolSessions.createKey(await changeable(parts, caller, params.id))),
      }),
    }),
  ];
}

async function changeable(
  { toolSessions }: Parts<'toolSessions'>,
  caller: Caller,
  id: string,
): Promise<ToolSession> {
  const session = await toolSessions.get(caller, id);
  if (!session.ownerId) return session;
  throw new TollgateError(
    'tool_session_owned',
    `This tool session belongs to ${session.ownerId}. Its environment decides its settings, and it ends with that session.`,
  );
}

/** The session's settings as they would be written, with the patch applied. */
function patched({ filters, options }: ToolSession, patch: Record<string, unknown>): Record<string, unknown> {
  const { enable, disable } = filters.toolkits;
  const staysMulti = options.multi_account.enable && Object(patch.multi_account).enable !== false;
  const written = {
    tools: filters.tools,
    tags: filters.tags,
    toolkits: (enable ?? disable) && filters.toolkits,
    ...options,
    multi_account: staysMulti ? options.multi_account : {},
  };
  const merged = MERGED.flatMap((key) =>
    isContainer(patch[key]) ? [[key, { ...written[key], ...patch[key] }]] : [],
  );
  return { ...written, ...patch, ...Object.fromEntries(merged) };
}
