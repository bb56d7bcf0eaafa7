// A large description takes seconds and hundreds of megabytes to compile, so this file also runs as a thread.
import { once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort, Worker, workerData } from 'node:worker_threads';
import { MINUTE } from '../../base/clock.ts';
import { codeOf, type ErrorCode, TollgateError } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import type { CompileOptions } from '../openapi/compile.ts';
import { decompressed, isArchive } from '../openapi/files/archive.ts';
import type { FetchFile } from '../openapi/files/file-sets.ts';
import { asObject, asText } from '../openapi/json.ts';
import { invalidDescription } from '../openapi/read.ts';
import { fetchThrough, serveFiles } from './file-port.ts';
import type { Draft } from './imports.ts';
import { slugFrom } from './slugs.ts';

const TIMEOUT_MS = 2 * MINUTE;
const BASE_HEAP_MB = 256;
/** For each byte that a description may have. */
const HEAP_PER_BYTE = 12;

interface Job {
  bytes: Uint8Array;
  /** The root file, if the bytes are an archive. */
  entry?: string | undefined;
  limits: Limits;
  options: Partial<Omit<CompileOptions, 'override'>>;
}

type Outcome = { draft: Draft } | { code: ErrorCode; message: string; param: string | null };

let queue: Promise<unknown> = Promise.resolve();

/** One at a time, so that the bound on memory holds for the whole server. `fetchFile` goes with `options.documentUrl`. */
export function compileInThread(job: Job, fetchFile?: FetchFile): Promise<Draft> {
  const turn = queue.then(() => runThread(job, fetchFile));
  queue = Promise.allSettled([turn]).then(() => {});
  return turn;
}

async function runThread(job: Job, fetchFile: FetchFile | undefined): Promise<Draft> {
  const heapMb = BASE_HEAP_MB + Math.ceil((HEAP_PER_BYTE * job.limits.description_bytes) / 2 ** 20);
  const { port1: ourPort, port2: filesPort } = new MessageChannel();
  const worker = new Worker(import.meta.filename, {
    workerData: { compileJob: job, filesPort },
    transferList: [filesPort],
    resourceLimits: { maxOldGenerationSizeMb: heapMb },
    execArgv: [],
  });
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const done = once(worker, 'message', { signal });
    const served = fetchFile ? serveFiles(ourPort, fetchFile).then(() => done) : done;
    const [outcome] = (await Promise.race([done, served])) as [Outcome];
    if ('draft' in outcome) return outcome.draft;
    throw new TollgateError(outcome.code, outcome.message, { param: outcome.param ?? undefined });
  } catch (error) {
    const needs = {
      ERR_WORKER_OUT_OF_MEMORY: `${heapMb} MB of memory`,
      ABORT_ERR: `${TIMEOUT_MS / MINUTE} minutes`,
    }[codeOf(error) ?? ''];
    if (!needs) throw error;
    throw invalidDescription(
      `The description takes more than ${needs} to compile. Keep only the paths that you need. If it is many files at a slow address, download them and import their folder.`,
    );
  } finally {
    ourPort.close();
    await worker.terminate();
  }
}

async function draftOf({ bytes, entry, limits, options }: Job, filesPort: MessagePort): Promise<Draft> {
  const { schemaIn } = await import('../graphql/files.ts');
  const schema = await schemaIn(bytes, limits, entry);
  if (schema.length > 0) return (await import('./graphql-draft.ts')).graphqlDraftOf(schema, options);
  const { compile } = await import('../openapi/compile.ts');
  const { readDescription } = await import('../openapi/description.ts');
  const url = options.documentUrl;
  const published = url ? { url, fetchFile: fetchThrough(filesPort) } : undefined;
  const document = await readDescription(bytes, limits, { entry, published });
  const slug = options.slug ?? slugFrom(options.name ?? asText(asObject(document.info).title));
  const { toolkit, report } = compile(document, { ...options, slug });
  return { ...toolkit, details: JSON.stringify(toolkit.details), report };
}

async function work(job: Job, filesPort: MessagePort): Promise<Outcome> {
  try {
    const bytes = decompressed(job.bytes, job.limits);
    const draft = await draftOf({ ...job, bytes }, filesPort);
    // It is no error, since it may be remembered from an archive that was imported before.
    if (job.entry && !isArchive(bytes))
      draft.report.notes.push('The option entry has no effect, since this is not a folder or an archive.');
    return { draft };
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    return { code: error.code, message: error.message, param: error.param };
  }
}

if (workerData?.compileJob) parentPort?.postMessage(await work(workerData.compileJob, workerData.filesPort));
