import { z } from 'zod';
import type { Database } from '../base/database/database.ts';
import { TollgateError } from '../base/errors.ts';
import { newId } from '../base/ids.ts';
import type { Secret } from '../credentials/secret.ts';
import { type Caller, createKey, type NewKey } from './keys.ts';
import type { WorkspaceRow } from './rows.ts';

/** Makes a workspace with its first key. Call it inside a transaction. */
export async function createWorkspace(
  trx: Database,
  name: string,
  firstKey: { kind: 'operator' | 'admin'; value?: Secret },
  now: number,
): Promise<{ workspace: WorkspaceRow; key: NewKey }> {
  const workspace: WorkspaceRow = { id: newId('ws'), name, created_at: now };
  await trx.insertInto('workspaces').values(workspace).execute();
  const key = await createKey(trx, { ...firstKey, workspaceId: workspace.id, name: firstKey.kind }, now);
  return { workspace, key };
}

export async function workspaceName(db: Database, id: string): Promise<string> {
  return (await db.selectFrom('workspaces').select('name').where('id', '=', id).executeTakeFirstOrThrow())
    .name;
}

export const workspaceIdField = z
  .string()
  .optional()
  .describe("The key's own if omitted. An operator may name any");

/** The workspace that a request's `workspace_id` names. */
export async function resolveWorkspaceId(
  db: Database,
  caller: Caller,
  id = caller.workspaceId,
): Promise<string> {
  if (id === caller.workspaceId) return id;
  const isKnown =
    caller.kind === 'operator' &&
    (await db.selectFrom('workspaces').select('id').where('id', '=', id).executeTakeFirst());
  if (isKnown) return id;
  throw new TollgateError(
    'not_found',
    `This key knows no workspace ${JSON.stringify(id)}. An operator finds the ids with: tollgate workspaces list`,
    { param: 'workspace_id' },
  );
}
