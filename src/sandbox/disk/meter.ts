import { readdir, stat } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { type DiskSpace, spaceAt } from '../../base/disk.ts';
import { type DiskUsage, LEAST_ENTRY_BYTES, type VolumeEntry, type Volumes } from '../volumes.ts';

const NOTHING: DiskUsage = { bytes: 0, entries: 0 };

export interface Measurement {
  usage: DiskUsage;
  /** The meter's running total of writes to the disk, when this measurement began. */
  written: DiskUsage;
  at: number;
  tookMs: number;
}

export function sum(one: DiskUsage, other: DiskUsage): DiskUsage {
  return { bytes: one.bytes + other.bytes, entries: one.entries + other.entries };
}

/**
 * Tracks how much volumes hold. Walking a volume is slow and reading the free space is fast, so this adds up every
 * drop in free space. No volume can have grown by more than that sum, which usually shows that no walk is needed.
 */
export class DiskMeter {
  readonly dataDir: string;
  /** For each watched sandbox, a function that waits until it is found to be within its quota, or has ended. */
  readonly pendingChecks = new Set<() => Promise<void>>();
  readonly #volumes: Volumes;
  /** By the first of the volumes that are measured together. */
  readonly #measurements = new LRUCache<string, Measurement>({ max: 10_000 });
  #space: DiskSpace = { totalBytes: 0, freeBytes: 0, freeInodes: 0, bytesPerInode: 0 };
  #written = NOTHING;
  #sampledAt = -Infinity;
  #sampling: Promise<void> = Promise.resolve();

  constructor(dataDir: string, volumes: Volumes) {
    this.dataDir = dataDir;
    this.#volumes = volumes;
  }

  /** As of the last sample. */
  get space(): DiskSpace {
    return this.#space;
  }

  /** Reads the free space, unless that was done in the last `maxAgeMs`. */
  sample(maxAgeMs = 0): Promise<void> {
    if (performance.now() - this.#sampledAt < maxAgeMs) return this.#sampling;
    this.#sampledAt = performance.now();
    const read = async (): Promise<void> => {
      const space = await spaceAt(this.#volumes.folder);
      const entries = Math.max(this.#space.freeInodes - space.freeInodes, 0);
      const bytes = Math.max(this.#space.freeBytes - space.freeBytes, 0) + entries * LEAST_ENTRY_BYTES;
      this.#written = sum(this.#written, { bytes, entries });
      this.#space = space;
    };
    this.#sampling = this.#sampling.then(read, read);
    return this.#sampling;
  }

  /** Spares a new session's first sandbox a measurement. */
  async noteEmpty(id: string): Promise<void> {
    await this.sample();
    this.#measurements.set(id, { usage: NOTHING, written: this.#written, at: performance.now(), tookMs: 0 });
  }

  /** Moves an entry. It takes no new space, so its size must be given if it was written before its new volume was measured. */
  async move(from: VolumeEntry, to: VolumeEntry, size = NOTHING): Promise<boolean> {
    this.#written = sum(this.#written, size);
    return this.#volumes.move(from, to);
  }

  lastOf([first = '']: string[]): Measurement | undefined {
    return this.#measurements.get(first);
  }

  /** An upper bound on what the measured volumes hold now. It assumes that everything written since went to them. */
  atMost({ usage, written }: Measurement): DiskUsage {
    const { bytes, entries } = this.#written;
    return sum(usage, { bytes: bytes - written.bytes, entries: entries - written.entries });
  }

  /** Counts the files that `pids` have deleted and still hold open too. */
  async measure(ids: string[], pids: number[] = []): Promise<Measurement> {
    const [written, began] = [this.#written, performance.now()];
    const [usage, deleted] = await Promise.all([this.#volumes.measure(ids), this.#deletedFiles(pids)]);
    await this.sample();
    const at = performance.now();
    const measurement = { usage, written, at, tookMs: at - began };
    this.#measurements.set(ids[0] ?? '', measurement);
    return { ...measurement, usage: sum(usage, deleted) };
  }

  async #deletedFiles(pids: number[]): Promise<DiskUsage> {
    const { dev } = await stat(this.#volumes.folder);
    const files = new Map<number, DiskUsage>();
    for (const pid of pids) {
      const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
      const opened = descriptors.map((name) => stat(`/proc/${pid}/fd/${name}`).catch(() => undefined));
      for (const file of await Promise.all(opened)) {
        if (file?.nlink === 0 && file.dev === dev)
          files.set(file.ino, { bytes: file.blocks * 512, entries: 1 });
      }
    }
    return files.values().reduce(sum, NOTHING);
  }
}
