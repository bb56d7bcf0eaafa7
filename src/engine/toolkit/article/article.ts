import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { TollgateError } from '../../../base/errors.ts';
import type { Article, WebPage } from './article-worker.ts';

const SCRIPT = new URL(`article-worker${extname(import.meta.filename)}`, import.meta.url);
const MAX_HEAP_MB = 256;
const MAX_THREADS = 4;

const running = new Set<Promise<unknown>>();

/**
 * The main content of a page. A stranger's markup can keep a parser busy for minutes, so it is read in a thread
 * that `signal` stops.
 */
export async function articleOf(page: WebPage, signal: AbortSignal): Promise<Article> {
  while (running.size >= MAX_THREADS) await Promise.race(running);
  signal.throwIfAborted();
  const worker = new Worker(SCRIPT, {
    workerData: page,
    env: {},
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  const exited: Promise<unknown> = new Promise((resolve) =>
    worker.once('exit', () => resolve(running.delete(exited))),
  );
  running.add(exited);
  try {
    const [article] = await once(worker, 'message', { signal });
    return article;
  } catch (cause) {
    throw new TollgateError('app_error', 'The page is too complex to read.', { cause });
  } finally {
    await worker.on('error', () => {}).terminate();
  }
}
