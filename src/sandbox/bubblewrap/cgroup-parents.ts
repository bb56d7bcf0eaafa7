import { mkdir, readFile, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { randomHex } from '../../base/ids.ts';

export const CONTROLLERS = ['memory', 'pids', 'cpu'] as const;

export type Controller = (typeof CONTROLLERS)[number];

export interface Cgroup {
  folder: string;
  version: 1 | 2;
}

export type Cgroups = Partial<Record<Controller, Cgroup>>;

/** In v2, a group that holds processes cannot limit its children. So the server moves into this child. */
const SERVER_GROUP = 'tollgate-server';

/** The highest weight that v2 allows, a hundred times a sandbox's. It ranks the server only against its own sandboxes. */
const SERVER_CPU_WEIGHT = 10_000;

let found: Promise<Cgroups> | undefined;

/** For each controller that allows it, this process's own cgroup, ready to take limited children. */
export function findCgroupParents(): Promise<Cgroups> {
  found ??= prepareParents();
  return found;
}

async function prepareParents(): Promise<Cgroups> {
  const read = (name: string): Promise<string> => readFile(`/proc/self/${name}`, 'utf8').catch(() => '');
  const own = ownCgroups(await read('cgroup'), await read('mountinfo'));
  const parents: Cgroups = {};
  for (const controller of CONTROLLERS) {
    const group = own[controller];
    if (group && (await takesChildren(group, controller).catch(() => false))) parents[controller] = group;
  }
  return parents;
}

/** From the texts of /proc/self/cgroup and /proc/self/mountinfo. A controller that v1 has is not in v2. */
export function ownCgroups(membership: string, mountinfo: string): Cgroups {
  const entries = [...membership.matchAll(/^\d+:([^:]*):(.*)$/gm)];
  const mounts = [...mountinfo.matchAll(/^\S+ \S+ \S+ (\S+) (\S+) .* - (cgroup2?) \S+ (\S+)$/gm)];

  function locate(controller: Controller): Cgroup | undefined {
    const lists = (names = ''): boolean => names.split(',').includes(controller);
    const inV1 = entries.find(([, names]) => lists(names));
    const path = (inV1 ?? entries.find(([, names]) => names === ''))?.[2];
    for (const [, root = '', mountPoint = '', type, options] of mounts) {
      if (!path?.startsWith('/') || path.startsWith('/..')) continue;
      if (inV1 ? type !== 'cgroup' || !lists(options) : type !== 'cgroup2') continue;
      // In a container, the mount may show only a part of the tree.
      const below = relative(root, basename(path) === SERVER_GROUP ? dirname(path) : path);
      if (!below.startsWith('..')) return { folder: join(mountPoint, below), version: inV1 ? 1 : 2 };
    }
    return undefined;
  }
  return Object.fromEntries(CONTROLLERS.map((controller) => [controller, locate(controller)]));
}

export async function takesChildren({ folder, version }: Cgroup, controller: Controller): Promise<boolean> {
  if (version === 2 && !(await delegate(folder, controller))) return false;
  const trial = join(folder, `tollgate-${randomHex(16)}`);
  await mkdir(trial);
  await rmdir(trial);
  return true;
}

/** Enables a controller for child groups, but only if the server is alone in its group, unlike in a login session. */
async function delegate(folder: string, controller: Controller): Promise<boolean> {
  const words = async (name: string): Promise<string[]> =>
    (await readFile(join(folder, `cgroup.${name}`), 'utf8')).match(/\S+/g) ?? [];
  const delegated = await words('subtree_control');
  if (delegated.includes('memory') && delegated.includes(controller)) return true;
  if (!(await words('controllers')).includes(controller)) return false;
  if ((await words('procs')).some((pid) => pid !== String(process.pid))) return false;
  await mkdir(join(folder, SERVER_GROUP), { recursive: true });
  await writeFile(join(folder, SERVER_GROUP, 'cgroup.procs'), String(process.pid));
  await writeFile(join(folder, 'cgroup.subtree_control'), `+${controller}`);
  if (controller === 'cpu')
    await writeFile(join(folder, SERVER_GROUP, 'cpu.weight'), String(SERVER_CPU_WEIGHT));
  return true;
}
