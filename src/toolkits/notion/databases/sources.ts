// A database holds one or more data sources, and the columns and rows belong to those. People say "database" for both.
import { didYouMean } from '../../../base/nearest.ts';
import type { App } from '../../../engine/toolkit/app.ts';
import { path } from '../../../engine/toolkit/path.ts';
import { invalidArguments } from '../../builder/fields.ts';
import { type Item, ignoringOtherKind, send } from '../api.ts';

export interface Database extends Item {
  data_sources: { id: string; name: string }[];
}

export type Columns = Record<string, Item>;

/** Undefined if the id is not a database's. */
export function findDatabase(app: App, id: string): Promise<Database | undefined> {
  return send<Database>(app, { method: 'GET', path: path`/v1/databases/${id}` }).catch(ignoringOtherKind);
}

export function getDataSource(app: App, id: string): Promise<Item> {
  return send(app, { method: 'GET', path: path`/v1/data_sources/${id}` });
}

/** The data source that the id of a database or of a data source stands for. */
export async function dataSourceId(app: App, id: string): Promise<string> {
  const database = await findDatabase(app, id);
  if (!database) return id;
  const [only, ...others] = database.data_sources;
  if (!only)
    throw invalidArguments(
      'That database shows no data source. If it is a linked view, use the original database.',
    );
  if (others.length === 0) return only.id;
  const choices = database.data_sources.map((source) => `${source.name} (${source.id})`).join(', ');
  throw invalidArguments(
    `That database has several data sources: ${choices}. Give the id of one in place of the database's.`,
  );
}

export async function dataSourceOf(app: App, id: string): Promise<Item> {
  return getDataSource(app, await dataSourceId(app, id));
}

/** The column with this name or id. Letter case counts only where two names differ in nothing else. */
export function columnIn(columns: Columns, written: string): [name: string, column: Item] {
  const all = Object.entries(columns);
  const similar = all.filter(([name]) => name.trim().toLowerCase() === written.trim().toLowerCase());
  const found =
    all.find(([name]) => name === written) ??
    (similar.length === 1 ? similar[0] : all.find(([, { id }]) => id === written));
  if (found) return found;
  const known = all.map(([name, { type }]) => `${name} (${type})`).join(', ');
  throw invalidArguments(
    `There is no property "${written}".${didYouMean(written, Object.keys(columns))} The properties are: ${known}.`,
  );
}
