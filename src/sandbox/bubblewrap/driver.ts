import { chmodSync, existsSync, realpathSync, writeFileSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DATA_FILES } from '../../base/data-folder.ts';
import type { Limits } from '../../base/limits.ts';
import { capture } from '../capture.ts';
import { DiskMeter } from '../disk/meter.ts';
import { type StartedSandbox, startWithinQuota } from '../disk/watch.ts';
import {
  type Finding,
  modeOfEtcFile,
  PROGRAMS_DIR,
  PROXY_PORT,
  type SandboxDriver,
  type SandboxLimits,
  type SandboxProcess,
  type SandboxSpec,
} from '../driver.ts';
import { Unavailable } from '../errors.ts';
import { isLoopback } from '../kubernetes/runner/entrance.ts';
import { namedPortsOf } from '../named-ports.ts';
import { HOUSEKEEPING, Volumes } from '../volumes.ts';
import { type Cgroups, findCgroupParents } from './cgroup-parents.ts';
import { BASE_ETC_FILES, commandLine, overridingModes, UNPRIVILEGED_ID } from './command-line.ts';
import { confine, killCgroupMembers, removeCgroups, removePool } from './confinement.ts';
import { EtcCopies } from './etc-copy.ts';
import { gpuMounts, hostFolderMounts } from './host-access.ts';
import { ImageRoots, overlayFinding, type Root } from './image-roots.ts';
import type { Mount } from './mounts.ts';
import type { SandboxNetwork } from './network.ts';
import {
  findBubblewrap,
  isolationFailure,
  limitFindings,
  networkFinding,
  programFindings,
} from './prerequisites.ts';
import { shareByPriority } from './priorities.ts';
import { startBubblewrap } from './process.ts';
import { redirection } from './redirection.ts';
import { type Seccomp, seccompFilter, seccompFinding } from './seccomp.ts';

const STDERR_BYTES = 2000;

/** Like an agent's sandbox, it has a network, with every kind of rule. */
const TRIAL: SandboxSpec = {
  ...HOUSEKEEPING,
  command: ['bash', '-c', `read -t 60 </dev/tcp/127.0.0.1/${PROXY_PORT}`],
  volumes: {},
  namedHosts: ['localhost'],
  onEgress: (connection) => connection.end('\n'),
};

type Started = StartedSandbox & { network: SandboxNetwork | undefined };

interface Options {
  /** `sandbox.etc` in tollgate.toml. */
  etc?: string[];
  seccomp?: Seccomp;
  /** Where the machine's devices are. */
  dev?: string;
  findCgroups?: () => Promise<Cgroups>;
  redirect?: typeof redirection;
}

/** Sandboxes on this machine, in Linux namespaces. Volumes live in the data folder. */
export class BubblewrapDriver implements SandboxDriver {
  readonly #dataDir: string;
  readonly #instanceId: string;
  readonly #limits: SandboxLimits;
  readonly #cgroups: () => Promise<Cgroups>;
  readonly #volumes: Volumes;
  readonly #meter: DiskMeter;
  readonly #etc: EtcCopies;
  readonly #images: ImageRoots;
  readonly #dev: string;
  readonly #redirect: typeof redirection;
  readonly #seccomp: Seccomp;
  readonly #filter: Buffer | undefined;
  readonly #isRoot = process.getuid?.() === 0;
  readonly #starting = new Set<Promise<StartedSandbox>>();
  #isClosed = false;
  /** Set once a trial sandbox has worked. A failure is not remembered, so a fix needs no restart. */
  #bwrap: string | undefined;

  constructor(
    dataDir: string,
    instanceId: string,
    limits: Limits,
    {
      etc = [],
      seccomp = { isOn: true, allowed: [] },
      dev = '/dev',
      findCgroups = findCgroupParents,
      redirect = redirection,
    }: Options = {},
  ) {
    this.#dataDir = dataDir;
    this.#instanceId = instanceId;
    this.#limits = { memoryBytes: limits.sandbox_memory_bytes, processes: limits.sandbox_processes };
    this.#cgroups = findCgroups;
    this.#dev = dev;
    this.#redirect = redirect;
    this.#seccomp = seccomp;
    this.#filter = seccompFilter(seccomp, false);
    this.#etc = new EtcCopies(this.#etcCopiesOf(instanceId), etc, BASE_ETC_FILES);
    this.#volumes = new Volumes(dataDir, UNPRIVILEGED_ID, (folders) =>
      this.#bwrap && !this.#isRoot ? overridingModes(this.#bwrap, folders) : [],
    );
    this.#images = new ImageRoots(dataDir, this.#volumes);
    this.#meter = new DiskMeter(dataDir, this.#volumes);
  }

  async check(): Promise<void> {
    await this.#provenBubblewrap();
  }

  async checkImages(): Promise<void> {
    await this.#images.check(await this.#provenBubblewrap());
  }

  async diagnose(): Promise<Finding[]> {
    const programs = programFindings();
    if (programs.some(({ status }) => status === 'failed')) return programs;
    const trial = await this.#trial(findBubblewrap());
    const limits =
      trial[0].status === 'ok'
        ? [await overlayFinding(findBubblewrap()), ...limitFindings(await this.#cgroups(), this.#limits)]
        : [];
    return [...programs, ...trial, seccompFinding(this.#seccomp), await this.#etc.finding(), ...limits];
  }

  async createVolume(id: string, links?: Record<string, string>): Promise<void> {
    if (await this.#volumes.create(id, links)) await this.#meter.noteEmpty(id);
  }

  deleteVolume(id: string): Promise<void> {
    return this.#volumes.delete(id);
  }

  measureVolumes: SandboxDriver['measureVolumes'] = (ids) => this.#volumes.measure(ids);

  moveEntry: SandboxDriver['moveEntry'] = (...entries) => this.#meter.move(...entries);

  async spawn(spec: SandboxSpec): Promise<SandboxProcess> {
    const bwrap = await this.#provenBubblewrap();
    if (spec.image) await this.#images.check(bwrap);
    return startWithinQuota(this.#meter, spec.disk, (fileBytes) => this.#spawn(bwrap, spec, fileBytes));
  }

  async collect(instanceId: string): Promise<void> {
    if (instanceId === this.#instanceId) {
      this.#isClosed = true;
      // A sandbox that is starting, such as the trial, still writes to the folders that are removed below.
      await Promise.allSettled(this.#starting);
    }
    const folder = this.#scratchOf(instanceId);
    const sandboxes = existsSync(folder) ? await readdir(folder) : [];
    await Promise.all(
      sandboxes.map((name) =>
        killCgroupMembers(join(folder, name)).then(() => removeCgroups(join(folder, name))),
      ),
    );
    await removePool(await this.#cgroups(), instanceId);
    for (const each of [this.#etcCopiesOf(instanceId), folder])
      await rm(each, { recursive: true, force: true });
  }

  async #provenBubblewrap(): Promise<string> {
    if (this.#bwrap) return this.#bwrap;
    const bwrap = findBubblewrap();
    for (const { status, detail, fix = '' } of [
      seccompFinding(this.#seccomp),
      ...(await this.#trial(bwrap)),
    ]) {
      if (status === 'failed') throw new Unavailable(detail, fix);
    }
    this.#bwrap = bwrap;
    return bwrap;
  }

  async #trial(bwrap: string): Promise<[isolation: Finding, ...Finding[]]> {
    let started: Started | undefined;
    const trial = await startWithinQuota(this.#meter, undefined, async () => {
      started = await this.#spawn(bwrap, TRIAL);
      return started;
    });
    const { exitCode, stderr } = await capture(trial, '', STDERR_BYTES);
    return exitCode === 0
      ? [
          { name: 'isolation', status: 'ok', detail: 'a trial sandbox ran' },
          networkFinding(started?.network?.redirects),
        ]
      : [isolationFailure(stderr)];
  }

  async #spawn(bwrap: string, spec: SandboxSpec, fileBytes?: number): Promise<Started> {
    if (this.#isClosed) throw new Error('The server has stopped');
    const starting = this.#start(bwrap, spec, fileBytes);
    this.#starting.add(starting);
    return starting.finally(() => this.#starting.delete(starting));
  }

  async #start(bwrap: string, spec: SandboxSpec, fileBytes?: number): Promise<Started> {
    const cgroups = await this.#cgroups();
    await mkdir(this.#scratchOf(this.#instanceId), { recursive: true, mode: 0o700 });
    const scratch = await mkdtemp(join(this.#scratchOf(this.#instanceId), 'sandbox-'));
    let root: Root | undefined;
    async function cleanUp(): Promise<void> {
      await removeCgroups(scratch);
      await Promise.all([root?.release(), rm(scratch, { recursive: true, force: true })]);
    }

    try {
      const { memoryBytes = this.#limits.memoryBytes, processes = this.#limits.processes } =
        spec.limits ?? {};
      const confinement = await confine(cgroups, { memoryBytes, processes }, scratch, this.#instanceId);
      const egress = spec.onEgress && { named: namedPortsOf(spec), onEgress: spec.onEgress };
      const folders = this.#folderMounts(spec);
      root = spec.image && (await this.#images.open(spec, folders, scratch));
      const mounts = root?.mounts ?? [...folders, ...fileMounts(spec, scratch)];
      const hidden = [this.#dataDir, homedir(), '/home']
        .flatMap((folder) => (existsSync(folder) ? realpathSync(folder) : []))
        .filter((folder) => folder.startsWith('/usr/'));
      const host = {
        bwrap,
        isRoot: this.#isRoot,
        hidden,
        etc: await this.#etc.current(),
        confinement,
        fileBytes,
        redirection:
          egress && this.#redirect([...new Set(egress.named.filter(isLoopback).map(({ port }) => port))]),
        filter: spec.image?.changes?.areWritable ? seccompFilter(this.#seccomp, true) : this.#filter,
      };
      const { pid, ...started } = await startBubblewrap(commandLine(spec, mounts, host), egress);
      if (!cgroups.cpu) {
        const stopSharing = shareByPriority(pid);
        started.exited.then(stopSharing, stopSharing);
      }
      const { memoryKills } = confinement;
      const ranOutOfMemory = started.exited.then(memoryKills).then(Boolean, () => false);
      return {
        ...started,
        memoryKills,
        ranOutOfMemory,
        exited: started.exited.finally(() => ranOutOfMemory.then(cleanUp)),
      };
    } catch (error) {
      await cleanUp();
      throw error;
    }
  }

  #folderMounts(spec: SandboxSpec): Mount[] {
    const fromHost = [
      ...hostFolderMounts(spec.hostFolders ?? [], this.#dataDir),
      ...gpuMounts(spec.gpus ?? [], this.#dev),
    ];
    const volumes = (access: Mount['access'], ids: Record<string, string> = {}): Mount[] =>
      Object.entries(ids).map(([target, id]) => ({ source: this.#volumes.pathOf(id), target, access }));
    return [
      ...fromHost,
      ...Object.entries(spec.dataFolders ?? {}).map(([target, source]) => readOnly(source, target)),
      ...volumes('write', spec.volumes),
      ...volumes('read', spec.readOnlyVolumes),
    ];
  }

  #etcCopiesOf(instanceId: string): string {
    return join(this.#dataDir, DATA_FILES.etcCopies, instanceId);
  }

  #scratchOf(instanceId: string): string {
    return join(this.#dataDir, DATA_FILES.scratch, instanceId);
  }
}

function fileMounts(spec: SandboxSpec, scratch: string): Mount[] {
  const etcFiles = Object.entries(spec.etcFiles ?? {}).map(([name, text], index) => {
    const source = join(scratch, String(index));
    // For files this small, the thread pool would cost more than the writes.
    writeFileSync(source, text);
    // Whatever the server's umask, the sandbox's user must be able to read it.
    chmodSync(source, modeOfEtcFile(text));
    return readOnly(source, `/etc/${name}`);
  });
  const programs = Object.entries({ node: process.execPath, ...spec.programs });
  return [...etcFiles, ...programs.map(([name, source]) => readOnly(source, `${PROGRAMS_DIR}/${name}`))];
}

function readOnly(source: string, target: string): Mount {
  return { source, target, access: 'read' };
}
