import { chown, mkdir, rmdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../base/errors.ts';
import { capture } from './capture.ts';
import type { SandboxDriver } from './driver.ts';

/** A driver's own sandboxes must work however low the operator's limits are. */
export const HOUSEKEEPING = {
  cwd: '/',
  env: { PATH: '/usr/bin:/bin' },
  limits: { memoryBytes: 2 ** 30, processes: 64 },
};

/** Volumes as folders in the data folder. */
export class Volumes {
  readonly #dataDir: string;
  readonly #userUnderRoot: number;
  readonly #driver: Pick<SandboxDriver, 'spawn'>;

  /** Sandboxes run as the server's user or, if that is root, as `userUnderRoot`. */
  constructor(dataDir: string, userUnderRoot: number, driver: Pick<SandboxDriver, 'spawn'>) {
    this.#dataDir = dataDir;
    this.#userUnderRoot = userUnderRoot;
    this.#driver = driver;
  }

  /** The data folder also holds keys, so no id may lead anywhere but to one volume. */
  pathOf(id: string): string {
    if (!/^[\w-]+$/.test(id)) throw new Error(`"${id}" is not the id of a volume`);
    return join(this.#dataDir, 'volumes', id);
  }

  async create(id: string, links: Record<string, string> = {}): Promise<void> {
    const volume = this.pathOf(id);
    await mkdir(volume, { recursive: true, mode: 0o700 });
    for (const [name, target] of Object.entries(links)) await symlink(target, join(volume, name));
    if (process.getuid?.() === 0) await chown(volume, this.#userUnderRoot, this.#userUnderRoot);
  }

  async delete(id: string): Promise<void> {
    const isGone = await rmdir(this.pathOf(id)).then(
      () => true,
      (error) => codeOf(error) === 'ENOENT',
    );
    if (isGone) return;
    const command = ['sh', '-c', 'chmod -R u+rwX /volume; find /volume -mindepth 1 -delete'];
    await capture(await this.#driver.spawn({ ...HOUSEKEEPING, command, volumes: { '/volume': id } }), '', 0);
    await rmdir(this.pathOf(id)).catch((error) => {
      if (codeOf(error) !== 'ENOENT') throw error;
    });
  }
}
