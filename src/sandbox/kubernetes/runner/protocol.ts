import type { NamedPort } from './entrance.ts';

// The server copies this folder into every pod, so it imports nothing from outside it.

/**
 * A runner opens one TLS connection for each channel, with a key that only its sandbox has. The identity that goes
 * with the key names the sandbox and the channel.
 */
export const TLS_OPTIONS = { ciphers: 'ECDHE-PSK-CHACHA20-POLY1305', maxVersion: 'TLSv1.2' } as const;

/** A runner makes further channels wait their turn, since the server hangs up on a pod that begins far more. */
export const HANDSHAKES_AT_ONCE = 16;

export type ChannelName =
  | 'control'
  | 'stdin'
  | 'stdout'
  | 'stderr'
  | 'egress'
  /** The two answers to a `dial`, with its number. */
  | `dialled-${number}`
  | `refused-${number}`;

/** How long after the other end has gone silent a connection is tested. Ten more seconds end it. */
export const KEEP_ALIVE_MS = 10_000;

export interface Address {
  host: string;
  port: number;
}

/** A file beside the runner. */
export const TICKET_FILE = 'ticket.json';

export interface Ticket {
  server: Address;
  sandbox: string;
  key: string;
  /** Folders that the image must have. */
  folders: string[];
}

/** The runner's first line on the control channel. */
export interface Greeting {
  /** It listens here until the command starts, so that the server can show that nothing gets in. */
  canaryPort: number;
  missingFolders: string[];
}

export interface Start {
  argv: [string, ...string[]];
  env: Record<string, string>;
  processes: number;
  /** The largest file, and so the most that deleted files may hold open. Absent if the disk is not limited. */
  fileBytes: number | undefined;
  /** Absent for a sandbox with no way out. */
  egress: { proxyPort: number; dnsPort: number; named: NamedPort[] } | undefined;
}

/** The server's lines on the control channel. Only `probe` is answered there, with the addresses that were reached. */
export type ControlMessage =
  | { type: 'probe'; addresses: Address[] }
  | ({ type: 'start' } & Start)
  | { type: 'dial'; id: number; port: number }
  | { type: 'resize'; columns: number; rows: number }
  | { type: 'stop' | 'kill' };
