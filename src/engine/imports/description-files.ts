// The compile thread has no network. It asks for each further file of a description over a port, and the server fetches it.
import { on } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import pMap from 'p-map';
import { TollgateError } from '../../base/errors.ts';
import {
  type Fetched,
  type FetchParts,
  fetchBounded,
  withoutQuery,
} from '../../base/outbound/fetch-bounded.ts';
import type { FetchFile, FoundFile } from '../openapi/files/file-sets.ts';

const FETCHES_AT_ONCE = 12;
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const HEADERS = { accept: 'application/json, application/yaml, */*;q=0.5' };

/** A description's root file, and the way to fetch others from its origin. All of them together have one size limit. */
export async function fetchDescription(
  parts: FetchParts,
  url: URL,
): Promise<{ root: Fetched; fetchFile: FetchFile }> {
  const bound = { what: 'The description', limit: 'description_bytes', shared: { total: 0 } } as const;
  const root = await fetchBounded(parts, url, bound, { headers: HEADERS });
  const { origin } = new URL(root.url);

  async function fetchFile(address: string, redirects = 0): Promise<FoundFile> {
    const at = URL.parse(address);
    if (at?.origin !== origin || at.username || at.password)
      return { problem: 'leads to another origin, and is never fetched. Copy it into the description.' };
    const { status, headers, bytes } = await fetchBounded(parts, at, bound, {
      headers: HEADERS,
      redirect: 'manual',
    });
    if (status === 200) return { url: address, bytes };
    const location = new Map(headers).get('location');
    if (location && REDIRECTS.includes(status) && redirects < MAX_REDIRECTS)
      return fetchFile(URL.parse(location, address)?.href ?? '', redirects + 1);
    // A passing fault must not take tools away from a toolkit that has them.
    if (status === 408 || status === 429 || status >= 500) {
      throw new TollgateError(
        'upstream_unreachable',
        `${withoutQuery(address)}, a file of the description, answered ${status}. Try again later, or download the files and import their folder.`,
      );
    }
    return {
      problem: `answered ${status}. Correct the $ref, or download the files and import their folder.`,
    };
  }
  return { root, fetchFile };
}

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
