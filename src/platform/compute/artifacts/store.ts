import { type Database, durably } from '../../../base/database/database.ts';
import { notFound, TollgateError } from '../../../base/errors.ts';
import type { ArtifactRow, WorkloadStatus } from '../rows.ts';
import { discardVolume, keepVolume, type VolumeParts } from '../volumes.ts';

const UNFINISHED: WorkloadStatus[] = ['queued', 'provisioning', 'running'];

/** The artifact's files must already be in the loose volume of the same id. */
export async function addArtifact(trx: Database, artifact: ArtifactRow): Promise<void> {
  await keepVolume(trx, artifact.id);
  await trx.insertInto('artifacts').values(artifact).execute();
}

/** A name stands for the newest artifact that has it. */
export async function getArtifact(
  db: Database,
  workspace_id: string,
  kind: ArtifactRow['kind'],
  idOrName: string,
): Promise<ArtifactRow> {
  for (const column of ['id', 'name'] as const) {
    const artifact = await db
      .selectFrom('artifacts')
      .selectAll()
      .where((row) => row.and({ workspace_id, kind, [column]: idOrName }))
      .orderBy('id', 'desc')
      .limit(1)
      .executeTakeFirst();
    if (artifact) return artifact;
  }
  throw notFound(kind, idOrName);
}

/** Keeps the artifact from being deleted until the transaction ends. */
export async function lockArtifact(trx: Database, { id, kind }: ArtifactRow): Promise<void> {
  const locked = await trx.updateTable('artifacts').set({ kind }).where('id', '=', id).executeTakeFirst();
  if (locked.numUpdatedRows === 0n) throw notFound(kind, id);
}

export async function deleteArtifact(parts: VolumeParts, artifact: ArtifactRow): Promise<void> {
  const { id, kind, workspace_id } = artifact;
  await durably(parts.db, async (trx) => {
    await lockArtifact(trx, artifact);
    const user = await trx
      .selectFrom('workloads')
      .select('id')
      .where((row) => row.and({ workspace_id, input_id: id }))
      .where((row) => row.or([row('kind', '=', 'deployment'), row('status', 'in', UNFINISHED)]))
      .limit(1)
      .executeTakeFirst();
    if (user) {
      const fix = kind === 'model' ? 'Delete that deployment first.' : 'Wait for that job, or cancel it.';
      throw new TollgateError('in_use', `The ${kind} is used by ${user.id}. ${fix}`);
    }
    await trx.deleteFrom('artifacts').where('id', '=', id).execute();
    await trx.insertInto('loose_volumes').values({ id, instance_id: parts.instance.id }).execute();
  });
  await discardVolume(parts, id);
}
