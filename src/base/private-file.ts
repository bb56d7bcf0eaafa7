import { type FileHandle, open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { randomHex } from './ids.ts';

type Publish = (from: string, to: string) => Promise<void>;

/** The file appears whole, readable by its owner alone, and is on disk when this returns. */
export async function writePrivately(
  path: string,
  write: (file: FileHandle) => Promise<void>,
  publish: Publish,
): Promise<void> {
  const draft = `${path}.${randomHex(8)}.partial`;
  try {
    await using file = await open(draft, 'wx', 0o600);
    await write(file);
    await file.sync();
    await publish(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  await syncFolderOf(path);
}

export function savePrivately(path: string, line: string, publish: Publish): Promise<void> {
  return writePrivately(path, (file) => file.writeFile(`${line}\n`), publish);
}

/** Puts a file's new name on disk. */
export async function syncFolderOf(path: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  await using folder = await open(dirname(path));
  await folder.sync();
}
