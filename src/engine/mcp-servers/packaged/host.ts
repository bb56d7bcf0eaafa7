import type { AttemptResult, Gate } from '../../../egress/gate.ts';
import type { SandboxProcess, SandboxSpec } from '../../../sandbox/driver.ts';
import type { ServerUse } from '../mcp-server.ts';

/** What packaged servers need from the platform: the way to the proxy, and the audit log. */
export interface PackageHost {
  /** The variables that every sandbox has, and that no import can set. */
  fixedVariables: string[];
  /** Starts a sandbox whose only way out is `gate`. `hosts` are those that it is meant to reach. */
  spawn(spec: SandboxSpec, gate: Gate, hosts: string[]): Promise<SandboxProcess>;
  /** Throws if a log that the request belongs in is full. */
  requireRoom(use: ServerUse): Promise<void>;
  /** In the toolkit's log, and in that of the session which called, if one did. */
  record(use: ServerUse, result: AttemptResult): void;
}
