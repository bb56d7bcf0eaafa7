// An uploaded description has no URL to fetch again, so the file is kept for an import by its slug alone.

import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { Database } from '../../base/database/database.ts';
import { findRow } from '../../base/database/queries.ts';
import type { Limits } from '../../base/limits.ts';

/** In characters. A row is read and backed up whole. */
const MAX_SIZE = 16_000_000;

interface KeptFileRow {
  /** The import's. */
  id: string;
  workspace_id: string;
  size: number;
  /** Gzipped, in base64. */
  content: string;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    import_files: KeptFileRow;
  }
}

export async function packFile(bytes: Uint8Array): Promise<string> {
  return (await promisify(gzip)(bytes, { level: 1 })).toString('base64');
}

/** Replaces the import's file with `content`, or with none if there is no room for it. */
export async function keepFile(
  trx: Database,
  limits: Limits,
  { id, workspace_id }: Pick<KeptFileRow, 'id' | 'workspace_id'>,
  content: string | undefined,
): Promise<void> {
  await trx.deleteFrom('import_files').where('id', '=', id).execute();
  if (content === undefined || content.length > MAX_SIZE) return;
  const { total } = await trx
    .selectFrom('import_files')
    .select(({ fn }) => fn.sum('size').as('total'))
    .where('workspace_id', '=', workspace_id)
    .executeTakeFirstOrThrow();
  if (Number(total) + content.length > limits.description_bytes) return;
  await trx.insertInto('import_files').values({ id, workspace_id, size: content.length, content }).execute();
}

export async function keptFileOf(db: Database, id: string): Promise<Buffer | undefined> {
  const row = await findRow(db, 'import_files', { id });
  return row && promisify(gunzip)(Buffer.from(row.content, 'base64'));
}
