import type { Database } from '../../base/database/database.ts';
import { TollgateError } from '../../base/errors.ts';
import type { PersonRow } from '../people/rows.ts';
import type { Identity } from './claims.ts';
import { namesGroups, type SignInSettings } from './settings.ts';

/** What the operator's domains and groups say about someone. They speak for one workspace. */
export type Verdict = { workspaceId: string } & ({ role: PersonRow['role'] } | { refusal: string });

/** Undefined if the settings name no domain and no group. */
export async function verdictOn(
  db: Database,
  settings: SignInSettings,
  { email, groups }: Identity,
): Promise<Verdict | undefined> {
  const { domains, member_groups, admin_groups } = settings;
  if (domains.length === 0 && !namesGroups(settings)) return undefined;
  const workspaceId = await workspaceNamed(db, settings.workspace);
  const isIn = (names: string[]): boolean => names.some((name) => groups.includes(name));
  if (domains.length > 0 && !domains.includes(email.slice(email.lastIndexOf('@') + 1))) {
    return { workspaceId, refusal: `${email} is not at a domain that may sign in here.` };
  }
  if (isIn(admin_groups)) return { workspaceId, role: 'admin' };
  if (member_groups.length > 0 ? isIn(member_groups) : domains.length > 0)
    return { workspaceId, role: 'member' };
  return { workspaceId, refusal: `The provider names no group of ${email} that may sign in here.` };
}

async function workspaceNamed(db: Database, name: string | undefined): Promise<string> {
  const all = db.selectFrom('workspaces').select('id').orderBy('id');
  const named = name ? all.where((row) => row.or({ id: name, name })).limit(2) : all.limit(1);
  const [found, another] = await named.execute();
  if (found && !another) return found.id;
  throw new TollgateError(
    'cannot_start',
    `sign_in.workspace names ${found ? 'several workspaces' : 'no workspace'}. The operator should set it to an id from: tollgate workspaces list`,
  );
}
