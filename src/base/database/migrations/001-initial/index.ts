import { sql } from 'kysely';
import type { Database } from '../../database.ts';
import { approvals } from './approvals.ts';
import { compute } from './compute.ts';
import { engine } from './engine.ts';
import { imports } from './imports.ts';
import { ledger } from './ledger.ts';
import { platform } from './platform.ts';
import { skills } from './skills.ts';
import { tenancy } from './tenancy.ts';
import { triggers } from './triggers.ts';
import { workbenches } from './workbenches.ts';

/** In the SQL that SQLite and PostgreSQL share. `rows/` says what the columns mean. */
export async function initial(db: Database): Promise<void> {
  const statements = [
    tenancy,
    engine,
    skills,
    imports,
    approvals,
    workbenches,
    platform,
    triggers,
    compute,
    ledger,
  ]
    .join('')
    .split(';');
  for (const statement of statements.filter((text) => text.trim())) await sql.raw(statement).execute(db);
}
