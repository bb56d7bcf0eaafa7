import { existsSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { extract, type ReadEntry } from 'tar';

const IN_GIT = /(^|\/)\.git(\/|$)/i;
/** The parts of .git that are only data. git would run the hooks and obey the config that an agent wrote. */
const GIT_HISTORY =
  /^\.git(\/(HEAD|index|packed-refs|shallow|refs(\/.*)?|objects(\/(?!info)[^/]+(\/.*)?)?))?$/;
/** These decide what the next agent gets, so an agent does not get to replace them. */
const SETTINGS = /(^|\/)(environment|tollgate)\.toml$/i;
const NAMED_FAILURES = 5;

export interface Unpacked {
  fileCount: number;
  /** What was not written, each with the reason. */
  skipped: string[];
}

/** Writes a session's files into `folder`. The agent made them, so nothing in them is trusted. */
export async function unpackFolder(archive: Readable, folder: string): Promise<Unpacked> {
  const hasOwnRepository = existsSync(join(folder, '.git'));
  const unpacked: Unpacked = { fileCount: 0, skipped: [] };
  const failures: string[] = [];

  function accept(name: string, { type, linkpath = '' }: ReadEntry): boolean {
    const path = posix.normalize(name).replace(/\/$/, '');
    if (IN_GIT.test(path)) {
      return !hasOwnRepository && GIT_HISTORY.test(path) && (type === 'File' || type === 'Directory');
    }
    if (type === 'Directory') return true;
    if (
      type === 'SymbolicLink' &&
      (isAbsolute(linkpath) || posix.join(path, '..', linkpath).split('/')[0] === '..')
    ) {
      unpacked.skipped.push(`${path} is a link out of the folder, to ${linkpath}`);
    } else if (!['File', 'Link', 'SymbolicLink'].includes(type)) {
      unpacked.skipped.push(`${path} is not an ordinary file`);
    } else if (SETTINGS.test(path) && existsSync(join(folder, path))) {
      unpacked.skipped.push(`${path} is never written over`);
    } else {
      unpacked.fileCount++;
      return true;
    }
    return false;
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
