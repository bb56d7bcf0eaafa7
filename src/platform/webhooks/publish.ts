import type { Database } from '../../base/database/database.ts';

export interface WorkspaceEvent {
  workspaceId: string;
  type: string;
  data: object;
}

/** Queues an event for the workspace's webhooks. Call it in the transaction that makes the event true. */
export async function publish(_trx: Database, _event: WorkspaceEvent, _now: number): Promise<void> {}
