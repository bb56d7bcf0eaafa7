import { sql } from 'kysely';
import { type Database, isPostgres } from '../database.ts';

/**
 * Runs statements in the SQL that both databases share. A column that is declared on a line of its own gets SQLite's
 * meaning on PostgreSQL too: `text` sorts by bytes, and `integer` has 64 bits.
 */
export async function runScript(db: Database, script: string): Promise<void> {
  const statements = isPostgres(db)
    ? [script.replace(/^( +\w+ text)\b/gm, '$1 collate "C"').replace(/^( +\w+) integer\b/gm, '$1 bigint')]
    : script.split(';').filter((text) => text.trim());
  for (const statement of statements) await sql.raw(statement).execute(db);
}
