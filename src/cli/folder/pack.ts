import { accessSync, constants, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { createSync } from 'tar';
import { codeOf } from '../../base/errors.ts';
import { formatBytes } from '../../base/limits.ts';
import { CliError } from '../exit.ts';
import { withoutCredentials } from './credential-files.ts';
import { temporaryFolder } from './git.ts';
import { cannotCopy, type ListedFile, listFiles, listIncluded } from './listing.ts';
import { copyRepository } from './repository.ts';

const CHUNK_BYTES = 2 ** 20;
export const END_OF_ARCHIVE = Buffer.alloc(1024);

export interface PackedFolder extends AsyncDisposable {
  fileCount: number;
  bytes: number;
  tar: Readable;
}

export interface FolderSelection {
  /** False to copy only what `include` names. */
  copy: boolean;
  history: boolean;
  include?: string[] | undefined;
}

/** The folder as a tar stream. Anything that would stop the copy throws here, before a session is created. */
export async function packFolder(
  folder: string,
  maxBytes: number,
  { copy: isWhole, history, include = [] }: FolderSelection,
): Promise<PackedFolder> {
  const isEmpty = namesIn(folder).every((name) => name === '.git');
  const included = listIncluded(folder, include);
  await using cleanUp = new AsyncDisposableStack();
  const copy = cleanUp.use(await temporaryFolder());
  // git copies the history while the files are checked and sent.
  const hasRepository = Promise.resolve(isWhole && copyRepository(folder, copy.path, history));
  const settled = Promise.allSettled([hasRepository]);
  cleanUp.defer(async () => void (await settled));

  const listed = isWhole ? await listFiles(folder) : [];
  if (isWhole && listed.length + included.length === 0 && !isEmpty) {
    throw new CliError(
      `Nothing in ${folder} would be copied: git ignores all of it. Choose another folder with --dir, or pass --no-copy.`,
    );
  }
  const files = withoutCredentials(folder, listed, included, '--include');
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes > maxBytes) throw tooLarge(files, bytes, maxBytes);
  for (const { path } of files) checkReadable(join(folder, path));

  async function* archive(): AsyncGenerator<Uint8Array> {
    // The "./" keeps tar from reading a name that begins with "@" as another archive.
    yield* entriesOf(
      folder,
      files.map(({ path }) => `./${path}`),
    );
    if (await hasRepository) yield* entriesOf(copy.path, ['.git']);
    yield END_OF_ARCHIVE;
  }
  const tar = Readable.from(archive(), { objectMode: false });
  const owned = cleanUp.move();
  return { fileCount: files.length, bytes, tar, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

/** An archive without its end, in large chunks. Reading small files in turn is several times as fast as awaiting each. */
export function* entriesOf(cwd: string, paths: string[]): Generator<Uint8Array> {
  if (paths.length === 0) return;
  let held: Uint8Array[] = [];
  let size = 0;
  for (const chunk of createSync({ portable: true, strict: true, cwd }, paths)) {
    if (size >= CHUNK_BYTES && chunk.length >= END_OF_ARCHIVE.length) {
      yield Buffer.concat(held);
      [held, size] = [[], 0];
    }
    held.push(chunk);
    size += chunk.length;
  }
  yield Buffer.concat(held).subarray(0, -END_OF_ARCHIVE.length);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    throw new CliError(`${folder} is not a folder that can be read (${codeOf(error)}). Check --dir.`);
  }
}

export function checkReadable(path: string): void {
  try {
    accessSync(path, constants.R_OK);
  } catch {
    if (!lstatSync(path).isSymbolicLink()) {
      throw cannotCopy(path, 'it cannot be read. Change its permissions');
    }
  }
}

function tooLarge(files: ListedFile[], bytes: number, maxBytes: number): CliError {
  const largest = files
    .toSorted((a, b) => b.size - a.size)
    .slice(0, 3)
    .map(({ path, size }) => `${path} (${formatBytes(size)})`);
  return new CliError(
    `The folder is ${formatBytes(bytes)}, over the limit of ${formatBytes(maxBytes)}. The largest files are ${largest.join(', ')}. ` +
      'Have git ignore some, or have the operator raise limits.folder_bytes.',
  );
}
