import type { Progress } from '@modelcontextprotocol/client';
import type { Database } from '../../base/database/database.ts';
import { prepared } from '../../base/database/prepared.ts';
import { updateRows } from '../../base/database/queries.ts';
import { invalidField, notFound, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import { didYouMean } from '../../base/nearest.ts';
import type { Parts } from '../../base/parts.ts';
import type { Secret } from '../../credentials/secret.ts';
import { type Access, type Caller, createKey, revokeKeysOf } from '../../tenancy/keys.ts';
import { requireNotRemoved } from '../../tenancy/people/people.ts';
import { guardUser } from '../../tenancy/people/personal-access.ts';
import type { User } from '../accounts/accounts.ts';
import { connectCommand } from '../accounts/connect-advice.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { resolveApprovalRule } from './approval-rule.ts';
import { isCalled } from './choose-account.ts';
import type { Endpoint } from './endpoint.ts';
import { allowsToolkit, resolveFilters } from './filters.ts';
import { Names } from './names.ts';
import { resolvePreload } from './preload.ts';
import type { ToolSessionVersionRow } from './rows.ts';
import { withVendorsHeldBack } from './same-app.ts';
import { optionsOf, type ToolSessionConfig, type ToolSessionSettings } from './settings.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    toolSessions: ToolSessions;
  }
}

/** One user's filtered view of the engine. */
export interface ToolSession extends User, ToolSessionConfig {
  id: string;
  /** The platform session that owns and meters this tool session, if any. */
  ownerId: string | null;
  /** Who made it. */
  personId: string | null;
  /** Its user is a person, whose personal accounts it uses. */
  isPersonal: boolean;
  configVersion: number;
  /** The user's catalog, before any filter. */
  catalog: Catalog;
  /** The current request. A call stops waiting for approval once its client has hung up. */
  request?: (Pick<Request, 'signal'> & Partial<Pick<Request, 'headers'>>) | undefined;
  /** Set if the request is an MCP client's, which takes content blocks and may have asked for progress. */
  mcpClient?: { takesLinks: boolean; onProgress?: ((progress: Progress) => void) | undefined };
  /** The key that a workbench cell was started with. The cell, and any address that it makes, ends with it. */
  access?: (Access & Partial<Pick<Caller, 'personId' | 'subjectId'>>) | undefined;
  /** Told the id of each call's row in the record of tool calls. */
  onRecorded?: ((callId: string) => void) | undefined;
  /** Set if it is at an environment's MCP endpoint. `reload` gives it as the environment has it by then. */
  endpoint?: (Endpoint & { reload(): Promise<ToolSession> }) | undefined;
}

export function mcpPathOf(toolSessionId: string): string {
  return `/tool_router/${toolSessionId}/mcp`;
}

const rowById = prepared((db, id: string) => db.selectFrom('tool_sessions').selectAll().where('id', '=', id));

type ToolSessionParts = Parts<'db' | 'accounts' | 'authConfigs' | 'catalogs' | 'clock'>;

export class ToolSessions {
  readonly #parts: ToolSessionParts;

  constructor(parts: ToolSessionParts) {
    this.#parts = parts;
  }

  /** Checks the settings against the catalog and the user's accounts, and stores nothing. `Names` explains `saved`. */
  async resolve(
    user: User,
    settings: ToolSessionSettings,
    { place = '', saved }: { place?: string; saved?: unknown } = {},
  ): Promise<ToolSessionConfig> {
    const names = new Names(await this.#parts.catalogs.ofUser(user), saved);
    const filters = resolveFilters(names, settings, place);
    const options = optionsOf(settings);
    const { multi_account: { enable, ...limits } = {} } = settings;
    if (enable === false && (limits.max_accounts_per_toolkit || limits.require_explicit_selection)) {
      throw invalidField(`${place}multi_account`, 'is off, so its other keys have no effect. Remove them.');
    }
    const config = {
      filters,
      pins: await this.#resolvePins(user, names, settings, place),
      options: {
        ...options,
        auth_configs: await this.#resolveAuthConfigs(user, names, options.auth_configs, place),
        require_approval: resolveApprovalRule(names, options.require_approval, place),
        preload: resolvePreload(names, filters, options, place),
      },
    };
    return withVendorsHeldBack(config, names.catalog);
  }

  async create(
    user: User,
    config: ToolSessionConfig,
    { ownerId, personId }: Pick<ToolSession, 'ownerId' | 'personId'>,
  ): Promise<ToolSession> {
    const { db, clock } = this.#parts;
    const id = newId('trs');
    const owner = {
      workspace_id: user.workspaceId,
      user_id: user.userId,
      owner_id: ownerId,
      person_id: personId,
    };
    const stored = { config: JSON.stringify(config), created_at: clock.now() };
    await db.transaction().execute(async (trx) => {
      await requireNotRemoved(trx, personId);
      await trx
        .insertInto('tool_sessions')
        .values({ id, ...owner, config_version: 1, ...stored })
        .execute();
      await addVersion(trx, { tool_session_id: id, version: 1, ...stored });
    });
    return this.get(user, id);
  }

  /** For a call outside any tool session: no filter, no meter, and no stored session. */
  async unfiltered(user: User): Promise<ToolSession> {
    return {
      id: '',
      ...user,
      filters: { toolkits: {}, tools: {}, tags: {} },
      pins: {},
      options: optionsOf({ workbench: false }),
      ownerId: null,
      personId: null,
      isPersonal: await guardUser(this.#parts.db, user),
      configVersion: 0,
      catalog: await this.#parts.catalogs.ofUser(user),
    };
  }

  /** Undefined if the tool session has changed since it was read. */
  async update(session: ToolSession, config: ToolSessionConfig): Promise<ToolSession | undefined> {
    const { db, clock } = this.#parts;
    const { id, configVersion } = session;
    const version = configVersion + 1;
    const changes = { config: JSON.stringify(config), config_version: version };
    return db.transaction().execute(async (trx) => {
      if (!(await updateRows(trx, 'tool_sessions', { id, config_version: configVersion }, changes)))
        return undefined;
      await addVersion(trx, {
        tool_session_id: id,
        version,
        config: changes.config,
        created_at: clock.now(),
      });
      return { ...session, ...config, configVersion: version };
    });
  }

  /** A key that opens this tool session's MCP endpoint and nothing else. */
  async createKey({ id, workspaceId, ownerId }: ToolSession): Promise<Secret> {
    const { db, clock } = this.#parts;
    const key = { workspaceId, name: id, subjectId: id, isOfSession: Boolean(ownerId) };
    return (await createKey(db, { ...key, kind: 'tool_session' }, clock.now())).value;
  }

  /** `asker` is a caller, or a tool session that is read again. A person's tool session opens only for their own key. */
  async get({ workspaceId, keyId }: Omit<User, 'userId'>, id: string): Promise<ToolSession> {
    const [row] = await rowById(this.#parts.db, id);
    // One that is at an environment's endpoint is reached only from there.
    if (row?.workspace_id !== workspaceId || row.environment_id) throw notFound('tool session', id);
    const user = { workspaceId, userId: row.user_id, keyId };
    const isPersonal = await guardUser(this.#parts.db, user);
    const catalog = await this.#parts.catalogs.ofUser(user);
    // The session may be older than a vendor's entry in the catalog.
    const config = withVendorsHeldBack(readJson(row.config), catalog);
    return {
      id,
      ...user,
      isPersonal,
      ownerId: row.owner_id,
      personId: row.person_id,
      configVersion: row.config_version,
      catalog,
      ...config,
    };
  }

  /** Deletes the tool session, if it exists, and revokes its keys. */
  delete(which: { id: string } | { owner_id: string }): Promise<void> {
    return this.#parts.db.transaction().execute(async (trx: Database) => {
      const deleted = await trx
        .deleteFrom('tool_sessions')
        .where((row) => row.and(which))
        .returning('id')
        .executeTakeFirst();
      if (deleted) await revokeKeysOf(trx, deleted.id, this.#parts.clock.now());
    });
  }

  async #resolvePins(
    user: User,
    names: Names,
    settings: ToolSessionSettings,
    place: string,
  ): Promise<ToolSessionConfig['pins']> {
    const pins: ToolSessionConfig['pins'] = {};
    for (const [slug, wanted] of Object.entries(settings.connected_accounts ?? {})) {
      const param = `${place}connected_accounts.${slug}`;
      if (names.isGoneToolkit(slug)) {
        // Should the toolkit come back, none of its accounts is one that was pinned.
        pins[slug.toLowerCase()] = [];
        continue;
      }
      const toolkit = names.catalog.toolkit(slug, param);
      const accountNames = [wanted].flat();
      if (accountNames.length > 1 && !settings.multi_account?.enable) {
        throw invalidField(param, 'must be one account, unless multi_account is on.');
      }
      const accounts = (await this.#parts.accounts.all(user)).filter(
        (account) => account.toolkit === toolkit.slug && account.status !== 'INACTIVE',
      );
      const connect = connectCommand(toolkit, await guardUser(this.#parts.db, user));
      pins[toolkit.slug] = accountNames.map((name) => {
        const account = accounts.find((each) => isCalled(each, name));
        if (account) return account.id;
        const fix =
          accounts.length > 0
            ? `Choose from: ${accounts.map(({ id, alias }) => alias ?? id).join(', ')}.`
            : `Connect one with: ${connect}`;
        throw new TollgateError(
          'no_connected_account',
          `${param}: There is no ${toolkit.name} account "${name}" to use here. ${fix}`,
          { param },
        );
      });
    }
    return pins;
  }

  async #resolveAuthConfigs(
    user: User,
    names: Names,
    written: Record<string, string>,
    place: string,
  ): Promise<Record<string, string>> {
    const resolved: Record<string, string> = {};
    for (const [slug, id] of Object.entries(written)) {
      const param = `${place}auth_configs.${slug}`;
      if (names.isGoneToolkit(slug)) {
        resolved[slug.toLowerCase()] = id;
        continue;
      }
      const { authConfigs } = this.#parts;
      const config = await authConfigs.get(user.workspaceId, id);
      const toolkit = names.catalog.toolkit(slug, param);
      if (!(await authConfigs.serves(config, toolkit)))
        throw invalidField(param, `is an auth config for ${config.toolkit}.`);
      resolved[toolkit.slug] = id;
    }
    return resolved;
  }
}

async function addVersion(trx: Database, version: ToolSessionVersionRow): Promise<void> {
  await trx.insertInto('tool_session_versions').values(version).execute();
}

/** A toolkit that the filters leave out is reported as one that does not exist. */
export function allowedToolkit({ catalog, filters }: ToolSession, slug: string): Toolkit {
  const toolkit = catalog.findToolkit(slug);
  if (toolkit && allowsToolkit(filters, toolkit.slug)) return toolkit;
  const allowed = catalog.toolkitSlugs.filter((each) => allowsToolkit(filters, each));
  const hint = didYouMean(slug, allowed);
  throw new TollgateError('unknown_toolkit', `This session has no toolkit "${slug}".${hint}`);
}
