import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { foldersAbove } from '../../base/paths.ts';
import { ENTRY_UNDER_ETC, entryCommand } from '../command.ts';
import { HOME_DIR, type SandboxSpec } from '../driver.ts';
import { withTools } from '../toolbox/scripts.ts';
import type { Confinement } from './confinement.ts';
import { ENTRY_SCRIPT, OPTIONS_FD, SECCOMP_FD } from './entry-script.ts';
import { ETC_COPY_DIR, type EtcCopy, linksAround } from './etc-copy.ts';
import { overlayOptions } from './image-layers.ts';
import { bind, type Mount } from './mounts.ts';
import { networkHelper } from './network-helper.ts';
import type { Redirection } from './redirection.ts';

/** The host user that sandboxes run as when the server is root. Debian reserves the id, so no account has it. */
export const UNPRIVILEGED_ID = 65_533;

export const BASE_ETC_FILES: Record<string, string> = {
  passwd: `agent:x:1000:1000:Agent:${HOME_DIR}:/bin/bash\nnobody:x:65534:65534:Nobody:/:/usr/sbin/nologin\n`,
  group: 'agent:x:1000:\nnogroup:x:65534:\n',
  hosts: '127.0.0.1 localhost sandbox\n::1 localhost\n',
  'resolv.conf': 'nameserver 127.0.0.1\n',
  [ENTRY_UNDER_ETC]: ENTRY_SCRIPT,
};

/** A sandbox sees these as they are now, since they change without any package. The rest of /etc is a copy. */
const SHARED_ETC = ['/etc/alternatives', '/etc/ld.so.cache'];

// Runs on the host, so that bubblewrap starts inside its cgroups or not at all. Should the whole machine run
// short of memory, the score has the kernel kill a sandbox rather than the server.
const JOIN_CGROUPS = `
while [ "$1" != -- ]; do echo 0 >"$1" || exit; shift; done; shift
echo 1000 >/proc/self/oom_score_adj
unset PWD; exec "$@"`;

/** For an outer stage. The inner one looks its child up in /proc, and in a container the host's has no such number. */
const OWN_PROCESSES = ['--unshare-pid', '--proc', '/proc'];

export interface CommandLine {
  argv: [string, ...string[]];
  /** To be written to OPTIONS_FD, which keeps placeholders out of the host's process list. */
  options: string;
  /** To be written to SECCOMP_FD. */
  filter: Buffer | undefined;
}

interface Host {
  bwrap: string;
  isRoot: boolean;
  /** Folders under /usr that the sandbox must not see. */
  hidden: string[];
  etc: EtcCopy;
  confinement: Confinement;
  fileBytes: number | undefined;
  filter: Buffer | undefined;
  /** Absent for a sandbox with no way out. */
  redirection: Redirection | undefined;
}

export function commandLine(spec: SandboxSpec, ownMounts: Mount[], host: Host): CommandLine {
  const shared = SHARED_ETC.filter((path) => existsSync(path)).map(
    (path): Mount => ({ source: path, target: path, access: 'read' }),
  );
  const mounts: Mount[] = spec.image
    ? ownMounts
    : [...shared, { source: host.etc.folder, target: ETC_COPY_DIR, access: 'read' }, ...ownMounts];
  const { joinFiles, rlimits } = host.confinement;
  const bwrap: CommandLine['argv'] = [
    '/bin/sh',
    '-c',
    JOIN_CGROUPS,
    'sandbox',
    ...joinFiles,
    '--',
    host.bwrap,
  ];
  // Set inside the sandbox's user namespace, the limit on processes counts that sandbox's alone.
  const prlimit = rlimits.length > 0 ? [withTools(spec, '/usr/bin/prlimit'), ...rlimits, '--'] : [];
  const { filter } = host;
  const seccomp = filter ? ['--seccomp', String(SECCOMP_FD)] : [];
  const entry = [
    ...seccomp,
    '--args',
    String(OPTIONS_FD),
    '--',
    ...prlimit,
    ...entryCommand(spec, host.fileBytes),
  ];
  // An outer stage makes the network, since nothing in the sandbox may have the capabilities to set it up.
  const network = host.redirection ? ['--unshare-net', '--', ...networkHelper(host.redirection)] : ['--'];
  if (!host.isRoot) {
    const outer = [
      ...['--die-with-parent', '--unshare-user', '--dev-bind', '/', '/', ...OWN_PROCESSES],
      ...['--cap-add', 'CAP_NET_ADMIN', '--cap-add', 'CAP_NET_BIND_SERVICE', ...network],
      host.bwrap,
    ];
    const argv: CommandLine['argv'] = [...bwrap, ...(host.redirection ? outer : []), ...entry];
    return { argv, options: isolation(spec, mounts, host), filter };
  }

  // Started by root, a sandbox's user would be the host's root. So an outer stage puts each source where an
  // unprivileged user can reach it, and drops to that user. Its pid namespace ties both stages to the server's life.
  const stage = (index: number): string => `/stage/${index}`;
  const id = String(UNPRIVILEGED_ID);
  return {
    argv: [
      ...bwrap,
      ...['--die-with-parent', ...OWN_PROCESSES, ...systemFolders(host)],
      ...['--dev', '/dev', '--dir', '/tmp', '--dir', '/stage'],
      // Bubblewrap covers parts of root's /proc, and Linux lets a user mount another only beside one that is whole.
      ...['--bind', '/proc', '/stage/proc'],
      ...['--ro-bind', host.bwrap, '/stage/bwrap'],
      ...mounts.flatMap((mount, index) => bind({ ...mount, target: stage(index) })),
      ...network,
      ...['/usr/bin/setpriv', '--reuid', id, '--regid', id, '--clear-groups', '/stage/bwrap', ...entry],
    ],
    options: isolation(
      spec,
      mounts.map((mount, index) => ({ ...mount, source: stage(index) })),
      { ...host, hidden: [] },
    ),
    filter,
  };
}

/** A prefix that lets a command ignore the permissions of the user's own files, and write only in `folders`. */
export function overridingModes(bwrap: string, folders: string[]): string[] {
  return [
    ...[
      bwrap,
      '--unshare-user',
      '--uid',
      '0',
      '--gid',
      '0',
      '--cap-add',
      'CAP_DAC_OVERRIDE',
      '--die-with-parent',
    ],
    ...systemFolders({ hidden: [] }),
    ...folders.flatMap((folder) => ['--bind', folder, folder]),
    '--',
  ];
}

function isolation(spec: SandboxSpec, mounts: Mount[], host: Host): string {
  // These folders use memory. Even when both are full a quarter is left, so a write fails before a process is killed.
  const inMemory = (path: string, share: number): string[] => [
    '--size',
    String(Math.ceil(host.confinement.limits.memoryBytes * share)),
    '--tmpfs',
    path,
  ];
  const layers = mounts.filter(({ target }) => target === '/');
  const isInstalling = spec.image?.changes?.areWritable;
  const user = isInstalling
    ? ['--uid', '0', '--gid', '0', '--cap-add', 'CAP_DAC_OVERRIDE']
    : ['--uid', '1000', '--gid', '1000'];
  const options = [
    ...['--unshare-all', '--unshare-user', '--disable-userns', ...user],
    ...(host.redirection ? ['--share-net'] : []),
    ...['--die-with-parent', '--new-session', '--hostname', 'sandbox'],
    ...(spec.image ? overlayOptions(layers) : [...systemFolders(host), ...etcAround(mounts, host.etc)]),
    ...['--proc', '/proc', '--dev', '/dev', ...inMemory('/tmp', 1 / 2), ...inMemory('/dev/shm', 1 / 4)],
    ...mounts.filter((mount) => !layers.includes(mount)).flatMap(bind),
    ...['/dev', ...(spec.image ? [] : ['/', ...host.hidden])].flatMap((path) => ['--remount-ro', path]),
    ...['--chdir', '/', '--clearenv'],
    ...Object.entries(spec.env).flatMap(([name, value]) => ['--setenv', name, value]),
  ];
  // NUL separates the options, so one inside a value would let that value add options of its own.
  if (options.some((option) => option.includes('\0'))) {
    throw new Error('A sandbox option holds a NUL character');
  }
  return options.map((option) => `${option}\0`).join('');
}

function etcAround(mounts: Mount[], etc: EtcCopy): string[] {
  const mounted = mounts.flatMap(({ target }) => /^\/etc\/(.+)/.exec(target)?.[1] ?? []);
  // Programs read the name of the time zone from the target of /etc/localtime.
  const targetOf = (name: string): string => etc.links.get(name) ?? `${ETC_COPY_DIR}/${name}`;
  return [
    ...['', ...new Set(mounted.flatMap(foldersAbove))].flatMap((folder) => ['--dir', `/etc/${folder}`]),
    ...linksAround(etc, mounted).flatMap((name) => ['--symlink', targetOf(name), `/etc/${name}`]),
  ];
}

function systemFolders({ hidden }: Pick<Host, 'hidden'>): string[] {
  const aroundUsr = ['/bin', '/sbin', '/lib', '/lib64'].flatMap((path) => {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (!entry) return [];
    return entry.isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path];
  });
  return ['--ro-bind', '/usr', '/usr', ...aroundUsr, ...hidden.flatMap((path) => ['--tmpfs', path])];
}
