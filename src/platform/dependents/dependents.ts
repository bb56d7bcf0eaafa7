import { notFound } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { workspaceUser } from '../../engine/accounts/accounts.ts';
import { getImport } from '../../engine/imports/imports.ts';
import type { ToolSessionSettings } from '../../engine/tool-sessions/settings.ts';
import type { EnvironmentConfig } from '../environments/config.ts';
import { type BackendParts, currentBackend } from '../integrations/backends.ts';
import type { Account } from '../integrations/wire.ts';
import type { Dependent } from './wire.ts';

export type DependentParts = BackendParts & Parts<'environments'>;

const ACCOUNTS_PER_PAGE = 1000;

/** Throws if the workspace has no such thing. */
export type FindDependents = (parts: DependentParts, workspaceId: string, id: string) => Promise<Dependent[]>;

/** Its sessions have their own copy, and carry on. */
export const ofEnvironment: FindDependents = async (parts, workspaceId, idOrName) =>
  triggersOf(parts, workspaceId, [(await parts.environments.get(workspaceId, idOrName)).id]);

export const ofSecret: FindDependents = async (parts, workspaceId, idOrName) => {
  const secret = await parts.db
    .selectFrom('secrets')
    .select('name')
    .where('workspace_id', '=', workspaceId)
    .where((row) => row.or({ id: idOrName, name: idOrName }))
    .executeTakeFirst();
  if (!secret) throw notFound('secret', idOrName);
  const { name } = secret;
  return usersOf(
    parts,
    workspaceId,
    ({ secrets, mcp_servers }) =>
      secrets.includes(name) || mcp_servers.some((server) => server.secret === name),
  );
};

export const ofImport: FindDependents = async (parts, workspaceId, wanted) => {
  const { slug } = await getImport(parts, workspaceId, wanted);
  return usersOf(parts, workspaceId, ({ tools }) => {
    const { toolkits } = tools?.composio ?? {};
    // An environment that leaves it out by name is refused too, once there is no such toolkit.
    const isLeftOut = !Array.isArray(toolkits) && has(toolkits?.disable, slug);
    return isLeftOut || offers(tools?.composio, slug);
  });
};

export const ofAccount: FindDependents = async (parts, workspaceId, id) =>
  ofAccounts(parts, workspaceId, { id }, [await accountCalled(parts, workspaceId, id)]);

/** Its accounts are deleted with it. */
export const ofAuthConfig: FindDependents = async (parts, workspaceId, id) => {
  const { accounts, authConfigs } = parts;
  const { id: auth_config_id } = await authConfigs.get(workspaceId, id);
  const own = (await accounts.all(workspaceUser(workspaceId)))
    .filter((account) => account.auth_config_id === auth_config_id)
    .map(({ id, toolkit, alias, is_default }) => ({
      account_id: id,
      toolkit,
      alias,
      is_default: is_default === 1,
    }));
  return ofAccounts(parts, workspaceId, { auth_config_id }, own);
};

/** `which` selects every user's accounts. `own` are the workspace's among them, which its sessions use. */
async function ofAccounts(
  parts: Parts<'db'>,
  workspaceId: string,
  which: { id: string } | { auth_config_id: string },
  own: Pick<Account, 'account_id' | 'toolkit' | 'alias' | 'is_default'>[],
): Promise<Dependent[]> {
  const accounts = parts.db
    .selectFrom('accounts')
    .select('id')
    .where((row) => row.and({ ...which, workspace_id: workspaceId }));
  const instances = await parts.db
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
  const hooks = await parts.db
    .selectFrom('inbound_webhooks')
    .select(['id', 'account_id'])
    .where('account_id', 'in', accounts)
    .execute();
  const users = await usersOf(parts, workspaceId, ({ tools }) =>
    own.some(({ account_id, toolkit, alias, is_default }) => {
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
  parts: Parts<'db'>,
  workspaceId: string,
  uses: (config: EnvironmentConfig) => boolean,
): Promise<Dependent[]> {
  const { db } = parts;
  const using = (object: Dependent['object'], rows: { id: string; config: string }[]): Dependent[] =>
    rows.flatMap(({ id, config: json }) => {
      const config: EnvironmentConfig = readJson(json);
      return uses(config) ? { object, id, name: config.name } : [];
    });
  const saved = db
    .selectFrom('environments')
    .select(['id', 'config'])
    .where('workspace_id', '=', workspaceId);
  const live = db
    .selectFrom('sessions')
    .select(['id', 'environment as config'])
    .where('workspace_id', '=', workspaceId)
    .where('cleaned_at', 'is', null)
    .where('status', 'not in', ['ended', 'failed']);
  const environments = using('environment', await saved.orderBy('name').execute());
  const triggers = await triggersOf(
    parts,
    workspaceId,
    environments.map(({ id }) => id),
  );
  return [...triggers, ...environments, ...using('session', await live.orderBy('id', 'desc').execute())];
}

async function triggersOf(
  { db }: Parts<'db'>,
  workspaceId: string,
  environmentIds: string[],
): Promise<Dependent[]> {
  const triggers = await db
    .selectFrom('triggers')
    .select(['id', 'name', 'environment_id'])
    .where('workspace_id', '=', workspaceId)
    .orderBy('name')
    .execute();
  const wanted = new Set(environmentIds);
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

async function accountCalled(parts: DependentParts, workspaceId: string, id: string): Promise<Account> {
  const accounts = currentBackend(parts).accountsOf(workspaceId);
  for (let after: string | undefined; ; ) {
    const { data, has_more } = await accounts.list({ limit: ACCOUNTS_PER_PAGE, after });
    const account = data.find(({ account_id }) => account_id === id);
    if (account) return account;
    if (!has_more) throw notFound('account', id);
    after = data.at(-1)?.account_id;
  }
}
