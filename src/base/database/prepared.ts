import type { Compilable, CompiledQuery } from 'kysely';
import type { Database } from './database.ts';

/**
 * A query that is built once, for the path of a tool call, where building one costs more than running it.
 * `build` gets stand-ins for its values, and must put them in the query as they are.
 */
export function prepared<Values extends string[], Row>(
  build: (db: Database, ...values: Values) => Compilable<Row>,
): (db: Database, ...values: Values) => Promise<Row[]> {
  const built = new WeakMap<Database, CompiledQuery<Row>>();
  return async (db, ...values) => {
    const standIns = values.map((_value, at) => `\0${at}`);
    const query = built.get(db) ?? build(db, ...(standIns as Values)).compile();
    built.set(db, query);
    const parameters = query.parameters.map((given) => values[standIns.indexOf(given as string)] ?? given);
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}
