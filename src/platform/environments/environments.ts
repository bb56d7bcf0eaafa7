import { differenceOf, versionConflict } from '../../base/conflicts.ts';
import { type Database, lock } from '../../base/database/database.ts';
import { findRow } from '../../base/database/queries.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { copyJson, readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { addToHistory } from '../../tenancy/history/history.ts';
import { revokeKeysOf } from '../../tenancy/keys.ts';
import type { EnvironmentConfig } from './config.ts';
import type { EnvironmentRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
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

// Only an environment's current version is stored. A session keeps its own copy of the version that it began with.

/**
 * A known name keeps its id and gets the next version, unless it says the same already.
 * With a `base`, any other version than that one is a conflict.
 */
export function saveEnvironment(
  { db, clock }: Parts<'db' | 'clock'>,
  workspaceId: string,
  config: EnvironmentConfig,
  base?: Base,
): Promise<EnvironmentRow> {
  return db.transaction().execute(async (trx) => {
    await lock(trx, `environments/${workspaceId}`);
    const saved = await findByName(trx, workspaceId, config.name);
    const difference = changesTo(saved, config);
    if (saved) {
      if (difference.length === 0) return saved;
      if (base && (base.version !== saved.version || (base.id ?? saved.id) !== saved.id)) {
        throw versionConflict(`The environment "${saved.name}"`, saved.version, difference);
      }
    }
    const now = clock.now();
    const changed = { config: JSON.stringify(config), version: (saved?.version ?? 0) + 1, updated_at: now };
    const subject = await trx
      .insertInto('environments')
      .values({ id: newId('env'), workspace_id: workspaceId, name: config.name, created_at: now, ...changed })
      .onConflict((conflict) => conflict.columns(['workspace_id', 'name']).doUpdateSet(changed))
      .returningAll()
      .executeTakeFirstOrThrow();
    const action = saved ? 'changed' : 'created';
    await addToHistory(trx, { type: 'environment', action, subject, details: difference }, now);
    return subject;
  });
}

/** Returns its id. */
export function deleteEnvironment(
  { db, clock }: Parts<'db' | 'clock'>,
  workspaceId: string,
  idOrName: string,
): Promise<string> {
  return db.transaction().execute(async (trx) => {
    await lock(trx, `environments/${workspaceId}`);
    const subject = await getEnvironment(trx, workspaceId, idOrName);
    await trx.deleteFrom('environments').where('id', '=', subject.id).execute();
    // Its connected MCP clients.
    await revokeKeysOf(trx, subject.id, clock.now());
    await addToHistory(trx, { type: 'environment', action: 'deleted', subject }, clock.now());
    return subject.id;
  });
}

/** A saved environment, for a session. With `seenVersion`, any other version is a conflict. */
export async function savedRecipe(
  db: Database,
  workspaceId: string,
  idOrName: string,
  seenVersion?: number,
): Promise<Recipe> {
  const { id, name, version, config } = await getEnvironment(db, workspaceId, idOrName);
  if (seenVersion !== undefined && seenVersion !== version) {
    throw new TollgateError(
      'version_conflict',
      `The environment "${name}" is at version ${version}, not ${seenVersion}, so no session was started. Look at what it grants now, and start again.`,
      { param: 'environment_version', currentVersion: version },
    );
  }
  return { id, version, config: readJson(config) };
}

/** An unsaved file, for one session. It counts as the saved environment of its name only if the two are the same. */
export async function recipeOfFile(
  db: Database,
  workspaceId: string,
  config: EnvironmentConfig,
): Promise<Recipe> {
  const saved = await findByName(db, workspaceId, config.name);
  const isSaved = saved && changesTo(saved, config).length === 0;
  return { id: isSaved ? saved.id : null, version: isSaved ? saved.version : null, config };
}

export async function getEnvironment(
  db: Database,
  workspaceId: string,
  idOrName: string,
): Promise<EnvironmentRow> {
  const row = await db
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

/** Where an environment's tools are served to MCP clients. */
export function environmentMcpPath(name: string): string {
  return `/environments/${encodeURIComponent(name)}/mcp`;
}

function findByName(db: Database, workspace_id: string, name: string): Promise<EnvironmentRow | undefined> {
  return findRow(db, 'environments', { workspace_id, name });
}

/** `config` goes through JSON as the saved config did, since the TOML parser's tables have no prototype. */
function changesTo(saved: EnvironmentRow | undefined, config: EnvironmentConfig): string[] {
  return differenceOf(saved && readJson(saved.config), copyJson(config));
}
