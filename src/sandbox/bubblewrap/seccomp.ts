import { constants } from 'node:os';
import type { Finding } from '../driver.ts';

/** A call's number on x86-64, and on arm64 if it has one there. */
type Numbers = [x64: number, arm64?: number];

/**
 * The parts of the kernel that exploits favour and that daily work does without. ptrace is not among them: debuggers
 * and sanitizers need it, and it reaches only the sandbox's own processes, which all have this filter.
 */
const REFUSED = {
  io_uring: { io_uring_setup: [425, 425], io_uring_enter: [426, 426], io_uring_register: [427, 427] },
  perf: { perf_event_open: [298, 241] },
  bpf: { bpf: [321, 280] },
  userfaultfd: { userfaultfd: [323, 282] },
  keyrings: { add_key: [248, 217], request_key: [249, 218], keyctl: [250, 219] },
} satisfies Record<string, Record<string, Numbers>>;

/** These need a capability, or show the whole machine. No setting allows them. */
const ADMINISTRATION: Record<string, Numbers> = {
  mount: [165, 40],
  umount2: [166, 39],
  pivot_root: [155, 41],
  open_tree: [428, 428],
  move_mount: [429, 429],
  fsopen: [430, 430],
  fsconfig: [431, 431],
  fsmount: [432, 432],
  fspick: [433, 433],
  mount_setattr: [442, 442],
  open_tree_attr: [467, 467],
  setns: [308, 268],
  init_module: [175, 105],
  finit_module: [313, 273],
  delete_module: [176, 106],
  kexec_load: [246, 104],
  kexec_file_load: [320, 294],
  open_by_handle_at: [304, 265],
  fanotify_init: [300, 262],
  syslog: [103, 116],
  quotactl: [179, 60],
  quotactl_fd: [443, 443],
  acct: [163, 89],
  swapon: [167, 224],
  swapoff: [168, 225],
  reboot: [169, 142],
  iopl: [172],
  ioperm: [173],
  modify_ldt: [154],
  uselib: [134],
};

const CHANGES_OF_USER: Record<string, Numbers> = {
  chown: [92],
  fchown: [93, 55],
  lchown: [94],
  fchownat: [260, 54],
  setuid: [105, 146],
  setgid: [106, 144],
  setreuid: [113, 145],
  setregid: [114, 143],
  setgroups: [116, 159],
  setresuid: [117, 147],
  setresgid: [119, 149],
  setfsuid: [122, 151],
  setfsgid: [123, 152],
};

const CLONE3: Numbers = [435, 435];
const TAKE_CLONE_FLAGS: Record<string, Numbers> = { clone: [56, 220], unshare: [272, 97] };
const TAKE_A_FAMILY: Record<string, Numbers> = { socket: [41, 198], socketpair: [53, 199] };

/** Every CLONE_NEW flag but that of time, whose bit `clone` reads as part of a signal. */
const NEW_NAMESPACES = 0x7e02_0000;
/** Unix, IPv4, IPv6 and netlink. Another, such as vsock, may lead out of a network namespace. */
const SOCKET_FAMILIES = [1, 2, 10, 16];
/** The calls of x32 have x86-64's architecture, and this added to their numbers. */
const FIRST_X32_CALL = 0x4000_0000;

const ARCHITECTURES: Record<string, { id: number; column: number }> = {
  x64: { id: 0xc000_003e, column: 0 },
  arm64: { id: 0xc000_00b7, column: 1 },
};

type Feature = keyof typeof REFUSED;
export const FEATURES = Object.keys(REFUSED) as [Feature, ...Feature[]];

/** `sandbox.seccomp` and `sandbox.seccomp_allow`. */
export interface Seccomp {
  isOn: boolean;
  allowed: Feature[];
}

// Classic BPF, over the kernel's seccomp_data. A jump skips so many instructions.
type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];
const OFFSETS = { call: 0, architecture: 4, firstArgument: 16 };
const JUMPS = { equals: 0x15, atLeast: 0x35, hasAnyOf: 0x45 };
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff_0000];
const KILL: Instruction = [0x06, 0, 0, 0x8000_0000];
const { EAFNOSUPPORT, ENOSYS, EPERM } = constants.errno;

const load = (field: keyof typeof OFFSETS): Instruction => [0x20, 0, 0, OFFSETS[field]];
const answer = (errno: number): Instruction => [0x06, 0, 0, 0x0005_0000 | errno];

function when(test: keyof typeof JUMPS, operand: number, ...body: Instruction[]): Instruction[] {
  return [[JUMPS[test], 0, body.length, operand], ...body];
}

/**
 * A filter for bubblewrap's `--seccomp`, or undefined if none is called for. With `feignsRoot`, changes of owner and
 * user succeed and do nothing: packages make them as they install, and a sandbox has only one user.
 */
export function seccompFilter({ isOn, allowed }: Seccomp, feignsRoot: boolean): Buffer | undefined {
  const known = ARCHITECTURES[process.arch];
  if (!known || !(isOn || feignsRoot)) return;
  const on = (calls: Record<string, Numbers>, ...body: Instruction[]): Instruction[] =>
    Object.values(calls).flatMap(({ [known.column]: call }) => (call ? when('equals', call, ...body) : []));

  // Told that the kernel lacks a call, a program falls back to an older one.
  const refusals = [
    ...when('atLeast', FIRST_X32_CALL, answer(ENOSYS)),
    ...FEATURES.flatMap((feature) => (allowed.includes(feature) ? [] : on(REFUSED[feature], answer(ENOSYS)))),
    ...on(ADMINISTRATION, answer(EPERM)),
    // Its flags are in memory, which a filter cannot read.
    ...on({ CLONE3 }, answer(ENOSYS)),
    ...on(TAKE_CLONE_FLAGS, load('firstArgument'), ...when('hasAnyOf', NEW_NAMESPACES, answer(EPERM)), ALLOW),
    ...on(
      TAKE_A_FAMILY,
      load('firstArgument'),
      ...SOCKET_FAMILIES.flatMap((family) => when('equals', family, ALLOW)),
      answer(EAFNOSUPPORT),
    ),
  ];
  const native = [
    load('call'),
    ...(feignsRoot ? on(CHANGES_OF_USER, answer(0)) : []),
    ...(isOn ? refusals : []),
    ALLOW,
  ];
  // A 32-bit program numbers its calls differently, so it would get round every rule.
  return assemble([load('architecture'), ...when('equals', known.id, ...native), isOn ? KILL : ALLOW]);
}

function assemble(program: Instruction[]): Buffer {
  const bytes = Buffer.alloc(program.length * 8);
  for (const [index, [code, skipIfTrue, skipIfFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, index * 8);
    bytes.writeUInt8(skipIfTrue, index * 8 + 2);
    bytes.writeUInt8(skipIfFalse, index * 8 + 3);
    bytes.writeUInt32LE(operand, index * 8 + 4);
  }
  return bytes;
}

export function seccompFinding({ isOn, allowed }: Seccomp): Finding {
  const name = 'seccomp';
  if (!isOn) {
    const fix = 'Remove sandbox.seccomp from tollgate.toml. sandbox.seccomp_allow can allow single features.';
    return { name, status: 'warning', detail: 'Off: a sandbox can make every system call.', fix };
  }
  if (!ARCHITECTURES[process.arch]) {
    const detail = `There is a seccomp filter for x64 and arm64, and none for ${process.arch}.`;
    return { name, status: 'failed', detail, fix: 'To do without, set sandbox.seccomp = false.' };
  }
  const refused = [...FEATURES.filter((feature) => !allowed.includes(feature)), 'mounts', 'namespaces'];
  return { name, status: 'ok', detail: `refuses ${refused.join(', ')} and rare kinds of socket` };
}
