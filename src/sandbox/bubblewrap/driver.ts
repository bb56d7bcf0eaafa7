import { existsSync, realpathSync } from 'node:fs';
import { chmod, chown, mkdir, mkdtemp, rm, rmdir, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DATA_FILES } from '../../base/data-folder.ts';
import { codeOf } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import { capture } from '../capture.ts';
import { PROGRAMS_DIR, type SandboxDriver, type SandboxProcess, type SandboxSpec } from '../driver.ts';
import { BASE_ETC_FILES, commandLine, type Mount, UNPRIVILEGED_ID } from './command-line.ts';
import { type EgressSocket, listenForEgress } from './egress-socket.ts';
import { PROXY_SOCKET } from './entry-script.ts';
import { findBubblewrap, isolationFailure } from './prerequisites.ts';
import { startProcess } from './process.ts';

const HOUSEKEEPING = { cwd: '/', env: { PATH: '/usr/bin:/bin' } };
const STDERR_BYTES = 2000;

/** Sandboxes on this machine, in Linux namespaces. Volumes and sockets live in the data folder. */
export class BubblewrapDriver implements SandboxDriver {
  readonly #dataDir: string;
  readonly #instanceId: string;
  readonly #isRoot = process.getuid?.() === 0;
  /** Set once a trial sandbox has worked. A failure is not remembered, so a fix needs no restart. */
  #bwrap: string | undefined;

  constructor(dataDir: string, instanceId: string, _limits: Limits) {
    this.#dataDir = dataDir;
    this.#instanceId = instanceId;
  }

  async check(): Promise<void> {
    await this.#provenBubblewrap();
  }

  async createVolume(id: string, links: Record<string, string> = {}): Promise<void> {
    const volume = this.#volume(id);
    await mkdir(volume, { recursive: true, mode: 0o700 });
    for (const [name, target] of Object.entries(links)) await symlink(target, join(volume, name));
    if (this.#isRoot) await chown(volume, UNPRIVILEGED_ID, UNPRIVILEGED_ID);
  }

  async deleteVolume(id: string): Promise<void> {
    if (!existsSync(this.#volume(id))) return;
    const command = ['sh', '-c', 'chmod -R u+rwX /volume; find /volume -mindepth 1 -delete'];
    await capture(await this.spawn({ ...HOUSEKEEPING, command, volumes: { '/volume': id } }), '', 0);
    await rmdir(this.#volume(id)).catch((error) => {
      if (codeOf(error) !== 'ENOENT') throw error;
    });
  }

  async spawn(spec: SandboxSpec): Promise<SandboxProcess> {
    return this.#spawn(await this.#provenBubblewrap(), spec);
  }

  collect(instanceId: string): Promise<void> {
    return rm(this.#scratchOf(instanceId), { recursive: true, force: true });
  }

  async #provenBubblewrap(): Promise<string> {
    if (this.#bwrap) return this.#bwrap;
    const bwrap = findBubblewrap();
    const trial = await this.#spawn(bwrap, { ...HOUSEKEEPING, command: ['true'], volumes: {} });
    const { exitCode, stderr } = await capture(trial, '', STDERR_BYTES);
    if (exitCode !== 0) throw isolationFailure(stderr);
    this.#bwrap = bwrap;
    return bwrap;
  }

  async #spawn(bwrap: string, spec: SandboxSpec): Promise<SandboxProcess> {
    await mkdir(this.#scratchOf(this.#instanceId), { recursive: true, mode: 0o700 });
    const scratch = await mkdtemp(join(this.#scratchOf(this.#instanceId), 'sandbox-'));
    let egress: EgressSocket | undefined;
    async function cleanUp(): Promise<void> {
      await egress?.close();
      await rm(scratch, { recursive: true, force: true });
    }

    try {
      const mounts = await this.#mounts(spec, scratch);
      if (spec.onEgress) {
        egress = await listenForEgress(scratch, spec.onEgress);
        mounts.push({ source: egress.path, target: PROXY_SOCKET });
      }
      const hidden = [this.#dataDir, homedir(), '/home']
        .flatMap((folder) => (existsSync(folder) ? realpathSync(folder) : []))
        .filter((folder) => folder.startsWith('/usr/'));
      const started = await startProcess(commandLine(spec, mounts, { bwrap, isRoot: this.#isRoot, hidden }));
      return { ...started, exited: started.exited.finally(cleanUp) };
    } catch (error) {
      await cleanUp();
      throw error;
    }
  }

  async #mounts(spec: SandboxSpec, scratch: string): Promise<Mount[]> {
    const etcFiles = Object.entries({ ...BASE_ETC_FILES, ...spec.etcFiles }).map(
      async ([name, text], index) => {
        const source = join(scratch, String(index));
        await writeFile(source, text);
        // Whatever the server's umask, the sandbox's user must be able to read it.
        await chmod(source, 0o444);
        return { source, target: `/etc/${name}` };
      },
    );
    const programs = Object.entries({ node: process.execPath, ...spec.programs });
    return [
      ...(await Promise.all(etcFiles)),
      ...programs.map(([name, source]) => ({ source, target: `${PROGRAMS_DIR}/${name}` })),
      ...Object.entries(spec.volumes).map(([target, id]) => ({
        source: this.#volume(id),
        target,
        writable: true,
      })),
    ];
  }

  #volume(id: string): string {
    return join(this.#dataDir, 'volumes', id);
  }

  #scratchOf(instanceId: string): string {
    return join(this.#dataDir, DATA_FILES.scratch, instanceId);
  }
}
