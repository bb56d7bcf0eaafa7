import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { chmod, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { foldersAbove } from '../../base/paths.ts';
import { modeOfEtcFile } from '../driver.ts';
import type { Mount } from './mounts.ts';

/** bubblewrap mounts these itself. */
const SYSTEM_FOLDERS = ['/proc', '/dev', '/tmp'];
const ACCOUNT_FILES = ['/etc/passwd', '/etc/group'];
const ACCOUNT_FILE_BYTES = 2 ** 20;
const ROOT_ACCOUNT: Record<string, string> = {
  '/etc/passwd': 'root:x:0:0:root:/root:/bin/sh\n',
  '/etc/group': 'root:x:0:\n',
};

/** The folders of a volume of changes: the changes themselves, and the one that the kernel works in. */
const UPPER = 'upper';
const WORK = 'work';

interface ImageRoot {
  /** The unpacked image. */
  image: string;
  changes: { folder: string; areWritable: boolean } | undefined;
  /** From an absolute path to the content of a file that lies over the image's. */
  files: Record<string, string | Buffer>;
  /** What will be mounted on the root. */
  mounts: Mount[];
  /** A new folder for the sandbox's own layer. */
  own: string;
  /** The sandbox's user on the host, if that is not the server's. */
  owner: number | undefined;
}

/**
 * Gives the layers of a sandbox's root, lowest first. Over the image lies one of the sandbox's own, with its files and
 * with a real folder or file at every mount point. That hides any link which the image has there, and which
 * bubblewrap would follow out of the root.
 */
export function layersOf({ image, changes, files, mounts, own, owner }: ImageRoot): Mount[] {
  const upper = changes ? [join(changes.folder, UPPER)] : [];
  const folders = [...SYSTEM_FOLDERS];
  const contents = { ...files };
  for (const { source, target } of mounts) {
    if (statSync(source).isDirectory()) folders.push(target);
    else contents[target] = '';
  }
  for (const path of ACCOUNT_FILES) {
    const theirs = [...upper, image]
      .map((layer) => smallFileIn(layer, path))
      .find((text) => text !== undefined);
    // Packages add their users to the image's own list. The agent comes first, and so has the id that it shares.
    contents[path] = changes?.areWritable
      ? (theirs ?? ROOT_ACCOUNT[path] ?? '')
      : `${files[path]}${theirs ?? ''}`;
  }
  const paths = [...folders, ...Object.keys(contents)];
  const allFolders = [...new Set([...paths.flatMap(foldersAbove), ...folders])].sort();

  function handOver(path: string, mode: number): void {
    chmodSync(path, mode);
    if (owner !== undefined) chownSync(path, owner, owner);
  }
  function makeFolder(path: string): void {
    if (entryAt(path)) return;
    mkdirSync(path);
    handOver(path, 0o755);
  }
  for (const folder of allFolders) makeFolder(join(own, folder));
  for (const [path, content] of Object.entries(contents)) {
    writeFileSync(join(own, path), content);
    // A setup may write to it, as ca-certificates does to the bundle.
    handOver(join(own, path), modeOfEtcFile(content) | 0o200);
  }

  const lower = (source: string): Mount => ({ source, target: '/', access: 'read' });
  for (const folder of upper) makeFolder(folder);
  if (!changes?.areWritable) return [image, ...upper, own].map(lower);
  makeFolder(join(changes.folder, WORK));
  const ownFiles = Object.keys(contents).filter((path) => !ACCOUNT_FILES.includes(path));
  uncover(join(changes.folder, UPPER), allFolders, ownFiles);
  return [lower(image), lower(own), { source: changes.folder, target: '/', access: 'write' }];
}

/** bubblewrap's options for the root that `layersOf` gave. */
export function overlayOptions(layers: Mount[]): string[] {
  const lower = layers.flatMap(({ source, access }) => (access === 'read' ? ['--overlay-src', source] : []));
  const changes = layers.find(({ access }) => access === 'write')?.source;
  return [
    ...lower,
    ...(changes ? ['--overlay', join(changes, UPPER), join(changes, WORK)] : ['--ro-overlay']),
    '/',
  ];
}

/** The kernel leaves a folder that nobody may read, which would keep the volume from being copied. */
export async function removeWorkFolder(changes: string): Promise<void> {
  await chmod(join(changes, WORK, 'work'), 0o700).catch(() => {});
  await rm(join(changes, WORK), { recursive: true, force: true });
}

/**
 * Writable changes lie over the sandbox's own layer, so whatever an earlier command left at its paths must go. No
 * sandbox has them meanwhile, and outer folders come first, so no link is followed.
 */
function uncover(upper: string, folders: string[], files: string[]): void {
  for (const folder of folders) {
    if (entryAt(join(upper, folder))?.isDirectory() === false) rmSync(join(upper, folder));
  }
  for (const file of files) rmSync(join(upper, file), { recursive: true, force: true });
}

/** Follows no link, since a layer's links are not to be read as the host's. */
function smallFileIn(layer: string, path: string): string | undefined {
  if (!foldersAbove(path).every((folder) => entryAt(join(layer, folder))?.isDirectory())) return undefined;
  const entry = entryAt(join(layer, path));
  return entry?.isFile() && entry.size <= ACCOUNT_FILE_BYTES
    ? readFileSync(join(layer, path), 'utf8')
    : undefined;
}

function entryAt(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}
