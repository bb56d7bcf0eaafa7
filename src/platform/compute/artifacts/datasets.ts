import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { isoTime } from '../../../base/clock.ts';
import { durably } from '../../../base/database/database.ts';
import { diskFull } from '../../../base/database/failures.ts';
import { TollgateError } from '../../../base/errors.ts';
import { newId } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import { timestamp } from '../../../base/wire.ts';
import { readHead } from '../../../sandbox/capture.ts';
import type { ArtifactRow } from '../rows.ts';
import { createLooseVolume, discardVolume, inVolume, STDERR_BYTES, type VolumeParts } from '../volumes.ts';
import { JsonlReader } from './jsonl.ts';
import { addArtifact } from './store.ts';
import type { Upload } from './upload.ts';

export type DatasetParts = VolumeParts & Parts<'clock' | 'limits'>;

export const DATA_FILE = 'data.jsonl';

const WRITE = ['sh', '-c', `cat >${DATA_FILE} && sync ${DATA_FILE} .`];

export const datasetSchema = z
  .object({
    id: z.string(),
    object: z.literal('dataset'),
    name: z.string(),
    num_rows: z.int(),
    size_bytes: z.int(),
    created_at: timestamp,
  })
  .meta({ id: 'Dataset' });

export type Dataset = z.infer<typeof datasetSchema>;

export function presentDataset({ id, name, details, size_bytes, created_at }: ArtifactRow): Dataset {
  const { num_rows } = readJson(details);
  return { id, object: 'dataset', name, num_rows, size_bytes, created_at: isoTime(created_at) };
}

/** An upload that fails anywhere leaves nothing behind. */
export async function createDataset(
  parts: DatasetParts,
  workspaceId: string,
  upload: Upload,
): Promise<ArtifactRow> {
  const id = newId('ds');
  const reader = new JsonlReader(parts.limits);
  await parts.sandboxes.check();
  try {
    await createLooseVolume(parts, id);
    await write(parts, id, reader.clean(upload.file));
    const dataset: ArtifactRow = {
      id,
      workspace_id: workspaceId,
      kind: 'dataset',
      name: upload.name(),
      size_bytes: reader.bytes,
      details: JSON.stringify({ num_rows: reader.rows }),
      created_at: parts.clock.now(),
    };
    await durably(parts.db, (trx) => addArtifact(trx, dataset));
    return dataset;
  } finally {
    await discardVolume(parts, id);
  }
}

async function write(parts: DatasetParts, volume: string, text: AsyncIterable<string>): Promise<void> {
  const process = await parts.sandboxes.spawn({
    ...inVolume(volume, 'write', WRITE),
    disk: {
      volumes: [volume],
      // The upload's length is limited as it is read, so only a disk that is short of room stops it here.
      limitBytes: 2 * parts.limits.dataset_bytes + 2 ** 20,
      setting: 'limits.dataset_bytes',
      files: 'The dataset',
      remedy: 'Delete a dataset or a model',
      isUpload: true,
    },
  });
  const stderr = readHead(process.stderr, STDERR_BYTES);
  process.stdout.resume();
  const failure = await pipeline(text, process.stdin).catch((error: Error) => {
    process.stop();
    return error;
  });
  const exitCode = await process.exited;
  if (failure instanceof TollgateError) throw failure;
  const outOfDisk = await process.outOfDisk;
  if (outOfDisk) throw outOfDisk;
  if (failure || exitCode !== 0) {
    const { text: cause } = await stderr;
    if (cause.includes('No space left on device')) throw diskFull(failure);
    throw new Error(`A dataset could not be written: ${cause}`, { cause: failure });
  }
}
