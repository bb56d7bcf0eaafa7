import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { extract, list, type ReadEntry } from 'tar';
import { codeOf, type TollgateError } from '../../../../base/errors.ts';
import { type Limits, tooLarge } from '../../../../base/limits.ts';
import { downloadTarballs, integrityOf } from '../../../../base/npm.ts';
import { LEAST_ENTRY_BYTES } from '../../../../sandbox/volumes.ts';
import type { LockedPackage, PinnedPackage } from '../../../toolkit/mcp-server.ts';
import { cannotFetch, type Staging } from './staging.ts';

const MAX_MANIFEST_BYTES = 2 ** 20;
/** Above what gzip can reach, so that limits.package_bytes alone decides what is too large. */
const READING = { maxDecompressionRatio: 2000, maxReadSize: 2 ** 20 };
/** npm downloads its arguments one after another, so a long list is shared among several. */
const DOWNLOADERS = { most: 4, packagesEach: 20 };

/** What `npm pack` calls the file. */
export function tarballName(name: string, version: string): string {
  return `${name.replace('@', '').replace('/', '-')}-${version}.tgz`;
}

/** The text of its package.json, or none. */
export async function manifestIn(file: string, what: string): Promise<string> {
  let text = '';
  await list({
    ...READING,
    file,
    filter: (path, { size }) => /^[^/]+\/package\.json$/.test(path) && size <= MAX_MANIFEST_BYTES,
    async onEntry(entry) {
      text = await entry.text();
    },
  }).catch((error) => {
    throw unreadable(what, error);
  });
  return text;
}

/** Downloads the tree, checks each hash, and unpacks it into a new folder of the staging. Gives that folder. */
export async function unpackTree(staging: Staging, pinned: PinnedPackage, limits: Limits): Promise<string> {
  const what = `${pinned.name}@${pinned.version}`;
  const fileOf = ({ name, version }: LockedPackage): string =>
    join(staging.folder, tarballName(name, version));
  await download(
    staging,
    pinned.tree.filter((each) => !existsSync(fileOf(each))),
  );

  const root = join(staging.folder, 'tree');
  const folders = new Set<string>();
  let room = limits.package_bytes;
  // Only plain files are taken, so nothing can lead out of the folder. Each folder on the way may be new.
  function isTaken(path: string, { type, size }: ReadEntry): boolean {
    if (type !== 'File' && type !== 'OldFile') return false;
    const folder = path.slice(0, path.lastIndexOf('/'));
    room -=
      Math.max(size, LEAST_ENTRY_BYTES) +
      (folders.has(folder) ? 0 : folder.split('/').length * LEAST_ENTRY_BYTES);
    folders.add(folder);
    return room >= 0 && !staging.signal.aborted;
  }
  for (const locked of pinned.tree) {
    const [file, cwd] = [fileOf(locked), join(root, locked.path)];
    if ((await integrityOf(file, locked.integrity.split('-')[0])) !== locked.integrity)
      throw republished(what, locked);
    await mkdir(cwd, { recursive: true });
    await extract({
      ...READING,
      file,
      cwd,
      filter: isTaken,
      strip: 1,
      strict: true,
      preserveOwner: false,
      noMtime: true,
    }).catch((error) => {
      throw unreadable(`${locked.name}@${locked.version}`, error);
    });
    staging.signal.throwIfAborted();
    if (room < 0) throw tooLarge(what, limits, 'package_bytes');
  }

  await chmod(join(root, programOf(pinned)), 0o755).catch(() => {
    throw cannotFetch(
      what,
      `It lacks its own program, ${pinned.bin.slice(0, 200)}. It may need a build step.`,
    );
  });
  // Whatever the server's umask, the sandbox's user must be able to read it all.
  await promisify(execFile)('chmod', ['-R', 'u=rwX,go=rX,a-st', root]);
  return root;
}

/** From the root of its tree. */
export function programOf({ name, bin }: PinnedPackage): string {
  return `node_modules/${name}/${bin}`;
}

export function republished(what: string, { name, version }: LockedPackage): TollgateError {
  return cannotFetch(
    what,
    `The registry now has other bytes for ${name}@${version} than were pinned. Check the server's npm registry, or import another version.`,
  );
}

async function download({ folder, signal }: Staging, packages: LockedPackage[]): Promise<void> {
  const specs = [...new Set(packages.map(({ name, version }) => `${name}@${version}`))];
  const count = Math.min(DOWNLOADERS.most, Math.ceil(specs.length / DOWNLOADERS.packagesEach));
  const shares = Map.groupBy(specs, (_spec, at) => at % count);
  await Promise.all(Array.from(shares.values(), (share) => downloadTarballs(share, folder, signal)));
}

/** A fault of the machine, such as a full disk, stays what it is. */
function unreadable(what: string, error: unknown): unknown {
  const isMachines = ['ENOSPC', 'EDQUOT', 'EIO', 'EROFS'].includes(codeOf(error) ?? '');
  return isMachines
    ? error
    : cannotFetch(what, 'Its tarball is damaged, or names a file outside its folder.');
}
