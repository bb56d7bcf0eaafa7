import type { Socket } from 'node:net';
import type { Duplex, Readable, Writable } from 'node:stream';
import { SECOND } from '../base/clock.ts';
import type { TollgateError } from '../base/errors.ts';
import type { DiskUsage, VolumeEntry } from './volumes.ts';

declare module '../base/parts.ts' {
  interface AllParts {
    sandboxes: SandboxDriver;
  }
}

/** Inside every sandbox: where the proxy and DNS listen, and where `programs` and `node` are. */
export const PROXY_PORT = 3128;
export const DNS_PORT = 53;
export const PROGRAMS_DIR = '/opt/tollgate/bin';
export const HOME_DIR = '/home/agent';
export const WORKSPACE_DIR = '/workspace';

export interface SandboxLimits {
  /** Files in /tmp and /dev/shm count too. */
  memoryBytes: number;
  /** Threads count too, as do the driver's own helpers: about ten. */
  processes: number;
}

/** What some volumes may hold together. On a disk that is short of room they may hold less. */
export interface DiskQuota {
  /** They need not all be mounted. Give the same ones in the same order each time. */
  volumes: string[];
  limitBytes: number;
  /** For the message: the limit's name, whose files they are, and what to do, as a sentence with no full stop. */
  setting: string;
  files: string;
  remedy: string;
  /** Lets the sandbox start when the volumes are over the limit, so that it can clean up. It is stopped if they grow. */
  mayStartOverLimit?: boolean;
  /** The command writes its input to disk, and removes it if asked to end. So it is stopped gently, and not killed. */
  isUpload?: boolean;
  /** How many copies of an upload the disk must have room for while it is put in place. 1 if omitted. */
  copies?: number;
}

interface TerminalSize {
  columns: number;
  rows: number;
}

/** The server's processor, as images and Kubernetes name it. */
export const IMAGE_ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;

/** An OCI image as a sandbox's root. */
interface SandboxImage {
  /** With its digest. A cluster pulls the image by this. */
  reference: string;
  /** Where the server unpacked it, in the data folder. A cluster needs none. */
  folder?: string | undefined;
  /** From an absolute path to a file that package managers need. It is there while `changes` are writable. */
  files?: Record<string, string>;
  /** The folders that it declares with VOLUME. */
  volumes?: string[];
  /**
   * A volume that holds changes to the image. While they are writable, the command is root and can install packages,
   * and no other sandbox may have them. A cluster ignores them: its root is always read-only.
   */
  changes?: { volume: string; areWritable: boolean };
}

export interface SandboxSpec {
  command: string[];
  /** Without it, the sandbox has the programs of the server's machine. */
  image?: SandboxImage | undefined;
  /** Set for a training job or a deployment, which a cluster runs as an object of that kind. */
  workload?: 'job' | 'deployment';
  /** Gives up a start that has to wait. It does nothing once `spawn` has returned. */
  signal?: AbortSignal;
  /** Runs the command on a terminal that is made inside. `stdin` is then its keyboard, and `stdout` its screen. */
  terminal?: TerminalSize | undefined;
  cwd: string;
  /** The whole environment. Nothing is inherited. */
  env: Record<string, string>;
  /** From a path inside to the volume that is mounted there, writable. */
  volumes: Record<string, string>;
  /** From a path inside to the volume that is mounted there, read-only. */
  readOnlyVolumes?: Record<string, string>;
  /** Folders or files of the machine or the image, each read-only at its own absolute path. No environment may name one. */
  hostFolders?: string[];
  /** From a path inside to a folder that the server itself filled in its data folder, read-only. */
  dataFolders?: Record<string, string>;
  /** NVIDIA GPUs, by their index on the machine or in the driver's `cluster.gpus`. Inside, they are numbered from 0. */
  gpus?: number[];
  /** In place of the operator's limits for one sandbox. */
  limits?: Partial<SandboxLimits>;
  /** Without it, nothing limits what the command writes. `spawn` throws `out_of_disk` if it is already exceeded. */
  disk?: DiskQuota | undefined;
  /** From a path under /etc, such as `tollgate/mcp.json`, to the content of a read-only file. */
  etcFiles?: Record<string, string | Buffer>;
  /** From a name in PROGRAMS_DIR to an executable or a package's folder on the server. On a cluster, it must be in the data folder. */
  programs?: Record<string, string>;
  /**
   * Gets each connection made to PROXY_PORT. One made straight to a host comes too, after a CONNECT that has the header
   * `tollgate-direct`. Without this, the sandbox has no way out at all, and is not to be dialled.
   */
  onEgress?: (connection: Socket) => void;
  /** Patterns such as `db.example:5432`, for a driver that must know which ports to listen on. They allow nothing. */
  namedHosts?: string[];
}

/** Anyone may read it, and run it if it is a script. */
export function modeOfEtcFile(content: string | Buffer): number {
  return typeof content === 'string' && content.startsWith('#!') ? 0o555 : 0o444;
}

export interface SandboxProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** The command's exit code, once every process in the sandbox is gone. Both outputs must be read. */
  exited: Promise<number>;
  /** Whether a process in the sandbox was killed for passing the memory limit. Settles with `exited`. */
  ranOutOfMemory: Promise<boolean>;
  /** How many have been so far. Absent where passing the limit ends the whole sandbox. */
  memoryKills?(): Promise<number>;
  /** Set if the sandbox was stopped for exceeding its `disk`. Settles with `exited`. */
  outOfDisk: Promise<TollgateError | undefined>;
  /** Whether the cluster took the sandbox away, as when it drains a node. Settles with `exited`. */
  wasEvicted?: Promise<boolean>;
  /**
   * Connects to a TCP port of the sandbox's 127.0.0.1 or ::1, and never to anything outside it. Throws
   * `upstream_unreachable` if nothing listens there or the sandbox has ended. The stream ends with the sandbox.
   */
  dial(port: number): Promise<Duplex>;
  /** Does nothing without a terminal. */
  resize(size: TerminalSize): void;
  /** Only in a kept sandbox. Kills the command, and leaves running what it started in sessions of their own. */
  dismiss?(): void;
  /** Asks everything in the sandbox to end, and kills what has not shortly after. */
  stop(): void;
}

/** One line of `tollgate doctor`. Only `failed` keeps agents from running. */
export interface Finding {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  fix?: string;
}

/**
 * Runs untrusted commands with no network, no sight of the host's data and none of each other. Volumes are
 * opaque: an agent can plant links in one, so only a sandbox may open a file inside it.
 */
export interface SandboxDriver {
  /** Set if sandboxes run on other machines, which have their own programs and these GPUs. */
  readonly cluster?: { gpus: { type: string; perNode: number }[] };
  /** Throws `sandbox_unavailable`, with the cause and the fix, unless isolation works here. */
  check(): Promise<void>;
  /** Likewise, unless a sandbox can have an image. */
  checkImages?(): Promise<void>;
  /** Each prerequisite, and how each limit is enforced. */
  diagnose(): Promise<Finding[]>;
  /** `links` are symbolic links to begin with, from a name at the volume's root to its target. */
  createVolume(id: string, links?: Record<string, string>): Promise<void>;
  /** Does nothing if there is no such volume. */
  deleteVolume(id: string): Promise<void>;
  measureVolumes(ids: string[]): Promise<DiskUsage>;
  /** Takes no time, whatever the size. False if there is nothing to move. Give `size` unless it was only just written. */
  moveEntry(from: VolumeEntry, to: VolumeEntry, size?: DiskUsage): Promise<boolean>;
  spawn(spec: SandboxSpec): Promise<SandboxProcess>;
  /**
   * Removes what a server instance that has stopped left behind, and throws if another's sandboxes could not be told
   * to end. An instance's last call is for itself.
   */
  collect(instanceId: string): Promise<void>;
}

export const TIME_TO_CONNECT_MS = 10 * SECOND;
