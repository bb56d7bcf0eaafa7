import {
  chmodSync,
  closeSync,
  futimesSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ReadEntry } from 'tar';

/** An entry named so deletes what lower layers have at the rest of its name. */
const WHITEOUT = '.wh.';
/** An entry named so deletes all that lower layers have in its folder. */
const OPAQUE = '.wh..wh..opq';
const BLOCK_BYTES = 4096;
const MOST_LINKS = 40;
/** The server must be able to delete the image, by paths that begin with its data folder. */
const LONGEST_PATH = 2048;

export class TooLarge extends Error {}

/**
 * Applies a layer's entries to a folder, as if that were the root: neither ".." nor a link leads out of it. All files
 * get one owner, and no setuid bit or extended attribute. Devices and pipes are left out.
 */
export class Layer {
  bytes = 0;
  readonly #root: string;
  readonly #mostBytes: number;
  /** What this layer has written, with the folders above it. Its own whiteouts spare these. */
  readonly #own = new Set<string>();
  /** From a folder's name in the layer to where it really is. */
  readonly #folders = new Map<string, string>();

  constructor(root: string, mostBytes: number) {
    this.#root = root;
    this.#mostBytes = mostBytes;
  }

  async apply(entry: ReadEntry): Promise<void> {
    this.#count(entry.size);
    const name = join('/', entry.path, '.');
    if (name === '/') return;
    const path = this.#place(name);
    const [folder, last] = [dirname(path), basename(path)];
    if (last === OPAQUE) return this.#hideAllIn(folder);
    if (last.startsWith(WHITEOUT)) {
      const hidden = last.slice(WHITEOUT.length);
      if (['', '.', '..'].includes(hidden)) throw new Error(`${name} deletes nothing in its folder`);
      return this.#hide(join(folder, hidden));
    }

    for (let above = path; above !== this.#root && !this.#own.has(above); above = dirname(above))
      this.#own.add(above);
    const mode = (entry.mode ?? 0o644) & 0o777;
    const existing = entryAt(path);
    // The owner's rights are added, since the image's one user stands in for root.
    if (entry.type === 'Directory' && existing?.isDirectory()) return chmodSync(path, mode | 0o700);
    if (existing) this.#remove(path, existing);
    switch (entry.type) {
      case 'Directory':
        return void mkdirSync(path, mode | 0o700);
      case 'SymbolicLink':
        return symlinkSync(entry.linkpath ?? '', path);
      case 'Link':
        return linkSync(this.#place(join('/', entry.linkpath ?? '', '.')), path);
      case 'File':
      case 'OldFile':
      case 'ContiguousFile':
        return write(entry, path, mode | 0o400);
      case 'SparseFile':
        throw new Error(`${name} is stored as a sparse file`);
    }
  }

  #count(size: number): void {
    this.bytes += Math.max(Math.ceil(size / BLOCK_BYTES), 1) * BLOCK_BYTES;
    if (this.bytes > this.#mostBytes) throw new TooLarge();
  }

  /** Where an entry goes. Its last part is not followed. */
  #place(name: string): string {
    const folder = this.#folders.get(dirname(name)) ?? this.#reach(dirname(name));
    this.#folders.set(dirname(name), folder);
    return this.#within(join(folder, basename(name)));
  }

  /** Follows links as the sandbox will, and makes the folders that are missing. */
  #reach(name: string): string {
    const parts = name.split('/');
    let [folder, links] = ['/', 0];
    for (let part = parts.shift(); part !== undefined; part = parts.shift()) {
      const path = this.#within(join(this.#root, join(folder, part)));
      const existing = entryAt(path);
      if (existing?.isSymbolicLink()) {
        if (++links > MOST_LINKS) throw new Error(`${name} leads through too many links`);
        const target = readlinkSync(path);
        if (target.startsWith('/')) folder = '/';
        parts.unshift(...target.split('/'));
        continue;
      }
      if (!existing?.isDirectory()) {
        if (existing) this.#remove(path, existing);
        this.#count(0);
        mkdirSync(path, 0o755);
      }
      folder = join(folder, part);
    }
    return join(this.#root, folder, '.');
  }

  #within(path: string): string {
    if (Buffer.byteLength(path) > LONGEST_PATH)
      throw new Error(`a path is longer than ${LONGEST_PATH} bytes`);
    return path;
  }

  #hide(path: string): void {
    const existing = entryAt(path);
    if (existing && !this.#own.has(path)) this.#remove(path, existing);
    else if (existing?.isDirectory()) this.#hideAllIn(path);
  }

  #hideAllIn(folder: string): void {
    for (const name of readdirSync(folder)) this.#hide(join(folder, name));
  }

  #remove(path: string, existing: Stats): void {
    rmSync(path, { recursive: true });
    if (!existing.isFile()) this.#folders.clear();
  }
}

async function write({ body, mtime }: ReadEntry, path: string, mode: number): Promise<void> {
  const file = openSync(path, 'wx', mode);
  for await (const chunk of body) writeFileSync(file, chunk);
  // Python's compiled files hold the times of their sources.
  if (mtime) futimesSync(file, mtime, mtime);
  closeSync(file);
}

function entryAt(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}
