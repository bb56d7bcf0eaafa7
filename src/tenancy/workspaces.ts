import type { Database } from '../base/database/database.ts';
import type { WorkspaceRow } from '../base/database/tables.ts';
import { newId } from '../base/ids.ts';
import type { Secret } from '../base/secret.ts';
import { createKey, type NewKey } from './keys.ts';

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
