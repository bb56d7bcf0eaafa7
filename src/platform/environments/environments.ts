import { differenceOf, versionConflict } from '../../base/conflicts.ts';
import { type Database, lock } from '../../base/database/database.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { copyJson, readJson } from '../../base/json.ts';
import { type List, newestFirst, type PageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import type { EnvironmentConfig } from './config.ts';
import type { EnvironmentRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    environments: Environments;
    /** The names of the MCP tools that `tools.veri` gives. */
    veriTools: string[];
  }
}

/** The saved version that an edit was made from. Version 0 stands for none. */
interface Base {
  id: string | undefined;
  version: number;
}

/** What a session starts from. */
export interface Recipe {
  /** Null for a file that is not saved. */
  id: string | null;
  version: number | null;
  config: EnvironmentConfig;
}

/** The current version of each environment. A session keeps its own copy of the version that it began with. */
export class Environments {
  readonly #parts: Parts<'db' | 'clock'>;

  constructor(parts: Parts<'db' | 'clock'>) {
    this.#parts = parts;
  }

  /**
   * A known name keeps its id and gets the next version, unless it says the same already.
   * With a `base`, any other version than that one is a conflict.
   */
  save(workspaceId: string, config: EnvironmentConfig, base?: Base): Promise<EnvironmentRow> {
    const { db, clock } = this.#parts;
    const changed = { config: JSON.stringify(config), updated_at: clock.now() };
    return db.transaction().execute(async (trx) => {
      await lock(trx, `environments/${workspaceId}`);
      const saved = await named(trx, workspaceId, config.name);
      if (!saved) {
        const first = { id: newId('env'), workspace_id: workspaceId, name: config.name, version: 1 };
        return trx
          .insertInto('environments')
          .values({ ...first, created_at: changed.updated_at, ...changed })
          .returningAll()
          .executeTakeFirstOrThrow();
      }
      const difference = changesTo(saved, config);
      if (difference.length === 0) return saved;
      if (base && (base.version !== saved.version || (base.id ?? saved.id) !== saved.id)) {
        throw versionConflict(`The environment "${saved.name}"`, saved.version, difference);
      }
      return trx
        .updateTable('environments')
        .set({ ...changed, version: saved.version + 1 })
        .where('id', '=', saved.id)
        .returningAll()
        .executeTakeFirstOrThrow();
    });
  }

  /** A saved environment, for a session. With `seenVersion`, any other version is a conflict. */
  async recipe(workspaceId: string, idOrName: string, seenVersion?: number): Promise<Recipe> {
    const { id, name, version, config } = await this.get(workspaceId, idOrName);
    if (seenVersion !== undefined && seenVersion !== version) {
      throw new TollgateError(
        'version_conflict',
        `The environment "${name}" is at version ${version}, not ${seenVersion}, so no session was started. Look at what it grants now, and start again.`,
        { param: 'environment_version', currentVersion: version },
      );
    }
    return { id, version, config: readJson(config) };
  }

  /** A file, for one session. It counts as the saved environment of its name only if that says the same. */
  async recipeOfFile(workspaceId: string, config: EnvironmentConfig): Promise<Recipe> {
    const saved = await named(this.#parts.db, workspaceId, config.name);
    const isSaved = saved && changesTo(saved, config).length === 0;
    return { id: isSaved ? saved.id : null, version: isSaved ? saved.version : null, config };
  }

  async get(workspaceId: string, idOrName: string): Promise<EnvironmentRow> {
    const row = await this.#parts.db
      .selectFrom('environments')
      .selectAll()
      .where('workspace_id', '=', workspaceId)
      .where((environment) => environment.or({ id: idOrName, name: idOrName }))
      .orderBy('id')
      .executeTakeFirst();
    if (row) return row;
    const { message } = notFound('environment', idOrName);
    throw new TollgateError(
      'not_found',
      `${message} Running a file does not save it. An admin saves one with: tollgate env save`,
    );
  }

  list(workspaceId: string, page: PageQuery): Promise<List<EnvironmentRow>> {
    return newestFirst(
      this.#parts.db.selectFrom('environments').selectAll().where('workspace_id', '=', workspaceId),
      page,
    );
  }

  async delete(id: string): Promise<void> {
    await this.#parts.db.deleteFrom('environments').where('id', '=', id).execute();
  }
}

function named(db: Database, workspace_id: string, name: string): Promise<EnvironmentRow | undefined> {
  return db
    .selectFrom('environments')
    .selectAll()
    .where((row) => row.and({ workspace_id, name }))
    .executeTakeFirst();
}

/** `config` goes through JSON as the saved one did, since the TOML parser's tables have no prototype. */
function changesTo(saved: EnvironmentRow, config: EnvironmentConfig): string[] {
  return differenceOf(readJson(saved.config), copyJson(config));
}
