import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm, stat, statfs, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { DATA_FILES } from './data-folder.ts';
import { TollgateError } from './errors.ts';

const MB = 2 ** 20;
/** With less room than this, even a sandbox's few files may not fit. */
const FULL_BELOW_BYTES = MB;
/** SQLite's journal can grow to this size before its index, another file, has to grow too. */
const SET_ASIDE_BYTES = 15 * MB;

export interface DiskSpace {
  totalBytes: number;
  freeBytes: number;
  freeInodes: number;
  /** The disk's size divided by its number of inodes. 0 if it makes inodes as they are needed. */
  bytesPerInode: number;
}

/** The space of the disk that holds `path`, or that will hold it once it is made. */
export async function spaceAt(path: string): Promise<DiskSpace> {
  if (!existsSync(path)) return spaceAt(dirname(path));
  const { bsize, blocks, bavail, files, ffree } = await statfs(path);
  // A file system with no fixed size, such as a tmpfs that was given none, reports no blocks.
  const [totalBytes, freeBytes] = blocks > 0 ? [blocks * bsize, bavail * bsize] : [2 ** 50, 2 ** 50];
  return { totalBytes, freeBytes, freeInodes: ffree, bytesPerInode: files > 0 ? totalBytes / files : 0 };
}

/** In bytes. A disk with no inodes left is as full as one with no blocks left. */
export function roomIn({ freeBytes, freeInodes, bytesPerInode }: DiskSpace): number {
  return bytesPerInode > 0 ? Math.min(freeBytes, freeInodes * bytesPerInode) : freeBytes;
}

export async function isDiskFull(dataDir: string): Promise<boolean> {
  return roomIn(await spaceAt(dataDir)) < FULL_BELOW_BYTES;
}

/**
 * Allocates disk blocks in advance: some past the end of SQLite's journal, so that SQLite can commit on a full disk,
 * and some in a file that `useReserve` deletes. Throws if the file system cannot do that.
 */
export async function reserveSpace(dataDir: string): Promise<void> {
  const space = await spaceAt(dataDir);
  const bytes = Math.floor(Math.min(SET_ASIDE_BYTES, space.totalBytes / 16));
  if (roomIn(space) < 4 * bytes) return;
  async function allocate(path: string, ...options: string[]): Promise<void> {
    if ((await stat(path)).blocks * 512 >= bytes) return;
    await promisify(execFile)('/usr/bin/fallocate', [...options, '--length', String(bytes), path]);
  }
  const reserve = join(dataDir, DATA_FILES.reserve);
  if (!existsSync(reserve)) await writeFile(reserve, '', { mode: 0o600 });
  await allocate(reserve, '--posix');
  const journal = join(dataDir, `${DATA_FILES.database}-wal`);
  if (existsSync(journal)) await allocate(journal, '--keep-size');
}

export function noRoomToStart(dataDir: string): TollgateError {
  return new TollgateError(
    'cannot_start',
    `The disk that holds ${dataDir} is full. Free a few megabytes on it, start again, and end the sessions that you no longer need.`,
  );
}

/** On a full disk, makes room for a server to start or for a sandbox to clean up. */
export async function useReserve(dataDir: string): Promise<void> {
  if (await isDiskFull(dataDir)) await rm(join(dataDir, DATA_FILES.reserve), { force: true });
}
