// A large description takes seconds and hundreds of megabytes to compile, so this file also runs as a thread.
import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { MINUTE } from '../../base/clock.ts';
import { codeOf, type ErrorCode, TollgateError } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import type { CompileOptions } from '../openapi/compile.ts';
import { asObject, asText } from '../openapi/json.ts';
import { invalidDescription, readDescription } from '../openapi/read.ts';
import type { Draft } from './imports.ts';
import { slugFrom } from './slugs.ts';

const TIMEOUT_MS = 2 * MINUTE;
const BASE_HEAP_MB = 256;
/** For each byte that a description may have. */
const HEAP_PER_BYTE = 12;

interface Job {
  bytes: Uint8Array;
  limits: Limits;
  options: Partial<Omit<CompileOptions, 'override'>>;
}

type Outcome = { draft: Draft } | { code: ErrorCode; message: string; param: string | null };

let queue: Promise<unknown> = Promise.resolve();

/** One at a time, so that the bound on memory holds for the whole server. */
export function compileInThread(job: Job): Promise<Draft> {
  const turn = queue.then(() => runThread(job));
  queue = Promise.allSettled([turn]).then(() => {});
  return turn;
}

async function runThread(job: Job): Promise<Draft> {
  const heapMb = BASE_HEAP_MB + Math.ceil((HEAP_PER_BYTE * job.limits.description_bytes) / 2 ** 20);
  const worker = new Worker(import.meta.filename, {
    workerData: { compileJob: job },
    resourceLimits: { maxOldGenerationSizeMb: heapMb },
    execArgv: [],
  });
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const [outcome] = (await once(worker, 'message', { signal })) as [Outcome];
    if ('draft' in outcome) return outcome.draft;
    throw new TollgateError(outcome.code, outcome.message, { param: outcome.param ?? undefined });
  } catch (error) {
    const needs = {
      ERR_WORKER_OUT_OF_MEMORY: `${heapMb} MB of memory`,
      ABORT_ERR: `${TIMEOUT_MS / MINUTE} minutes`,
    }[codeOf(error) ?? ''];
    if (!needs) throw error;
    throw invalidDescription(
      `The description takes more than ${needs} to compile. Keep only the paths that you need.`,
    );
  } finally {
    await worker.terminate();
  }
}

async function work({ bytes, limits, options }: Job): Promise<Outcome> {
  try {
    const { compile } = await import('../openapi/compile.ts');
    const document = await readDescription(bytes, limits);
    const slug = options.slug ?? slugFrom(options.name ?? asText(asObject(document.info).title));
    const { toolkit, report } = compile(document, { ...options, slug });
    return { draft: { ...toolkit, details: JSON.stringify(toolkit.details), report } };
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    return { code: error.code, message: error.message, param: error.param };
  }
}

if (workerData?.compileJob) parentPort?.postMessage(await work(workerData.compileJob));
