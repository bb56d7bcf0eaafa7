import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { DATA_FILES } from '../../base/data-folder.ts';
import { TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { createLog } from '../../base/log.ts';
import type { SandboxDriver } from '../../sandbox/driver.ts';
import { createDriver } from '../../sandbox/drivers.ts';
import type { BackupContext } from './context.ts';
import { PACK, startVolumeJob, UNPACK, type VolumeJob } from './volume-job.ts';

/** Most volumes are small, and a sandbox can take seconds to start. So a few run ahead, each into a buffer. */
const MAX_CONCURRENT_JOBS = 4;
const EMPTY_ARCHIVE = Buffer.alloc(1024);

/** A volume as a tar archive, which must be read to its end before the next is asked for. */
export interface Archive {
  id: string;
  bytes: AsyncIterable<Buffer>;
}

/**
 * An agent may have planted links in a volume, and may be moving them now. So each is packed and unpacked in a
 * sandbox that has nothing else, which also gives the files back to the user that sandboxes run as.
 */
export class Volumes {
  readonly #instanceId = newId('inst');
  readonly #jobs = new Set<VolumeJob>();
  readonly #folder: string;
  readonly #sandboxes: SandboxDriver;

  constructor({ dataDir, variables, config: { sandbox, limits } }: BackupContext) {
    const [instanceId, log] = [this.#instanceId, createLog('warn')];
    this.#folder = join(dataDir, DATA_FILES.volumes);
    this.#sandboxes = createDriver({ settings: sandbox, dataDir, instanceId, limits, variables, log });
  }

  async list(): Promise<string[]> {
    const names = existsSync(this.#folder) ? await readdir(this.#folder) : [];
    return names.filter((name) => /^[a-z]+_[\w-]+$/.test(name)).sort();
  }

  /** Packs each volume. `warn` is called for anything that could not be saved exactly. */
  *pack(ids: string[], warn: (text: string) => void): Generator<Archive> {
    const ahead: Archive[] = [];
    for (const id of ids) {
      const job = this.#start(id, PACK);
      job.input.end();
      ahead.push({ id, bytes: this.#outputOf(job, id, warn) });
      if (ahead.length === MAX_CONCURRENT_JOBS) yield* ahead.splice(0, 1);
    }
    yield* ahead;
  }

  /** Returns how many volumes were unpacked. */
  async unpack(archives: AsyncIterable<Archive>): Promise<number> {
    const running: [string, VolumeJob][] = [];
    let count = 0;
    async function finish(jobs: [string, VolumeJob][]): Promise<void> {
      for (const [id, { outcome }] of jobs) {
        const { isOk, problem } = await outcome;
        if (!isOk) throw failed(id, 'written', problem);
        count++;
      }
    }
    for await (const { id, bytes } of archives) {
      await this.#sandboxes.createVolume(id);
      const job = this.#start(id, UNPACK);
      running.push([id, job]);
      await pipeline(bytes, job.input);
      if (running.length === MAX_CONCURRENT_JOBS) await finish(running.splice(0, 1));
    }
    await finish(running);
    return count;
  }

  async deleteAll(): Promise<void> {
    await this.#stopJobs();
    for (const id of await this.list()) await this.#sandboxes.deleteVolume(id);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#stopJobs();
    await this.#sandboxes.collect(this.#instanceId);
  }

  async *#outputOf(job: VolumeJob, id: string, warn: (text: string) => void): AsyncGenerator<Buffer> {
    yield* job.output;
    const { isOk, problem } = await job.outcome;
    const isDeleted = !existsSync(join(this.#folder, id));
    if (!isOk && (job.output.readableDidRead || !isDeleted)) throw failed(id, 'read', problem);
    if (!isOk) yield EMPTY_ARCHIVE;
    if (isDeleted || problem) warn(`${id}: ${isDeleted ? 'it was deleted while the backup ran' : problem}`);
  }

  #start(id: string, script: string): VolumeJob {
    const job = startVolumeJob(this.#sandboxes, id, script);
    this.#jobs.add(job);
    void job.outcome.then(() => this.#jobs.delete(job));
    return job;
  }

  async #stopJobs(): Promise<void> {
    await Promise.all(Array.from(this.#jobs, (job) => job.stop()));
  }
}

function failed(id: string, verb: string, problem: string): TollgateError {
  const cause = problem.split('\n')[0]?.replace(/\.$/, '') || 'tar was stopped';
  return new TollgateError(
    'sandbox_unavailable',
    `The volume ${id} could not be ${verb} (${cause}). Check the free space and "tollgate doctor", and try again.`,
  );
}
