import { z } from 'zod';
import { durably } from '../../base/database/database.ts';
import type { SecretRow } from '../../base/database/tables.ts';
import { notFound } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { tooLarge } from '../../base/limits.ts';
import { type List, newestFirst, type PageQuery } from '../../base/paging.ts';
import type { Secret } from '../../base/secret.ts';
import type { Services } from '../../base/services.ts';
import type { Binding } from '../../egress/bindings.ts';
import { WELL_KNOWN_BINDINGS } from './well-known.ts';

export const variableName = z
  .string()
  .regex(
    /^[A-Za-z_]\w{0,127}$/,
    'must be a variable name: letters, digits and "_", such as ANTHROPIC_API_KEY.',
  );

export interface OpenedSecret {
  name: string;
  value: Secret;
  bindings: Binding[];
}

/** A workspace's secrets, encrypted at rest. Only the proxy opens them. */
export class Secrets {
  readonly #services: Services;
  #revision = 0;

  constructor(services: Services) {
    this.#services = services;
  }

  /** Goes up when this process changes a secret, so that a cache need not wait to expire. */
  get revision(): number {
    return this.#revision;
  }

  /** Setting a name again rotates its value, and keeps its bindings unless others are given. */
  async set(
    workspaceId: string,
    name: string,
    value: Secret,
    bindings: Binding[] | undefined,
  ): Promise<SecretRow> {
    const { db, vault, clock, limits } = this.#services;
    if (value.reveal().length > limits.secret_bytes) throw tooLarge('The secret', limits, 'secret_bytes');
    const changed = {
      sealed_value: vault.seal(value, placeOf(workspaceId, name)),
      updated_at: clock.now(),
      ...(bindings && { bindings: JSON.stringify(bindings) }),
    };
    const row = await durably(db, (trx) =>
      trx
        .insertInto('secrets')
        .values({
          id: newId('sec'),
          workspace_id: workspaceId,
          name,
          bindings: JSON.stringify(WELL_KNOWN_BINDINGS.get(name) ?? []),
          created_at: changed.updated_at,
          ...changed,
        })
        .onConflict((conflict) => conflict.columns(['workspace_id', 'name']).doUpdateSet(changed))
        .returningAll()
        .executeTakeFirstOrThrow(),
    );
    this.#revision++;
    return row;
  }

  list(workspaceId: string, page: PageQuery): Promise<List<SecretRow>> {
    return newestFirst(
      this.#services.db.selectFrom('secrets').selectAll().where('workspace_id', '=', workspaceId),
      page,
    );
  }

  /** Every secret's bindings, by its name. No value is opened. */
  async bindings(workspaceId: string): Promise<Map<string, Binding[]>> {
    const rows = await this.#services.db
      .selectFrom('secrets')
      .select(['name', 'bindings'])
      .where('workspace_id', '=', workspaceId)
      .execute();
    return new Map(rows.map(({ name, bindings }) => [name, JSON.parse(bindings)]));
  }

  async delete(workspaceId: string, idOrName: string): Promise<SecretRow> {
    const row = await durably(this.#services.db, (trx) =>
      trx
        .deleteFrom('secrets')
        .where('workspace_id', '=', workspaceId)
        .where((secret) => secret.or({ id: idOrName, name: idOrName }))
        .returningAll()
        .executeTakeFirst(),
    );
    if (!row) throw notFound('secret', idOrName);
    this.#revision++;
    return row;
  }

  /** Those of `names` that still exist. */
  async open(workspaceId: string, names: string[]): Promise<OpenedSecret[]> {
    if (names.length === 0) return [];
    const { db, vault } = this.#services;
    const rows = await db
      .selectFrom('secrets')
      .selectAll()
      .where('workspace_id', '=', workspaceId)
      .where('name', 'in', names)
      .execute();
    return rows.map(({ name, sealed_value, bindings }) => ({
      name,
      value: vault.open(sealed_value, placeOf(workspaceId, name)),
      bindings: JSON.parse(bindings),
    }));
  }
}

function placeOf(workspaceId: string, name: string): string {
  return `secrets/${workspaceId}/${name}`;
}
