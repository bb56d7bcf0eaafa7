// The compile thread has no network. It asks for each further file of a description over a port, and the server fetches it.
import { on } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import pMap from 'p-map';
import type { FetchFile, FoundFile } from '../openapi/files/file-sets.ts';

const FETCHES_AT_ONCE = 12;

/** Answers the thread until the port closes. Rejects at the first fetch that fails. */
export async function serveFiles(port: MessagePort, fetchFile: FetchFile): Promise<void> {
  let isOpen = true;
  port.once('close', () => {
    isOpen = false;
  });
  const answer = async ([url]: string[]): Promise<void> => {
    if (url && isOpen) port.postMessage({ url, found: await fetchFile(url) });
  };
  await pMap(on(port, 'message', { close: ['close'] }), answer, { concurrency: FETCHES_AT_ONCE });
}

/** The thread's end of `serveFiles`. It asks for each URL only once. */
export function fetchThrough(port: MessagePort): FetchFile {
  const waiting = new Map<string, (found: FoundFile) => void>();
  port.on('message', ({ url, found }) => {
    waiting.get(url)?.(found);
    waiting.delete(url);
  });
  return (url) =>
    new Promise((resolve) => {
      waiting.set(url, resolve);
      port.postMessage(url);
    });
}
