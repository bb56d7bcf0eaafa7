import type { EnvironmentRow } from '../../base/database/tables.ts';
import { notFound } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { type List, newestFirst, type PageQuery } from '../../base/paging.ts';
import type { Services } from '../../base/services.ts';
import type { EnvironmentConfig } from './config.ts';

/** The current version of each environment. A session keeps its own copy of the version that it began with. */
export class Environments {
  readonly #services: Services;

  constructor(services: Services) {
    this.#services = services;
  }

  /** A known name keeps its id and gets the next version. */
  save(workspaceId: string, config: EnvironmentConfig): Promise<EnvironmentRow> {
    const { db, clock } = this.#services;
    const changed = { config: JSON.stringify(config), updated_at: clock.now() };
    return db
      .insertInto('environments')
      .values({
        id: newId('env'),
        workspace_id: workspaceId,
        name: config.name,
        version: 1,
        created_at: changed.updated_at,
        ...changed,
      })
      .onConflict((conflict) =>
        conflict
          .columns(['workspace_id', 'name'])
          .doUpdateSet((row) => ({ ...changed, version: row('environments.version', '+', 1) })),
      )
      .returningAll()
      .executeTakeFirstOrThrow();
  }

  async get(workspaceId: string, idOrName: string): Promise<EnvironmentRow> {
    const row = await this.#services.db
      .selectFrom('environments')
      .selectAll()
      .where('workspace_id', '=', workspaceId)
      .where((environment) => environment.or({ id: idOrName, name: idOrName }))
      .orderBy('id')
      .executeTakeFirst();
    if (!row) throw notFound('environment', idOrName);
    return row;
  }

  list(workspaceId: string, page: PageQuery): Promise<List<EnvironmentRow>> {
    return newestFirst(
      this.#services.db.selectFrom('environments').selectAll().where('workspace_id', '=', workspaceId),
      page,
    );
  }

  async delete(id: string): Promise<void> {
    await this.#services.db.deleteFrom('environments').where('id', '=', id).execute();
  }
}
