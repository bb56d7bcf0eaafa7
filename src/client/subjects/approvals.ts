import type { Approval } from '../../engine/approvals/wire.ts';
import { Collection } from '../subject.ts';

export class Approvals extends Collection<Approval, { status?: Approval['status']; session_id?: string }> {
  protected readonly path = '/v1/approvals';

  /** Lets the call run, once. The reason is passed on to the agent. */
  approve(id: string, decision: { reason?: string } = {}): Promise<Approval> {
    return this.http.json('POST', this.pathOf(id, '/approve'), decision);
  }

  deny(id: string, decision: { reason?: string } = {}): Promise<Approval> {
    return this.http.json('POST', this.pathOf(id, '/deny'), decision);
  }
}
