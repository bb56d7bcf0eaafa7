import { type Approval, type Run, type Session, type SessionEvent, Tollgate } from './index.ts';
import { Transport } from './transport.ts';

export type { Approval, Run, Session, SessionEvent };

/** The CLI's client, with short forms for following a run. The package does not export it. */
export class Client extends Tollgate {
  readonly http: Transport;

  constructor(url: string, apiKey: string) {
    super({ url, apiKey });
    this.http = new Transport(url, apiKey);
  }

  createSignInLink(): Promise<{ url: string }> {
    return this.keys.createSignInLink();
  }

  listAccounts(): ReturnType<Tollgate['accounts']['list']> {
    return this.accounts.list();
  }

  getApproval(id: string): Promise<Approval> {
    return this.approvals.get(id);
  }

  decide(id: string, action: 'approve' | 'deny'): Promise<Approval> {
    return this.approvals[action](id);
  }

  act(id: string, action: 'interrupt'): Promise<Session> {
    return this.sessions[action](id);
  }

  streamEvents(id: string, after: number): AsyncGenerator<SessionEvent> {
    return this.sessions.events(id, { after, follow: true });
  }
}
