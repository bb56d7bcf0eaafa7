import { existsSync, readFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { formatBytes } from '../../base/limits.ts';
import type { Finding, SandboxLimits } from '../driver.ts';
import { Unavailable } from '../errors.ts';
import type { Cgroups } from './cgroup-parents.ts';

/** Programs from the host's /usr/bin that start a sandbox, with their Debian packages. */
const HELPERS = { perl: 'perl-base', setpriv: 'util-linux', prlimit: 'util-linux' };

// Ubuntu's own optional profile for bubblewrap withholds the capabilities that a server run by root drops.
const APPARMOR_FIX =
  "AppArmor restricts them here, as on Ubuntu 24.04. Exempt bubblewrap with: echo 'abi <abi/4.0>, profile bwrap " +
  "/usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap";

/** Kernel settings that forbid user namespaces when they have this value. */
const RESTRICTIONS = [
  ['user.max_user_namespaces', '0', 'Run: sudo sysctl user.max_user_namespaces=15000'],
  ['kernel.unprivileged_userns_clone', '0', 'Run: sudo sysctl kernel.unprivileged_userns_clone=1'],
  ['kernel.apparmor_restrict_unprivileged_userns', '1', APPARMOR_FIX],
] as const;

/** By some words of bubblewrap's. */
const FIXES = [
  ['Unknown option', 'Install bubblewrap 0.8 or newer.'],
  ['SECCOMP', 'This kernel or emulator has no seccomp. To do without, set sandbox.seccomp = false.'],
] as const;

const CGROUP_FIX =
  'Give the server a cgroup of its own: set Delegate=yes in its systemd unit, or start it with: ' +
  'systemd-run --user --scope -p Delegate=yes tollgate serve';

function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}

/** The path of bubblewrap, once everything that it needs is known to be installed. */
export function findBubblewrap(): string {
  const failed = programFindings().filter(({ status }) => status === 'failed');
  const bwrap = findOnPath('bwrap');
  if (bwrap && failed.length === 0) return bwrap;
  throw new Unavailable(
    failed.map(({ detail }) => detail).join(' '),
    failed.map(({ fix }) => fix).join('; '),
  );
}

export function programFindings(): Finding[] {
  if (process.platform !== 'linux') {
    const detail = `Sandboxes need Linux, and this is ${process.platform}.`;
    return [
      {
        name: 'linux',
        status: 'failed',
        detail,
        fix: 'Use a server elsewhere with "tollgate login URL". Run one on Linux, or in its Docker image (docs/docker.md).',
      },
    ];
  }
  function finding(name: string, path: string | undefined, debianPackage: string): Finding {
    if (path && existsSync(path)) return { name, status: 'ok', detail: path };
    const fix = `On Debian or Ubuntu, run: sudo apt-get install ${debianPackage}`;
    return { name, status: 'failed', detail: `The server lacks ${name}.`, fix };
  }
  return [
    finding('bubblewrap', findOnPath('bwrap'), 'bubblewrap'),
    ...Object.entries(HELPERS).map(([name, debianPackage]) =>
      finding(name, `/usr/bin/${name}`, debianPackage),
    ),
  ];
}

/** Explains a trial sandbox that did not start, from what bubblewrap printed. */
export function isolationFailure(stderr: string, sysctl = readSysctl): Finding {
  const said = stderr.trim().split('\n')[0] ?? '';
  const restriction = RESTRICTIONS.find(([name, value]) => sysctl(name) === value)?.[2];
  const fix =
    FIXES.find(([words]) => said.includes(words))?.[1] ??
    `Allow unprivileged user namespaces. ${restriction ?? 'In a container, set --security-opt to each of seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.'}`;
  return {
    name: 'isolation',
    status: 'failed',
    detail: `bubblewrap could not isolate a process (${said}).`,
    fix,
  };
}

export function networkFinding(redirects: boolean | undefined): Finding {
  const name = 'network';
  const detail = 'Programs that ignore proxy variables reach the proxy';
  if (redirects) return { name, status: 'ok', detail: `${detail} by any name, address and port.` };
  return {
    name,
    status: 'warning',
    detail: `${detail} only by name, since the kernel lacks nftables' tproxy or socket match.`,
    fix: 'Run: sudo modprobe -a nft_tproxy nft_socket',
  };
}

export function limitFindings(
  { memory, pids, cpu }: Cgroups,
  { memoryBytes, processes }: SandboxLimits,
): Finding[] {
  const size = formatBytes(memoryBytes);
  return [
    memory
      ? {
          name: 'memory limit',
          status: 'ok',
          detail: `${size} for each sandbox, by cgroup v${memory.version}: a hard limit`,
        }
      : {
          name: 'memory limit',
          status: 'warning',
          detail: `${size} of private memory for each process, by rlimit. Not a hard limit: nothing limits a sandbox's total.`,
          fix: CGROUP_FIX,
        },
    {
      name: 'process limit',
      status: 'ok',
      detail: `${processes} for each sandbox, by ${pids ? `cgroup v${pids.version}` : 'rlimit'}: a hard limit`,
    },
    cpu
      ? {
          name: 'processor limit',
          status: 'ok',
          detail: `an equal share for each busy sandbox, by cgroup v${cpu.version}: a hard limit`,
        }
      : {
          name: 'processor limit',
          status: 'warning',
          detail:
            'A sandbox with many busy processes has their priority lowered. Not a hard limit: hostile code can evade it.',
          fix: CGROUP_FIX,
        },
  ];
}

function readSysctl(name: string): string | undefined {
  const path = `/proc/sys/${name.replace('.', '/')}`;
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
}
