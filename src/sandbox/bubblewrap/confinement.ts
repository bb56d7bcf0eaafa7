import { mkdir, readFile, rmdir, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../base/clock.ts';
import { codeOf } from '../../base/errors.ts';
import { randomHex } from '../../base/ids.ts';
import type { SandboxLimits } from '../driver.ts';
import { type Cgroup, type Cgroups, CONTROLLERS } from './cgroup-parents.ts';

/** Lists a sandbox's cgroups in its scratch folder, so that another server can remove them if this one is killed. */
const RECORD = 'cgroups.json';
const TIME_TO_EMPTY_MS = 5 * SECOND;
const EMPTY_POLL_MS = 5;
/** In cgroup v1, an ordinary process weighs 1024. */
const POOL_SHARES_PER_CORE = 512;

/** How one sandbox is held to its limits: by a cgroup where there can be one, and else by an rlimit. */
export interface Confinement {
  limits: SandboxLimits;
  /** A process joins the sandbox's cgroups by writing 0 to each of these. */
  joinFiles: string[];
  /** Options for prlimit. */
  rlimits: string[];
  memoryKills(): Promise<number>;
}

export async function confine(
  parents: Cgroups,
  limits: SandboxLimits,
  scratch: string,
  instanceId: string,
): Promise<Confinement> {
  const name = `tollgate-${randomHex(16)}`;
  const pool = poolOf(parents, instanceId);
  const [memory, pids, cpu] = CONTROLLERS.map((controller) => {
    const parent = parents[controller];
    const isInPool = pool && parent?.folder === parents.cpu?.folder;
    return parent && { ...parent, folder: join(isInPool ? pool.folder : parent.folder, name) };
  });
  // Controllers that are mounted together, as all are in v2, share one group.
  const groups = [memory, pids, cpu]
    .flatMap((group) => group ?? [])
    .filter((group, index, all) => all.findIndex(({ folder }) => folder === group.folder) === index);
  await writeFile(join(scratch, RECORD), JSON.stringify(groups.map(({ folder }) => folder)));
  await Promise.all(groups.map(({ folder }) => mkdir(folder, { recursive: true })));
  await Promise.all([
    memory && limitMemory(memory, limits.memoryBytes),
    pids && set(pids, 'pids.max', limits.processes),
    pool && set(pool, 'cpu.shares', POOL_SHARES_PER_CORE * availableParallelism()),
  ]);

  return {
    limits,
    // Writing to `tasks` moves one thread, which avoids waiting for a machine-wide lock.
    joinFiles: groups.map(({ folder, version }) => join(folder, version === 1 ? 'tasks' : 'cgroup.procs')),
    rlimits: [
      // Limits data and not address space, since JavaScript engines and CUDA reserve far more than they use.
      ...(memory ? [] : [`--data=${limits.memoryBytes}`]),
      ...(pids ? [] : [`--nproc=${limits.processes}`]),
    ],
    async memoryKills() {
      if (!memory) return 0;
      const events = join(memory.folder, memory.version === 1 ? 'memory.oom_control' : 'memory.events');
      return Number(/^oom_kill (\d+)/m.exec(await readFile(events, 'utf8').catch(() => ''))?.[1] ?? 0);
    },
  };
}

/**
 * Every sandbox's group has the same weight. In v1 they lie in a pool that weighs as half a process on each core,
 * so that any number of them leave the server two thirds of a core. In v2 the server's own group outweighs them instead.
 */
function poolOf({ cpu }: Cgroups, instanceId: string): Cgroup | undefined {
  return cpu?.version === 1 ? { ...cpu, folder: join(cpu.folder, `tollgate-${instanceId}`) } : undefined;
}

/** For an instance whose sandboxes have all been released. */
export async function removePool(parents: Cgroups, instanceId: string): Promise<void> {
  const pool = poolOf(parents, instanceId);
  if (pool) await removeOnceEmpty(pool.folder);
}

/** Removes the cgroups of the sandbox that had this scratch folder, once the last of its processes is gone. */
export async function removeCgroups(scratch: string): Promise<void> {
  await Promise.all((await groupsOf(scratch)).map(removeOnceEmpty));
}

/** Kills every process in a sandbox's cgroups. Some still run if their server is frozen and not dead. */
export async function killCgroupMembers(scratch: string): Promise<void> {
  for (const folder of await groupsOf(scratch)) {
    const members = await readFile(join(folder, 'cgroup.procs'), 'utf8').catch(() => '');
    // A process that this one cannot see is listed as 0.
    for (const pid of members
      .split('\n')
      .map(Number)
      .filter((each) => each > 0)) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // The process already ended, along with one that was killed earlier in this loop.
      }
    }
  }
}

/** The record is written before any group is made, so a missing or partial one means that there are none. */
function groupsOf(scratch: string): Promise<string[]> {
  return readFile(join(scratch, RECORD), 'utf8')
    .then(JSON.parse)
    .catch(() => []);
}

async function limitMemory(group: Cgroup, bytes: number): Promise<void> {
  const isV1 = group.version === 1;
  await set(group, isV1 ? 'memory.limit_in_bytes' : 'memory.max', bytes);
  // Swap must not add to the limit. A kernel that does not account for swap has no such file.
  await set(group, isV1 ? 'memory.memsw.limit_in_bytes' : 'memory.swap.max', isV1 ? bytes : 0).catch(
    (error) => {
      if (codeOf(error) !== 'ENOENT') throw error;
    },
  );
}

function set({ folder }: Cgroup, name: string, value: number): Promise<void> {
  return writeFile(join(folder, name), String(value), { flag: 'r+' });
}

/** Gives up on a group whose process is stuck in the kernel: that must not hold up the end of a run. */
async function removeOnceEmpty(folder: string): Promise<void> {
  const deadline = performance.now() + TIME_TO_EMPTY_MS;
  while ((await rmdir(folder).catch(codeOf)) === 'EBUSY' && performance.now() < deadline) {
    await sleep(EMPTY_POLL_MS);
  }
}
