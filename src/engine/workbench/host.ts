import type { Peers } from '../../base/peers.ts';
import type { Instance } from '../../base/work/instance.ts';
import type { Gate } from '../../egress/gate.ts';
import type { SandboxDriver, SandboxProcess, SandboxSpec } from '../../sandbox/driver.ts';

/** Paths inside a workbench. */
export const HOME = '/home/user';
export const MOUNT = '/mnt/files';

/** What a sandbox is for. One for `files` has no network. */
type Purpose = 'workbench' | 'browser' | 'files';

/** Whose a tool session is. `ownerId` is null if no session owns it. */
export interface Owners {
  workspaceId: string;
  ownerId: string | null;
}

/** Sandboxes for workbenches and browsers, on the terms of whoever owns the tool session. */
export interface WorkbenchHost {
  instance: Instance;
  peers: Peers;
  sandboxes: SandboxDriver;
  /** The sandbox is gone when this returns. `use` must end once `stopped` aborts. `onAttempt` is told of each request. */
  withSandbox<Result>(
    owners: Owners,
    purpose: Purpose,
    spec: SandboxSpec,
    use: (process: SandboxProcess, stopped: AbortSignal) => Promise<Result>,
    onAttempt?: Gate['record'],
  ): Promise<Result>;
  /** Throws unless a cell may start. Call the result when the cell ends: it gives the reason if the owner stopped the cell. */
  beginCell(ownerId: string | null): Promise<() => Promise<string | undefined>>;
}
