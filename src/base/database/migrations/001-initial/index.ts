import type { Database } from '../../database.ts';
import { runScript } from '../script.ts';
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

/** `rows/` says what the columns mean. */
export function initial(db: Database): Promise<void> {
  const parts = [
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
  ];
  return runScript(db, parts.join(''));
}
