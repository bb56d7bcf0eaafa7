import type { z } from 'zod';
import type { Database } from '../../base/database/database.ts';
import { findRow } from '../../base/database/queries.ts';
import { notFound } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { workspaceUser } from '../../engine/accounts/accounts.ts';
import type { AccountRow } from '../../engine/accounts/rows.ts';
import { endedWith } from '../../engine/accounts/shared-grants.ts';
import { getImport } from '../../engine/imports/imports.ts';
import type { ToolSessionSettings } from '../../engine/tool-sessions/settings.ts';
import { type Caller, memberIdOf } from '../../tenancy/keys.ts';
import type { Route } from '../../tenancy/route.ts';
import type { EnvironmentConfig } from '../environments/config.ts';
import { getEnvironment } from '../environments/environments.ts';
import { toolkitOf } from '../environments/repository-access.ts';
import { type BackendParts, currentBackend } from '../integrations/backends.ts';
import { usesPersonalAccounts } from '../integrations/tool-settings.ts';
import type { Account } from '../integrations/wire.ts';
import { getSecret } from '../secrets/secrets.ts';
import { type Dependent, type Dependents, dependentsSchema } from './wire.ts';

const ACCOUNTS_PER_PAGE = 1000;

type UsedAccount = Pick<Account, 'account_id' | 'toolkit' | 'alias' | 'is_default' | 'person_id'>;

/** Throws if the workspace has no such thing. */
type FindDependents = (parts: BackendParts, caller: Caller, id: string) => Promise<Dependent[]>;

/** An environment's sessions have their own copy of it, and carry on. */
const ofEnvironment: FindDependents = async (parts, { workspaceId }, idOrName) => {
  const environment = await getEnvironment(parts.db, workspaceId, idOrName);
  const keys = parts.db
    .selectFrom('api_keys')
    .select(['id', 'name'])
    .where('subject_id', '=', environment.id);
  const clients = (await keys.execute()).map((key) => ({ object: 'mcp_client' as const, ...key }));
  return [...(await triggersOf(parts.db, workspaceId, [environment])), ...clients];
};

const ofSecret: FindDependents = async (parts, { workspaceId }, idOrName) => {
  const { name } = await getSecret(parts.db, workspaceId, idOrName);
  const uses = ({ secrets, mcp_servers, image_secret, repositories = [] }: EnvironmentConfig): boolean =>
    [...secrets, image_secret].includes(name) ||
    [...mcp_servers, ...repositories].some(({ secret }) => secret === name);
  return usersOf(parts.db, workspaceId, uses);
};

const ofImport: FindDependents = async (parts, { workspaceId }, wanted) => {
  const { slug } = await getImport(parts, workspaceId, wanted);
  return usersOf(parts.db, workspaceId, ({ tools }) => {
    const { toolkits } = tools?.composio ?? {};
    // An environment that disables the toolkit by name is refused too, once the toolkit is gone.
    const isLeftOut = !Array.isArray(toolkits) && has(toolkits?.disable, slug);
    return isLeftOut || offers(tools?.composio, slug);
  });
};

const ofAccount: FindDependents = async (parts, caller, id) => {
  const { workspaceId } = caller;
  const account = await getAccount(parts, caller, id);
  const own = await ofAccounts(parts.db, workspaceId, { id }, [account]);
  // Hosted Composio's accounts have no row here.
  const row = await findRow(parts.db, 'accounts', { id, workspace_id: workspaceId });
  const all = await withSharers(parts, row ? [row] : [], own);
  // A member learns that other accounts share the sign-in, but not what the workspace does with those.
  return memberIdOf(caller) ? [...all.filter(({ object }) => object === 'account'), ...own] : all;
};

/** An auth config's accounts are deleted with it. */
const ofAuthConfig: FindDependents = async (parts, { workspaceId }, id) => {
  const { accounts, authConfigs } = parts;
  const { id: auth_config_id } = await authConfigs.get(workspaceId, id);
  const own = (await accounts.all(workspaceUser(workspaceId))).filter(
    (account) => account.auth_config_id === auth_config_id,
  );
  return withSharers(
    parts,
    own,
    await ofAccounts(parts.db, workspaceId, { auth_config_id }, own.map(asUsed)),
  );
};

/** How to find the dependents of each thing, by the route that deletes it. */
const FINDERS = {
  'DELETE /v1/environments/{id}': ['Environment', ofEnvironment],
  'DELETE /v1/secrets/{id}': ['Secret', ofSecret],
  'DELETE /v1/toolkits/{slug}': ['Toolkit', ofImport],
  'DELETE /v1/integrations/composio/{account_id}': ['Account', ofAccount],
  'DELETE /api/v3.1/auth_configs/{id}': ['AuthConfig', ofAuthConfig],
} satisfies Record<string, [noun: string, find: FindDependents]>;

/** What `withDependents` makes of a route. */
export type WithDependents<Each> =
  Each extends Route<infer Line extends keyof typeof FINDERS, infer Query, infer Body, infer Reply>
    ? Route<Line, Query, Body, Reply & Dependents> | Route<Asking<Line>, undefined, undefined, Dependents>
    : Each;

type Asking<Line> = Line extends `DELETE ${infer Path}` ? `GET ${Path}/dependents` : never;

/**
 * Makes each route that deletes something name its dependents in the reply, and adds a route that only lists them.
 * No deletion is refused because the thing is in use: a leaked credential must go at once.
 */
export function withDependents(parts: BackendParts, routes: Route[]): Route[] {
  return routes.flatMap((route): Route[] => {
    const finder = FINDERS[`${route.method} ${route.path}` as keyof typeof FINDERS];
    if (!finder) return [route];
    const [noun, find] = finder;
    const ask = async ({ caller, params }: Parameters<Route['handle']>[0]): Promise<Dependents> => {
      const [id] = Object.values(params as Record<string, string>);
      return { dependents: await find(parts, caller as Caller, id as string) };
    };
    const deleting: Route = {
      ...route,
      reply: (route.reply as z.ZodObject).extend(dependentsSchema.shape),
      async handle(call) {
        const dependents = await ask(call);
        return { ...((await route.handle(call)) as object), ...dependents };
      },
    };
    const asking: Route = {
      ...route,
      method: 'GET',
      path: `${route.path}/dependents`,
      name: `get${noun}Dependents`,
      summary: 'Name what would stop working if it were deleted',
      reply: dependentsSchema,
      handle: ask,
    };
    return [deleting, asking];
  });
}

/** Adds the accounts that the provider revokes together with the `deleted` ones, and what depends on those. */
async function withSharers(
  parts: BackendParts,
  deleted: AccountRow[],
  direct: Dependent[],
): Promise<Dependent[]> {
  const ended = (await Promise.all(deleted.map((account) => endedWith(parts, account))))
    .flat()
    .filter((other) => !deleted.some(({ id }) => id === other.id));
  const indirect = await Promise.all(
    ended.map((other) => {
      const { id, workspace_id, user_id, person_id } = other;
      const servesSessions = user_id === workspace_id || person_id !== null;
      return ofAccounts(parts.db, workspace_id, { id }, servesSessions ? [asUsed(other)] : []);
    }),
  );
  const all = [
    ...ended.map(({ id, toolkit }): Dependent => ({ object: 'account', id, name: toolkit })),
    ...direct,
    ...indirect.flat(),
  ];
  return [...new Map(all.map((dependent) => [dependent.id, dependent])).values()];
}

function asUsed({ id, toolkit, alias, is_default, person_id }: AccountRow): UsedAccount {
  return { account_id: id, toolkit, alias, person_id, is_default: is_default === 1 };
}

/** `which` selects every user's accounts. `own` are those among them that sessions use. */
async function ofAccounts(
  db: Database,
  workspaceId: string,
  which: { id: string } | { auth_config_id: string },
  own: UsedAccount[],
): Promise<Dependent[]> {
  const accounts = db
    .selectFrom('accounts')
    .select('id')
    .where((row) => row.and({ ...which, workspace_id: workspaceId }));
  const instances = await db
    .selectFrom('trigger_instances')
    .leftJoin('triggers', 'triggers.id', 'owner_id')
    .select(['trigger_instances.id', 'slug', 'owner_id', 'name'])
    .where('account_id', 'in', accounts)
    .execute();
  const watchers = instances.map(
    ({ id, slug, owner_id, name }): Dependent =>
      owner_id && name
        ? { object: 'trigger', id: owner_id, name }
        : { object: 'trigger_instance', id, name: slug },
  );
  const hooks = await db
    .selectFrom('inbound_webhooks')
    .select(['id', 'account_id'])
    .where('account_id', 'in', accounts)
    .execute();
  const users = await usersOf(db, workspaceId, ({ tools, repositories = [] }, starterId) =>
    own.some(({ account_id, toolkit, alias, is_default, person_id }) => {
      // An environment with personal accounts depends on nobody's in particular, but a session of it does.
      if (usesPersonalAccounts({ tools }) ? !person_id || person_id !== starterId : person_id) return false;
      const wanted = repositories.filter((each) => toolkitOf(each) === toolkit).map(({ account }) => account);
      if (wanted.some((name) => (name ? name === account_id || name === alias : is_default))) return true;
      const pins = Object.entries(tools?.composio?.connected_accounts ?? {});
      const [, pinned] = pins.find(([slug]) => slug.toLowerCase() === toolkit) ?? [];
      if (pinned) return [pinned].flat().some((name) => name === account_id || name === alias);
      return is_default !== false && offers(tools?.composio, toolkit);
    }),
  );
  return [
    ...watchers.filter((watcher) => !users.some((user) => user.id === watcher.id)),
    ...users,
    ...hooks.map(({ id, account_id }): Dependent => ({ object: 'inbound_webhook', id, name: account_id })),
  ];
}

/** The environments and the live sessions that `uses` holds for, and the triggers of those environments. */
async function usersOf(
  db: Database,
  workspaceId: string,
  uses: (config: EnvironmentConfig, starterId: string | null | undefined) => boolean,
): Promise<Dependent[]> {
  const using = (
    object: Dependent['object'],
    rows: { id: string; config: string; person_id?: string | null }[],
  ): Dependent[] =>
    rows.flatMap(({ id, config: json, person_id }) => {
      const config: EnvironmentConfig = readJson(json);
      return uses(config, person_id) ? { object, id, name: config.name } : [];
    });
  const saved = db
    .selectFrom('environments')
    .select(['id', 'config'])
    .where('workspace_id', '=', workspaceId);
  const live = db
    .selectFrom('sessions')
    .select(['id', 'environment as config', 'person_id'])
    .where('workspace_id', '=', workspaceId)
    .where('cleaned_at', 'is', null)
    .where('status', 'not in', ['ended', 'failed']);
  const environments = using('environment', await saved.orderBy('name').execute());
  const triggers = await triggersOf(db, workspaceId, environments);
  return [...triggers, ...environments, ...using('session', await live.orderBy('id', 'desc').execute())];
}

async function triggersOf(
  db: Database,
  workspaceId: string,
  environments: { id: string }[],
): Promise<Dependent[]> {
  const triggers = await db
    .selectFrom('triggers')
    .select(['id', 'name', 'environment_id'])
    .where('workspace_id', '=', workspaceId)
    .orderBy('name')
    .execute();
  const wanted = new Set(environments.map(({ id }) => id));
  return triggers.flatMap(({ id, name, environment_id }) =>
    wanted.has(environment_id) ? { object: 'trigger' as const, id, name } : [],
  );
}

function offers(settings: ToolSessionSettings | undefined, slug: string): boolean {
  if (!settings) return false;
  const { toolkits = {} } = settings;
  const { enable, disable } = Array.isArray(toolkits) ? { enable: toolkits, disable: [] } : toolkits;
  return enable ? has(enable, slug) : !has(disable, slug);
}

function has(slugs: string[] | undefined, slug: string): boolean {
  return slugs?.some((each) => each.toLowerCase() === slug) ?? false;
}

async function getAccount(parts: BackendParts, caller: Caller, id: string): Promise<Account> {
  const accounts = currentBackend(parts).accountsOf(caller);
  for (let after: string | undefined; ; ) {
    const { data, has_more } = await accounts.list({ limit: ACCOUNTS_PER_PAGE, after, everyone: true });
    const account = data.find(({ account_id }) => account_id === id);
    if (account) return account;
    if (!has_more) throw notFound('account', id);
    after = data.at(-1)?.account_id;
  }
}
