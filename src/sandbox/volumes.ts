import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, chown, mkdir, rename, rmdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DATA_FILES } from '../base/data-folder.ts';
import { codeOf } from '../base/errors.ts';

/** A driver's own sandboxes must work however low the operator's limits are. */
export const HOUSEKEEPING = {
  cwd: '/',
  env: { PATH: '/usr/bin:/bin' },
  limits: { memoryBytes: 2 ** 30, processes: 64 },
};

/** Even an empty file takes an inode and a place in its folder. */
export const LEAST_ENTRY_BYTES = 4096;

export interface DiskUsage {
  bytes: number;
  /** Files, folders and links. */
  entries: number;
}

/** A file or a folder at the top of a volume. */
export interface VolumeEntry {
  volume: string;
  name: string;
}

/** Gives a prefix that lets a command ignore the permissions of the files in these folders. */
type CommandPrefix = (folders: string[]) => string[];

/** Tests for `find` that open a folder which an agent has locked. With the slash, only a folder can be changed. */
function unlocking(...tests: string[]): string[] {
  return ['-type', 'd', '!', '(', ...tests, ')', '-execdir', 'chmod', 'u+rwx', '{}/', ';'];
}

/**
 * Volumes as folders in the data folder. They are measured and deleted from outside any sandbox, which works on a full
 * disk and needs no pod. `find` opens no file and follows no link, even while an agent moves things about.
 */
export class Volumes {
  readonly folder: string;
  readonly #userUnderRoot: number;
  readonly #ignoringModes: CommandPrefix;

  /** Sandboxes run as the server's user or, if that is root, as `userUnderRoot`. */
  constructor(dataDir: string, userUnderRoot: number, ignoringModes: CommandPrefix = () => []) {
    this.folder = join(dataDir, DATA_FILES.volumes);
    this.#userUnderRoot = userUnderRoot;
    this.#ignoringModes = ignoringModes;
  }

  /** The data folder also holds keys, so no id may lead anywhere but to one volume. */
  pathOf(id: string): string {
    if (!/^[\w-]+$/.test(id)) throw new Error(`"${id}" is not the id of a volume`);
    return join(this.folder, id);
  }

  /** False if it was there already. */
  async create(id: string, links: Record<string, string> = {}): Promise<boolean> {
    const volume = this.pathOf(id);
    const made = await mkdir(volume, { recursive: true, mode: 0o700 });
    for (const [name, target] of Object.entries(links)) await symlink(target, join(volume, name));
    if (process.getuid?.() === 0) await chown(volume, this.#userUnderRoot, this.#userUnderRoot);
    return made !== undefined;
  }

  /** False if there is nothing to move. Only the tops of volumes are in reach, so no link is followed. */
  async move(from: VolumeEntry, to: VolumeEntry): Promise<boolean> {
    const pathOf = ({ volume, name }: VolumeEntry): string => {
      if (!/^\.?[\w-]+$/.test(name)) throw new Error(`"${name}" is not at the top of a volume`);
      return join(this.pathOf(volume), name);
    };
    // An agent can lock its own folder.
    await chmod(this.pathOf(to.volume), 0o700);
    return rename(pathOf(from), pathOf(to)).then(
      () => true,
      (error) => (codeOf(error) === 'ENOENT' ? false : Promise.reject(error)),
    );
  }

  /** The blocks that they take. A file with several names counts once. */
  async measure(ids: string[]): Promise<DiskUsage> {
    const folders = ids.map((id) => this.pathOf(id)).filter((folder) => existsSync(folder));
    const usage = { bytes: 0, entries: 0 };
    if (folders.length === 0) return usage;
    const linked = new Set<string>();
    const walk = [
      'find',
      ...folders,
      ...unlocking('-readable', '-executable'),
      ',',
      '-printf',
      '%n %i %b\\n',
    ];
    await this.#run(folders, walk, (line) => {
      const [links, inode = '', blocks] = line.split(' ');
      usage.entries++;
      usage.bytes += Math.max(linked.has(inode) ? 0 : Number(blocks) * 512, LEAST_ENTRY_BYTES);
      if (links !== '1') linked.add(inode);
    });
    if (usage.entries === 0) throw new Error('find listed nothing of a volume');
    return usage;
  }

  async delete(id: string): Promise<void> {
    const volume = this.pathOf(id);
    const remove = (): Promise<void> =>
      rmdir(volume).catch((error) => {
        if (codeOf(error) !== 'ENOENT') throw error;
      });
    await remove().catch(async () => {
      await this.#run([volume], ['find', volume, ...unlocking('-readable', '-writable', '-executable')]);
      await this.#run([volume], ['find', volume, '-mindepth', '1', '-delete']);
      await remove();
    });
  }

  /** `find` exits with 1 if a file goes while it looks, which is to be expected. */
  async #run(folders: string[], command: string[], onLine: (line: string) => void = () => {}): Promise<void> {
    const [program = '', ...args] = [...this.#ignoringModes(folders), ...command];
    // Detached, it misses a Ctrl-C that is meant for the server.
    const child = spawn(program, args, {
      env: HOUSEKEEPING.env,
      cwd: '/',
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    createInterface({ input: child.stdout }).on('line', onLine);
    const [code, signal] = await once(child, 'close');
    if (code !== 0 && code !== 1) throw new Error(`find could not walk a volume (${signal ?? code})`);
  }
}
