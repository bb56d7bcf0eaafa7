// The only two places where a `$ref` can find a file. Neither is the server's disk.
import { randomUUID } from 'node:crypto';
import { decodePercents } from '../compile/references.ts';
import type { Archive } from './archive.ts';

/** `url` is where the file was found, after redirects. `problem` goes on from the file's name, and gives the fix. */
export type FoundFile = { url: string; bytes: Uint8Array } | { problem: string };

export type FetchFile = (url: string) => Promise<FoundFile>;

export interface FileSet {
  rootUrl: string;
  /** For messages. */
  nameOf(url: URL): string | undefined;
  read: FetchFile;
}

const ELSEWHERE = 'is on another origin, and is never fetched. Copy it into the description.';

/** The files on the origin of a description's URL. */
export function publishedFiles(rootUrl: string, fetchFile: FetchFile): FileSet {
  const { origin } = new URL(rootUrl);
  return {
    rootUrl,
    nameOf: (url) => (url.origin === origin ? url.origin + url.pathname : undefined),
    read: async (url) => (new URL(url).origin === origin ? fetchFile(url) : { problem: ELSEWHERE }),
  };
}

/** With no archive, the description is one uploaded file. */
export function archivedFiles(archive: Archive | undefined, rootPath: string): FileSet {
  // A URL cannot climb above its origin, so only a folder that nobody can name shows that "../" has left the archive.
  const top = new URL(`https://archive.invalid/${randomUUID()}/`);
  const pathOf = ({ origin, pathname }: URL): string | undefined =>
    origin === top.origin && pathname.startsWith(top.pathname)
      ? decodePercents(pathname.slice(top.pathname.length))
      : undefined;
  // On macOS and Windows a name matches in any case, so authors there never notice a difference.
  const folded = (path: string): string => path.normalize().toLowerCase();
  const byFoldedPath = new Map(Array.from(archive ?? [], ([path, bytes]) => [folded(path), bytes]));
  const missing = archive
    ? 'is not among the files. Add it, and import again.'
    : 'is another file. Import the whole folder, an archive of it, or the URL of the description.';
  return {
    rootUrl: top.href + rootPath.toWellFormed().split('/').map(encodeURIComponent).join('/'),
    nameOf: pathOf,
    async read(address) {
      const url = new URL(address);
      if (url.origin !== top.origin) return { problem: ELSEWHERE };
      const path = pathOf(url);
      const bytes = path === undefined ? undefined : (archive?.get(path) ?? byFoldedPath.get(folded(path)));
      return bytes ? { url: address, bytes } : { problem: missing };
    },
  };
}
