import type { SelectQueryBuilder } from 'kysely';
import { differenceOf } from '../../../base/conflicts.ts';
import { type Database, durably, lock } from '../../../base/database/database.ts';
import { findRow } from '../../../base/database/queries.ts';
import type { Tables } from '../../../base/database/tables.ts';
import { notFound, TollgateError } from '../../../base/errors.ts';
import { newId } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import type { OAuthClient } from '../../../credentials/credential.ts';
import { noteNewValue } from '../../../credentials/known-values/changes.ts';
import { addToHistory } from '../../../tenancy/history/history.ts';
import type { AuthMethod } from '../../toolkit/auth.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import type { AuthConfigRow } from '../rows.ts';
import { familyOf, membersOf } from './families.ts';
import { isDiscovered, methodOf, tokenMethodOf } from './methods.ts';
import { type OperatorAuth, operatorAuthFor } from './operator-settings.ts';

declare module '../../../base/parts.ts' {
  interface AllParts {
    authConfigs: AuthConfigs;
    /** Read it with `operatorAuthFor`. */
    operatorAuth: Map<string, OperatorAuth>;
  }
}

export interface AuthConfigChanges {
  name?: string | undefined;
  scopes?: string[] | undefined;
  client?: OAuthClient | undefined;
  isEnabled?: boolean | undefined;
  isForSessions?: boolean | undefined;
}

type AuthConfigParts = Parts<'db' | 'catalogs' | 'clock' | 'operatorAuth' | 'vault'>;
type Configs = SelectQueryBuilder<Tables, 'auth_configs', AuthConfigRow>;
type NewAuthConfig = AuthConfigChanges & { scheme?: string | undefined };

/** The ways in which a workspace's users can connect each toolkit. */
export class AuthConfigs {
  readonly #parts: AuthConfigParts;

  constructor(parts: AuthConfigParts) {
    this.#parts = parts;
  }

  /** Without a `scheme`, the config is managed. */
  create(workspaceId: string, toolkit: Toolkit, settings: NewAuthConfig): Promise<AuthConfigRow> {
    return durably(this.#parts.db, async (trx) => {
      const subject = await this.#insert(trx, workspaceId, toolkit, settings);
      await addToHistory(trx, { type: 'auth_config', action: 'created', subject }, subject.created_at);
      return subject;
    });
  }

  async #insert(
    trx: Database,
    workspaceId: string,
    toolkit: Toolkit,
    { scheme, ...changes }: NewAuthConfig,
  ): Promise<AuthConfigRow> {
    const { clock } = this.#parts;
    const id = newId('ac');
    const row: AuthConfigRow = {
      id,
      workspace_id: workspaceId,
      toolkit: toolkit.slug,
      name: toolkit.name,
      auth_scheme: scheme ?? '',
      is_managed: scheme ? 0 : 1,
      is_enabled: 1,
      is_for_sessions: 1,
      scopes: null,
      sealed_client: null,
      created_at: clock.now(),
      ...this.#columnsOf(id, changes),
    };
    const [{ scheme: best }] = this.methodsOf(row, toolkit, changes.scopes);
    const config = { ...row, auth_scheme: scheme ?? best };
    await trx.insertInto('auth_configs').values(config).execute();
    if (config.sealed_client) await noteNewValue(trx, 'auth_configs', config);
    return config;
  }

  async get(workspaceId: string, id: string): Promise<AuthConfigRow> {
    const config = await findRow(this.#parts.db, 'auth_configs', { workspace_id: workspaceId, id });
    if (!config) throw notFound('auth config', id);
    return config;
  }

  /** The workspace's newest own config for the toolkit, or its family's app, or else a managed one, which is made if need be. */
  async defaultFor(workspaceId: string, toolkit: Toolkit): Promise<AuthConfigRow> {
    const config = await this.#findOrMake(workspaceId, toolkit, (enabled) =>
      enabled.where('is_for_sessions', '=', 1).orderBy('is_managed').orderBy('id', 'desc'),
    );
    return this.orFamilyApp(config, toolkit);
  }

  /** A managed config whose scopes nobody has narrowed gives way to the workspace's app for the toolkit's family. */
  async orFamilyApp(config: AuthConfigRow, toolkit: Toolkit): Promise<AuthConfigRow> {
    if (!config.is_managed || config.scopes !== null || !familyOf(toolkit)) return config;
    const app = await this.ownAppFor(config.workspace_id, toolkit);
    return app && app.toolkit !== toolkit.slug ? app : config;
  }

  /** The config of the workspace's own OAuth app for the toolkit, or else for another of its family. */
  async ownAppFor(workspace_id: string, toolkit: Toolkit): Promise<AuthConfigRow | undefined> {
    const slugs = [toolkit, ...(await this.#lendersTo(workspace_id, toolkit))].map(({ slug }) => slug);
    const apps = await this.#parts.db
      .selectFrom('auth_configs')
      .selectAll()
      .where((row) => row.and({ workspace_id, auth_scheme: 'OAUTH2', is_managed: 0, is_enabled: 1 }))
      .where('toolkit', 'in', slugs)
      .orderBy('is_for_sessions', 'desc')
      .orderBy('id', 'desc')
      .execute();
    return apps.find((app) => app.toolkit === toolkit.slug) ?? apps.find((app) => app.is_for_sessions);
  }

  /** Whether the config is the toolkit's own, or holds an OAuth app that it can borrow. */
  async serves(config: AuthConfigRow, toolkit: Toolkit): Promise<boolean> {
    if (config.toolkit === toolkit.slug) return true;
    if (config.is_managed || config.auth_scheme !== 'OAUTH2') return false;
    return (await this.#lendersTo(config.workspace_id, toolkit)).some(({ slug }) => slug === config.toolkit);
  }

  /** Those of its family that sign in at the same provider. None if the operator has an app for this very toolkit. */
  async #lendersTo(workspaceId: string, toolkit: Toolkit): Promise<Toolkit[]> {
    const operator = operatorAuthFor(this.#parts, toolkit);
    if (operator?.client && operator.registeredAs === toolkit.slug) return [];
    return membersOf(await this.#parts.catalogs.of(workspaceId), familyOf(toolkit)).filter(
      (member) => operatorAuthFor(this.#parts, member)?.token_url === operator?.token_url,
    );
  }

  /** A config that takes any pasted credential. */
  async managedFor(workspaceId: string, toolkit: Toolkit): Promise<AuthConfigRow> {
    // A new config would be the newest, and must not displace a config whose scopes were narrowed.
    const isForSessions = !(await enabledIn(this.#parts.db, workspaceId, toolkit).executeTakeFirst());
    const takesAny = (enabled: Configs): Configs =>
      enabled.where('is_managed', '=', 1).where('scopes', 'is', null).orderBy('id');
    return this.#findOrMake(workspaceId, toolkit, takesAny, { isForSessions });
  }

  async update(subject: AuthConfigRow, changes: AuthConfigChanges): Promise<void> {
    const { id, workspace_id } = subject;
    const columns = this.#columnsOf(id, changes);
    await durably(this.#parts.db, async (trx) => {
      await trx.updateTable('auth_configs').set(columns).where('id', '=', id).execute();
      if (columns.sealed_client) await noteNewValue(trx, 'auth_configs', { id, workspace_id });
      const details = differenceOf(shownOf(subject), shownOf({ ...subject, ...columns }));
      if ('sealed_client' in columns) details.push('+ its OAuth app');
      if (details.length === 0) return;
      await addToHistory(
        trx,
        { type: 'auth_config', action: 'changed', subject, details },
        columns.updated_at,
      );
    });
  }

  /** Deletes the config's accounts too. */
  async delete(subject: AuthConfigRow): Promise<void> {
    await durably(this.#parts.db, async (trx) => {
      await trx.deleteFrom('auth_configs').where('id', '=', subject.id).execute();
      await addToHistory(trx, { type: 'auth_config', action: 'deleted', subject }, this.#parts.clock.now());
    });
  }

  clientOf(config: AuthConfigRow, toolkit: Toolkit): OAuthClient | undefined {
    return config.is_managed ? operatorAuthFor(this.#parts, toolkit)?.client : this.ownClientOf(config);
  }

  ownClientOf({ id, sealed_client }: AuthConfigRow): OAuthClient | undefined {
    return sealed_client ? this.#parts.vault.openFields(sealed_client, `auth_configs/${id}`) : undefined;
  }

  /** How an account can be connected under `config`, the best first. Only OAuth can honour narrowed `scopes`. */
  methodsOf(config: AuthConfigRow, toolkit: Toolkit, scopes?: string[]): [AuthMethod, ...AuthMethod[]] {
    const token = tokenMethodOf(toolkit);
    const offered = config.is_managed
      ? new Set([...toolkit.auth, ...(token ? [token] : [])])
      : [methodOf(toolkit, config.auth_scheme, 'auth_config.authScheme')];
    const isNarrowed = scopes !== undefined || scopesOfConfig(config, toolkit) !== undefined;
    const [best, ...others] = [...offered].filter((method) =>
      method.scheme === 'OAUTH2'
        ? isDiscovered(method) || this.clientOf(config, toolkit)
        : !isNarrowed || method.scheme === 'S2S_OAUTH2',
    );
    if (best) return [best, ...others];
    throw new TollgateError(
      'oauth_app_missing',
      `${isNarrowed ? 'Scopes can be chosen only by OAuth, and there' : 'There'} is no OAuth app for ${toolkit.name}. ` +
        `Register one with "tollgate oauth-apps create ${toolkit.slug}", or set client_id and client_secret_env under [toolkits.${toolkit.slug}] in tollgate.toml.`,
    );
  }

  /** If several callers find no config at the same time, only the first makes one. */
  async #findOrMake(
    workspaceId: string,
    toolkit: Toolkit,
    which: (enabled: Configs) => Configs,
    settings: NewAuthConfig = {},
  ): Promise<AuthConfigRow> {
    const find = (db: Database): Promise<AuthConfigRow | undefined> =>
      which(enabledIn(db, workspaceId, toolkit)).executeTakeFirst();
    const known = await find(this.#parts.db);
    if (known) return known;
    return durably(this.#parts.db, async (trx) => {
      await lock(trx, `auth_configs/${workspaceId}`);
      return (await find(trx)) ?? this.#insert(trx, workspaceId, toolkit, settings);
    });
  }

  #columnsOf(id: string, changes: AuthConfigChanges): Partial<AuthConfigRow> & { updated_at: number } {
    const { name, scopes, client, isEnabled, isForSessions } = changes;
    const { vault, clock } = this.#parts;
    return {
      ...(name !== undefined && { name }),
      ...(scopes && { scopes: JSON.stringify(scopes) }),
      ...(client && { sealed_client: vault.sealFields(client, `auth_configs/${id}`) }),
      ...(isEnabled !== undefined && { is_enabled: isEnabled ? 1 : 0 }),
      ...(isForSessions !== undefined && { is_for_sessions: isForSessions ? 1 : 0 }),
      updated_at: clock.now(),
    };
  }
}

/** A config's scopes are those of its own toolkit, and not of the others that its app serves. */
export function scopesOfConfig(config: AuthConfigRow, { slug }: Toolkit): string[] | undefined {
  return config.toolkit === slug && config.scopes !== null ? readJson(config.scopes) : undefined;
}

function enabledIn(db: Database, workspace_id: string, { slug }: Toolkit): Configs {
  return db
    .selectFrom('auth_configs')
    .selectAll()
    .where((row) => row.and({ workspace_id, toolkit: slug, is_enabled: 1 }));
}

/** What the history shows of a config. */
function shownOf({ name, scopes, is_enabled, is_for_sessions }: AuthConfigRow): unknown {
  const flags = { enabled: is_enabled === 1, for_sessions: is_for_sessions === 1 };
  return { name, scopes: scopes ? readJson(scopes) : undefined, ...flags };
}
