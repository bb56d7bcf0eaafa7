import { posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { codeOf, TollgateError } from '../../../base/errors.ts';
import { type Limits, tooLarge } from '../../../base/limits.ts';
import { invalidDescription } from '../read.ts';

/** An archive's files by their paths, which use "/". It is only ever held in memory. */
export type Archive = Map<string, Uint8Array>;

const MAX_ENTRIES = 100_000;
/** What macOS adds to an archive beside each file. */
const RESOURCE_FORK = /(^|\/)(__MACOSX\/|\._)/;

/** The bytes themselves, unless they are gzipped. */
export function decompressed(bytes: Uint8Array, limits: Limits): Uint8Array {
  if (!hasMark(bytes, '\x1f\x8b', 0)) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: limits.description_bytes });
  } catch (error) {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLargeUnpacked(limits) : damaged();
  }
}

export function isArchive(bytes: Uint8Array): boolean {
  return isZip(bytes) || (hasMark(bytes, 'ustar', 257) && bytes.subarray(0, 512).includes(0));
}

function isZip(bytes: Uint8Array): boolean {
  return hasMark(bytes, 'PK\x03\x04', 0) || hasMark(bytes, 'PK\x05\x06', 0);
}

/** Undefined unless the bytes are a zip or a tar file. */
export async function archiveOf(bytes: Uint8Array, limits: Limits): Promise<Archive | undefined> {
  if (!isArchive(bytes)) return undefined;

  let [count, total] = [0, 0];
  function admit(size: number): true {
    total += size;
    if (total > limits.description_bytes) throw tooLargeUnpacked(limits);
    if (++count <= MAX_ENTRIES) return true;
    throw invalidDescription(
      `The archive has more than ${MAX_ENTRIES.toLocaleString('en')} files. Keep only those of the description.`,
    );
  }
  const files = await (isZip(bytes) ? unzip : untar)(bytes, admit).catch((error) => {
    throw error instanceof TollgateError ? error : damaged();
  });
  return new Map(
    files
      .map(([name, content]) => [pathOf(name), content] as const)
      .filter(([path]) => !RESOURCE_FORK.test(path)),
  );
}

type Unpack = (bytes: Uint8Array, admit: (size: number) => true) => Promise<[string, Uint8Array][]>;

const unzip: Unpack = async (bytes, admit) => {
  const { unzipSync } = await import('fflate');
  // fflate never writes more than the size that an entry states.
  return Object.entries(
    unzipSync(bytes, { filter: (file) => admit(Math.max(file.size, file.originalSize)) }),
  );
};

const untar: Unpack = async (bytes, admit) => {
  const { entriesSync } = await import('tar');
  const files = new Map<string, Uint8Array>();
  for (const entry of entriesSync(bytes, { strict: true })) {
    admit(entry.size);
    // A hard link repeats an earlier file. A symbolic link is never followed.
    const content = entry.type === 'Link' ? files.get(entry.linkpath ?? '') : entry.size > 0 && entry.bytes();
    if (content) files.set(entry.path, content);
  }
  return [...files];
};

function pathOf(name: string): string {
  const path = name.replaceAll('\\', '/');
  if (!path.split('/').includes('..')) return posix.join('/', path).slice(1);
  throw invalidDescription(
    `The archive has a file outside itself, ${JSON.stringify(name.slice(0, 200))}. Pack a folder that holds all the files.`,
  );
}

function hasMark(bytes: Uint8Array, mark: string, at: number): boolean {
  return String.fromCharCode(...bytes.subarray(at, at + mark.length)) === mark;
}

function tooLargeUnpacked(limits: Limits): TollgateError {
  return tooLarge('Once unpacked, the description', limits, 'description_bytes');
}

function damaged(): TollgateError {
  return invalidDescription(
    'The archive cannot be unpacked. It may be cut short or have a password. Pack it again as zip or tar.gz.',
  );
}
