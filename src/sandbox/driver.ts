import type { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';

/** Inside every sandbox: where the proxy listens, and where `programs` and `node` are. */
export const PROXY_PORT = 3128;
export const PROGRAMS_DIR = '/opt/tollgate/bin';
export const HOME_DIR = '/home/agent';
export const WORKSPACE_DIR = '/workspace';

export interface SandboxSpec {
  command: string[];
  cwd: string;
  /** The whole environment. Nothing is inherited. */
  env: Record<string, string>;
  /** From a path inside to the volume that is mounted there, writable. */
  volumes: Record<string, string>;
  /** From a path under /etc, such as `tollgate/mcp.json`, to the text of a read-only file. */
  etcFiles?: Record<string, string>;
  /** From a name in PROGRAMS_DIR to an executable on the server. */
  programs?: Record<string, string>;
  /** Gets each connection made to PROXY_PORT. Without it, the sandbox has no way out at all. */
  onEgress?: (connection: Socket) => void;
}

export interface SandboxProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** The command's exit code, once every process in the sandbox is gone. Both outputs must be read. */
  exited: Promise<number>;
  /** Asks everything in the sandbox to end, and kills what has not shortly after. */
  stop(): void;
}

/**
 * Runs untrusted commands with no network, no sight of the host's data and none of each other. Volumes are
 * opaque: an agent can plant links in one, so only a sandbox may open a path inside it.
 */
export interface SandboxDriver {
  /** Throws `sandbox_unavailable`, with the cause and the fix, unless isolation works here. */
  check(): Promise<void>;
  /** `links` are symbolic links to begin with, from a name at the volume's root to its target. */
  createVolume(id: string, links?: Record<string, string>): Promise<void>;
  /** Does nothing if there is no such volume. */
  deleteVolume(id: string): Promise<void>;
  spawn(spec: SandboxSpec): Promise<SandboxProcess>;
  /** Removes what a server instance that has stopped left behind. */
  collect(instanceId: string): Promise<void>;
}
