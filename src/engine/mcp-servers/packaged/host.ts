import type { CallToolResult } from '@modelcontextprotocol/client';
import type { TollgateError } from '../../../base/errors.ts';
import type { AttemptResult, Gate } from '../../../egress/gate.ts';
import type { SandboxProcess, SandboxSpec } from '../../../sandbox/driver.ts';
import type { ServerUse } from '../mcp-server.ts';

/** What packaged servers need from the platform: the way to the proxy, and the audit log. */
export interface PackageHost {
  /** The variables that every sandbox has, and that no import can set. */
  fixedVariables: string[];
  /** Starts a sandbox whose only way out is `gate`. `hosts` are those that it is meant to reach. */
  spawn(spec: SandboxSpec, gate: Gate, hosts: string[]): Promise<SandboxProcess>;
  /**
   * Starts a sandbox on the terms of the calling tool session's workbench: under its owner's network rules, with no
   * secret, and stopped with its owner. `onAttempt` is told of each request.
   */
  spawnForSession(spec: SandboxSpec, use: ServerUse, onAttempt: Gate['record']): Promise<SandboxProcess>;
  /** Throws if a log that the request belongs in is full. */
  requireRoom(use: ServerUse): Promise<void>;
  /** In the toolkit's log, and in that of the session which called, if one did. */
  record(use: ServerUse, result: AttemptResult): void;
}

/** What one server's sandbox may reach, and what it was refused. */
export interface ServerNetwork {
  /** What stands in for the account's key. */
  readonly placeholder: string;
  /** Throws if the server could not work here. It is called before the package is fetched. */
  check?(): Promise<unknown>;
  spawn(spec: SandboxSpec): Promise<SandboxProcess>;
  /** Called before each use of the server. */
  begin?(use: ServerUse): void;
  /** Adds what the caller should know of the refusals. */
  withRefusals(result: CallToolResult): CallToolResult;
  /** The same for a use that failed. */
  explain?(failure: TollgateError): TollgateError;
  /** Called after a failure, with the server's words for it. Throws if the cause is a key that no longer works. */
  checkKey?(said: string): Promise<void>;
}
