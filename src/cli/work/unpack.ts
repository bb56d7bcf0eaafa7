import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { extract, type ReadEntry } from 'tar';
import { LocalFolder } from './local-folder.ts';
import type { PathNote } from './plan.ts';
import { refusalCheckFor } from './refusals.ts';

const NAMED_FAILURES = 5;

export interface Unpacked {
  fileCount: number;
  skipped: PathNote[];
}

/** Writes the wanted files of a session's archive into `folder`. The agent made them, so none is trusted. */
export async function unpackFolder(
  archive: Readable,
  folder: string,
  isWanted: (path: string, entry: ReadEntry) => boolean = () => true,
): Promise<Unpacked> {
  const refusalOf = await refusalCheckFor(new LocalFolder(folder), true);
  const unpacked: Unpacked = { fileCount: 0, skipped: [] };
  const failures: string[] = [];

  function accept(name: string, entry: ReadEntry): boolean {
    const { type, linkpath = '' } = entry;
    const path = posix.normalize(name).replace(/\/$/, '');
    if (path === '.' || !isWanted(path, entry)) return false;
    if (type === 'Directory') return refusalOf(`${path}/-`) === undefined;
    const reason =
      type === 'File' || type === 'SymbolicLink'
        ? refusalOf(path, type === 'File' ? undefined : linkpath)
        : 'it is not an ordinary file';
    if (reason) unpacked.skipped.push({ path, reason });
    else unpacked.fileCount++;
    return reason === undefined;
  }

  await extract({
    input: archive.iterator({ destroyOnReturn: false }),
    cwd: folder,
    preserveOwner: false,
    filter: accept,
    // Carry on, so that one file which cannot be written does not cost the user the rest.
    onwarn: (_code, message, { entry }) => failures.push(`${Object(entry).path ?? 'archive'}: ${message}`),
  });
  // An archive can look whole and still end in an error, which is how the server says that a file is missing.
  await finished(archive.resume());
  if (failures.length > 0) throw new Error(failures.slice(0, NAMED_FAILURES).join('; '));
  return unpacked;
}
