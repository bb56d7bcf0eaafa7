import { isUtf8 } from 'node:buffer';
import { lstat, readFile, realpath, stat } from 'node:fs/promises';
import { basename, posix, resolve } from 'node:path';
import { formatBytes } from '../../base/limits.ts';
import { CliError, unreadable } from '../exit.ts';
import { isLoginFile } from '../saved-login.ts';
import { withoutCredentials } from './credential-files.ts';
import { gitPath, leadsOutside } from './git-paths.ts';
import { type ListedFile, listFiles } from './listing.ts';

/** `path` is relative to the current folder. */
interface JobFile extends ListedFile {
  pathInJob: string;
}

/** The text of each file that `--file` names, or that is in a folder that it names, by its path in the job. */
export async function readJobFiles(paths: string[], maxBytes: number): Promise<Record<string, string>> {
  const named: JobFile[] = [];
  const listed: JobFile[] = [];
  for (const given of paths) {
    const here = gitPath('.', given);
    // A path inside this folder stays as it is in the job. Any other goes to the top of the job's folder.
    const top = leadsOutside(here) ? basename(resolve(given)) : here;
    if ((await stat(given).catch(unreadable(given))).isDirectory()) {
      for (const { path, isTracked } of await listFiles(resolve(given)))
        listed.push(await jobFile(posix.join(here, path), posix.join(top, path), isTracked));
    } else named.push(await jobFile(here, top, false));
  }

  const allowed = new Set(withoutCredentials('.', listed, named, '--file').map(({ path }) => path));
  const texts = new Map<string, string>();
  let bytes = 0;
  for (const { path, pathInJob, size } of [...listed, ...named].filter(({ path }) => allowed.has(path))) {
    bytes += size;
    if (bytes > maxBytes) {
      throw new CliError(
        `With ${path}, the script is over ${formatBytes(maxBytes)}. Upload data as a dataset.`,
      );
    }
    const content = await readFile(path).catch(unreadable(path));
    if (!isUtf8(content))
      throw new CliError(`${path} is not UTF-8 text, as a job's files must be. Leave it out.`);
    texts.set(pathInJob, new TextDecoder().decode(content));
  }
  return Object.fromEntries(texts);
}

/** A job gets a link's target in place of the link. The target counts as untracked, even if git tracks the link. */
async function jobFile(path: string, pathInJob: string, isTracked: boolean): Promise<JobFile> {
  const entry = await stat(path).catch(unreadable(path));
  if (isLoginFile(await realpath(path)))
    throw new CliError(`${path} holds the key of a login. Leave it out.`);
  const file = { path, pathInJob, size: entry.size, isTracked };
  if (!entry.isFile() || !(await lstat(path)).isSymbolicLink()) return file;
  return { ...file, isTracked: false, linkedFile: gitPath('.', await realpath(path)) };
}
