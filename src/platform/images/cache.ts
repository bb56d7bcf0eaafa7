import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY } from '../../base/clock.ts';
import { DATA_FILES } from '../../base/data-folder.ts';
import { digest, randomHex } from '../../base/ids.ts';
import { jsonIn } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { cacheFull } from './errors.ts';
import { fullName, type Reference } from './reference.ts';

/** Begins the name of a volume that is being filled or deleted. The id of the instance that does so follows. */
const UNFINISHED = 'image-';
const KEEP_NOTES_MS = 90 * DAY;

export type CacheParts = Parts<'dataDir' | 'db' | 'instance' | 'limits' | 'sandboxes'>;

interface Unpacked {
  id: string;
  bytes: number;
  usedAt: number;
}

/**
 * Unpacked images and small notes about them, in the data folder, which replicas share. Each appears and goes by one
 * rename, so none is ever seen half made. An image is kept by its registry and repository as well as its digest: a
 * registry that merely repeats another's manifest must not be given that one's files.
 */
export class ImageCache {
  readonly #parts: CacheParts;
  readonly #inUse: () => Promise<Reference[]>;
  readonly #roots: string;
  readonly #notes: string;
  readonly #volumes: string;

  constructor(parts: CacheParts, inUse: () => Promise<Reference[]>) {
    this.#parts = parts;
    this.#inUse = inUse;
    this.#roots = join(parts.dataDir, DATA_FILES.images, 'roots');
    this.#notes = join(parts.dataDir, DATA_FILES.images, 'notes');
    this.#volumes = join(parts.dataDir, DATA_FILES.volumes);
  }

  async recall<Note>(key: string[]): Promise<Note | undefined> {
    return jsonIn(await readFile(this.#noteAt(key), 'utf8').catch(() => '')) as Note | undefined;
  }

  async note(key: string[], value: unknown): Promise<void> {
    const draft = this.#noteAt([randomHex(16)]);
    await mkdir(this.#notes, { recursive: true });
    await writeFile(draft, JSON.stringify(value));
    await rename(draft, this.#noteAt(key));
  }

  /** The image's files, if they are here. They then count as used just now. */
  async find(image: Reference): Promise<string | undefined> {
    const folder = join(this.#roots, idOf(image));
    if (!existsSync(folder)) return undefined;
    await this.#touch(folder);
    return folder;
  }

  /** `fill` writes the image's files to a volume, and gives their size, which is at least `leastBytes`. */
  async add(
    image: Reference,
    leastBytes: number,
    fill: (volume: string) => Promise<number>,
  ): Promise<string> {
    const { sandboxes } = this.#parts;
    const folder = join(this.#roots, idOf(image));
    await this.removeAbandoned();
    await this.#makeRoom(image, leastBytes);
    const volume = this.#newVolume();
    try {
      await sandboxes.createVolume(volume);
      const bytes = await fill(volume);
      await this.#makeRoom(image, bytes);
      await this.note(['bytes', idOf(image)], bytes);
      await mkdir(this.#roots, { recursive: true });
      await rename(join(this.#volumes, volume), folder).catch((error) => {
        // Another replica may have been quicker.
        if (!existsSync(folder)) throw error;
      });
      await this.#touch(folder);
      return folder;
    } finally {
      await sandboxes.deleteVolume(volume);
    }
  }

  /** Removes what a server that was killed left of a pull, and old notes. */
  async removeAbandoned(): Promise<void> {
    const { db, sandboxes } = this.#parts;
    if (!existsSync(this.#notes)) return;
    const unfinished = (await namesIn(this.#volumes)).filter((name) => name.startsWith(UNFINISHED));
    const instances = await db.selectFrom('instances').select('id').execute();
    for (const volume of unfinished) {
      if (!instances.some(({ id }) => volume.startsWith(`${UNFINISHED}${id}-`)))
        await sandboxes.deleteVolume(volume);
    }
    const sizes = (await namesIn(this.#roots)).map((id) => this.#noteAt(['bytes', id]));
    for (const name of await namesIn(this.#notes)) {
      const note = join(this.#notes, name);
      if (Date.now() - (await timeOf(note)) > KEEP_NOTES_MS && !sizes.includes(note))
        await rm(note, { force: true });
    }
  }

  /** Removes images that no session is working with, longest unused first. Removes none if that would not be enough. */
  async #makeRoom(image: Reference, bytes: number): Promise<void> {
    const { limits } = this.#parts;
    const others = (await this.#unpacked()).filter(({ id }) => id !== idOf(image));
    let excess = sizeOf(others) + bytes - limits.image_cache_bytes;
    for (const { id, bytes: freed } of others.toSorted((one, other) => one.usedAt - other.usedAt)) {
      if (excess <= 0) return;
      // Removing one takes a while, in which work can start with the next.
      const used = (await this.#inUse()).map(idOf);
      const usedBytes = sizeOf(others.filter((other) => used.includes(other.id)));
      if (usedBytes + bytes > limits.image_cache_bytes) throw cacheFull(image, limits, usedBytes);
      if (used.includes(id)) continue;
      await this.#remove(id);
      excess -= freed;
    }
    if (excess > 0) throw cacheFull(image, limits);
  }

  async #unpacked(): Promise<Unpacked[]> {
    return Promise.all(
      (await namesIn(this.#roots)).map(async (id) => ({
        id,
        // One whose size was lost goes as soon as room is needed.
        bytes: (await this.recall<number>(['bytes', id])) ?? this.#parts.limits.image_cache_bytes,
        usedAt: await timeOf(join(this.#roots, id)),
      })),
    );
  }

  async #remove(id: string): Promise<void> {
    const [folder, volume] = [join(this.#roots, id), this.#newVolume()];
    await rename(folder, join(this.#volumes, volume)).catch((error) => {
      if (existsSync(folder)) throw error;
    });
    await this.#parts.sandboxes.deleteVolume(volume);
  }

  #touch(folder: string): Promise<void> {
    const now = new Date();
    return utimes(folder, now, now);
  }

  #newVolume(): string {
    return `${UNFINISHED}${this.#parts.instance.id}-${randomHex(8)}`;
  }

  #noteAt(key: string[]): string {
    return join(this.#notes, digest(JSON.stringify([process.arch, ...key])));
  }
}

function idOf(image: Reference): string {
  return digest(`${fullName(image)} ${process.arch}`);
}

function sizeOf(images: Unpacked[]): number {
  return images.reduce((sum, { bytes }) => sum + bytes, 0);
}

async function namesIn(folder: string): Promise<string[]> {
  return existsSync(folder) ? readdir(folder) : [];
}

/** 0 for a file that another replica has just removed. */
async function timeOf(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
}
