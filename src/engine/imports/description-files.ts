import { TollgateError } from '../../base/errors.ts';
import {
  type Fetched,
  type FetchParts,
  fetchBounded,
  withoutQuery,
} from '../../base/outbound/fetch-bounded.ts';
import type { FetchFile, FoundFile } from '../openapi/files/file-sets.ts';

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
