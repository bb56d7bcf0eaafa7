import { z } from 'zod';
import { isoTime } from '../../../base/clock.ts';
import type { ArtifactRow } from '../../../base/database/tables.ts';
import { TollgateError } from '../../../base/errors.ts';
import { timestamp } from '../../../base/wire.ts';
import { capture, readHead } from '../../../sandbox/capture.ts';
import type { Platform } from '../../platform.ts';
import { inVolume } from '../volumes.ts';

const LISTED_FILES = 100;
const LISTING_BYTES = 16 * 2 ** 20;
const COMPLAINT_BYTES = 500;

// It also makes the files readable, and puts them on disk before the job is called complete.
const LIST = ['sh', '-c', "chmod -R u+rX . && find . -type f -printf '%s %P\\0' && sync --file-system ."];

const fileSchema = z.object({ path: z.string(), size_bytes: z.int() });

export const modelSchema = z
  .object({
    id: z.string(),
    object: z.literal('model'),
    name: z.string(),
    training_job_id: z.string(),
    size_bytes: z.int(),
    num_files: z.int(),
    files: z.array(fileSchema).describe(`The ${LISTED_FILES} nearest to the top of its folder`),
    created_at: timestamp,
  })
  .meta({ id: 'Model' });

export type Model = z.infer<typeof modelSchema>;
type ModelFile = z.infer<typeof fileSchema>;
type Details = Pick<Model, 'training_job_id' | 'num_files' | 'files'>;

export function presentModel({ id, name, size_bytes, details, created_at }: ArtifactRow): Model {
  const rest: Details = JSON.parse(details);
  return { id, object: 'model', name, size_bytes, ...rest, created_at: isoTime(created_at) };
}

/** What a job left in its output volume. Undefined if that is nothing. */
export async function surveyOutput(
  { sandboxes }: Platform,
  volume: string,
  jobId: string,
): Promise<Pick<ArtifactRow, 'size_bytes' | 'details'> | undefined> {
  const listing = await capture(await sandboxes.spawn(inVolume(volume, 'write', LIST)), '', LISTING_BYTES);
  if (listing.exitCode !== 0 || listing.truncated) {
    const cause = listing.truncated
      ? 'it has too many files'
      : listing.stderr.slice(0, COMPLAINT_BYTES).trim();
    throw new TollgateError(
      'invalid_archive',
      `The output could not be listed (${cause}). Put only the model's files in VERI_OUTPUT_DIR.`,
    );
  }
  const files = Array.from(
    listing.stdout.matchAll(/(\d+) ([^\0]+)\0/g),
    ([, size, path = '']): ModelFile => ({ path, size_bytes: Number(size) }),
  );
  if (files.length === 0) return undefined;
  const depth = ({ path }: ModelFile): number => path.split('/').length;
  files.sort((a, b) => depth(a) - depth(b) || (a.path < b.path ? -1 : 1));
  const details: Details = {
    training_job_id: jobId,
    num_files: files.length,
    files: files.slice(0, LISTED_FILES),
  };
  return {
    size_bytes: files.reduce((sum, file) => sum + file.size_bytes, 0),
    details: JSON.stringify(details),
  };
}

/** The model as a tar archive. If it cannot be read whole, the stream fails rather than ends. */
export async function* packModel(
  { sandboxes }: Platform,
  id: string,
  left: AbortSignal,
): AsyncGenerator<Buffer> {
  const process = await sandboxes.spawn(inVolume(id, 'read', ['tar', '--create', '.']));
  const complaint = readHead(process.stderr, COMPLAINT_BYTES);
  function stop(): void {
    process.stop();
    process.stdout.destroy();
  }
  process.stdin.end();
  left.addEventListener('abort', stop);
  try {
    left.throwIfAborted();
    yield* process.stdout;
    if ((await process.exited) !== 0)
      throw new Error(`tar could not read a model: ${(await complaint).text}`);
  } finally {
    stop();
  }
}
