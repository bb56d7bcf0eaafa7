import { z } from 'zod';
import type { Database } from '../../base/database/database.ts';
import { notFound } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import type { Secret } from '../../base/secret.ts';
import type { Services } from '../../base/services.ts';
import { createKey, revokeKeysOf } from '../../tenancy/keys.ts';
import type { Accounts, User } from '../accounts/accounts.ts';
import { chooseAccount, usableAccounts } from '../accounts/choose.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { type Filters, filtersSchema, resolveFilters } from './filters.ts';

export const toolSessionSettingsSchema = filtersSchema.extend({
  connected_accounts: z
    .record(
      z.string(),
      z.union([z.string(), z.array(z.string()).length(1)], { error: "must be one account's id or alias." }),
    )
    .optional(),
});

export type ToolSessionSettings = z.output<typeof toolSessionSettingsSchema>;

export interface ToolSessionConfig {
  filters: Filters;
  /** From a toolkit's slug to the id of the only account that may be used for it. */
  pins: Record<string, string>;
}

/** One user's filtered view of the engine. */
export interface ToolSession extends User, ToolSessionConfig {
  id: string;
  /** Whoever meters it. Null if nobody does. */
  ownerId: string | null;
  configVersion: number;
  /** Its workspace's, before any filter. */
  catalog: Catalog;
}

export function mcpPathOf(toolSessionId: string): string {
  return `/tool_router/${toolSessionId}/mcp`;
}

export class ToolSessions {
  readonly #services: Services;
  readonly #catalog: Catalog;
  readonly #accounts: Accounts;

  constructor(services: Services, catalog: Catalog, accounts: Accounts) {
    this.#services = services;
    this.#catalog = catalog;
    this.#accounts = accounts;
  }

  /** Checks the settings against the catalog and the user's accounts, and stores nothing. */
  async resolve(user: User, settings: ToolSessionSettings, place = ''): Promise<ToolSessionConfig> {
    const filters = resolveFilters(this.#catalog, settings, place);
    const active = await this.#accounts.active(user);
    const pins: ToolSessionConfig['pins'] = {};
    for (const [slug, wanted] of Object.entries(settings.connected_accounts ?? {})) {
      const param = `${place}connected_accounts.${slug}`;
      const toolkit = this.#catalog.toolkit(slug, param);
      const usable = usableAccounts(active, toolkit, undefined);
      pins[toolkit.slug] = chooseAccount(usable, toolkit, [wanted].flat()[0], param).id;
    }
    return { filters, pins };
  }

  async create(user: User, config: ToolSessionConfig, ownerId: string | null): Promise<ToolSession> {
    const { db, clock } = this.#services;
    const id = newId('trs');
    await db
      .insertInto('tool_sessions')
      .values({
        id,
        workspace_id: user.workspaceId,
        user_id: user.userId,
        owner_id: ownerId,
        config: JSON.stringify(config),
        config_version: 1,
        created_at: clock.now(),
      })
      .execute();
    return { id, ...user, ...config, ownerId, configVersion: 1, catalog: this.#catalog };
  }

  /** A key that opens this tool session's MCP endpoint and nothing else. */
  async createKey({ id, workspaceId }: ToolSession): Promise<Secret> {
    const { db, clock } = this.#services;
    const key = await createKey(
      db,
      { workspaceId, name: id, kind: 'tool_session', subjectId: id },
      clock.now(),
    );
    return key.value;
  }

  async get(workspaceId: string, id: string): Promise<ToolSession> {
    const row = await this.#services.db
      .selectFrom('tool_sessions')
      .selectAll()
      .where('id', '=', id)
      .where('workspace_id', '=', workspaceId)
      .executeTakeFirst();
    if (!row) throw notFound('tool session', id);
    const config: ToolSessionConfig = JSON.parse(row.config);
    return {
      id,
      workspaceId,
      userId: row.user_id,
      ownerId: row.owner_id,
      configVersion: row.config_version,
      catalog: this.#catalog,
      ...config,
    };
  }

  /** Deletes it, if it exists, with its keys. */
  delete(which: { id: string } | { owner_id: string }): Promise<void> {
    return this.#services.db.transaction().execute(async (trx: Database) => {
      const deleted = await trx
        .deleteFrom('tool_sessions')
        .where((row) => row.and(which))
        .returning('id')
        .executeTakeFirst();
      if (deleted) await revokeKeysOf(trx, deleted.id);
    });
  }
}
