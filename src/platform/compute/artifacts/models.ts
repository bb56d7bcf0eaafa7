import { z } from 'zod';
import { isoTime } from '../../../base/clock.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import { timestamp } from '../../../base/wire.ts';
import { readHead } from '../../../sandbox/capture.ts';
import { MAX_PATH_CHARS } from '../paths.ts';
import type { ArtifactRow } from '../rows.ts';
import { inVolume, STDERR_BYTES } from '../volumes.ts';

const LISTED_FILES = 100;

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
export type ModelFile = z.infer<typeof fileSchema>;
type Details = Pick<Model, 'training_job_id' | 'num_files' | 'files'>;

export function presentModel({ id, name, size_bytes, details, created_at }: ArtifactRow): Model {
  const rest: Details = readJson(details);
  return { id, object: 'model', name, size_bytes, ...rest, created_at: isoTime(created_at) };
}

/** The columns that describe a model with these files. */
export function describeModel(
  jobId: string,
  files: ModelFile[],
): Pick<ArtifactRow, 'size_bytes' | 'details'> {
  const depth = ({ path }: ModelFile): number => path.split('/').length;
  // Every list of models repeats these paths, and a job can make them of any length.
  const topFirst = files
    .filter(({ path }) => path.length <= MAX_PATH_CHARS)
    .sort((a, b) => depth(a) - depth(b) || (a.path < b.path ? -1 : 1));
  const details: Details = {
    training_job_id: jobId,
    num_files: files.length,
    files: topFirst.slice(0, LISTED_FILES),
  };
  return {
    size_bytes: files.reduce((sum, file) => sum + file.size_bytes, 0),
    details: JSON.stringify(details),
  };
}

/** The model as a tar archive. If it cannot be read whole, the stream fails rather than ends. */
export async function* packModel(
  { sandboxes }: Parts<'sandboxes'>,
  id: string,
  hungUp: AbortSignal,
): AsyncGenerator<Buffer> {
  const process = await sandboxes.spawn(inVolume(id, 'read', ['tar', '--create', '--hard-dereference', '.']));
  const stderr = readHead(process.stderr, STDERR_BYTES);
  function stop(): void {
    process.stop();
    process.stdout.destroy();
  }
  process.stdin.end();
  hungUp.addEventListener('abort', stop);
  try {
    hungUp.throwIfAborted();
    yield* process.stdout;
    if ((await process.exited) !== 0) throw new Error(`tar could not read a model: ${(await stderr).text}`);
  } finally {
    stop();
  }
}
