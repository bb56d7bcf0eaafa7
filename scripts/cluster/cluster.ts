import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildImage } from './images.ts';
import { CACHE, type IMAGES, KUBECONFIG, STATE } from './layout.ts';
import { installPrograms } from './programs.ts';

const ENTER = `while read -r group; do echo 0 >"$group/cgroup.procs"; done <"$0/cgroups"
read -r unshare <"$0/unshare.pid"
exec nsenter --target $(cat "/proc/$unshare/task/$unshare/children") --all --wdns="$PWD" "$@"`;

const WAIT_UNTIL_READY = `kubectl wait --for=create node/node --timeout=3m &&
  kubectl wait --for=condition=Ready node/node --timeout=3m`;

/** The process that holds the cluster, if one runs. */
export function keeper(): number | undefined {
  try {
    const pid = Number(readFileSync(join(STATE, 'keeper.pid'), 'utf8'));
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('namespaces.sh') ? pid : undefined;
  } catch {
    return undefined;
  }
}

/** Unless it `staysUp`, the cluster ends with this process, however that ends. */
export async function start({ staysUp }: { staysUp: boolean }): Promise<void> {
  const env = { ...process.env, PATH: installPrograms() };
  rmSync(STATE, { recursive: true, force: true });
  mkdirSync(STATE, { recursive: true });
  const log = join(CACHE, 'last-start.log');
  const signal = staysUp ? 'clear' : 'TERM';
  const child = spawn('setpriv', ['--pdeathsig', signal, join(import.meta.dirname, 'namespaces.sh'), STATE], {
    env,
    detached: true,
    stdio: ['ignore', 'ignore', openSync(log, 'w')],
  });
  child.unref();
  while (child.exitCode === null && !existsSync(join(STATE, 'started'))) await sleep(100);
  if (child.exitCode !== null || runInside(['sh', '-c', WAIT_UNTIL_READY]) !== 0) {
    await stop();
    throw new Error(`The cluster did not start.\n${readFileSync(log, 'utf8')}`);
  }
  loadImage('pause');
  loadImage('sandbox');
}

export async function stop(): Promise<void> {
  const pid = keeper();
  if (pid) process.kill(pid);
  while (keeper()) await sleep(100);
}

/** Returns the command's exit code. */
export function runInside(command: string[]): number {
  const env = { ...process.env, PATH: installPrograms(), KUBECONFIG, KUBECACHEDIR: '/run/cluster/kubectl' };
  return spawnSync('sh', ['-c', ENTER, STATE, ...command], { env, stdio: 'inherit' }).status ?? 1;
}

export function loadImage(name: keyof typeof IMAGES): void {
  const archive = buildImage(name);
  const code = runInside(['ctr', '--namespace=k8s.io', 'images', 'import', archive]);
  rmSync(archive);
  if (code !== 0) throw new Error(`The ${name} image could not be loaded.`);
}
