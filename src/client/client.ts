import { Readable } from 'node:stream';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { Limits } from '../base/limits.ts';
import type { List } from '../base/paging.ts';
import type { Binding } from '../egress/bindings.ts';
import type { PlaceholderShape } from '../egress/placeholders.ts';
import type { ToolSessionInfo } from '../engine/api/session-wire.ts';
import type { ToolSessionSettings } from '../engine/tool-sessions/settings.ts';
import type { Approval } from '../platform/approvals/wire.ts';
import type { EgressEntry } from '../platform/audit/routes.ts';
import type { Environment } from '../platform/environments/routes.ts';
import type { HarnessInfo } from '../platform/harnesses/routes.ts';
import type { Account, ConnectRequest, ToolkitInfo } from '../platform/integrations/routes.ts';
import type { SecretInfo } from '../platform/secrets/routes.ts';
import type { SessionEvent } from '../platform/sessions/events.ts';
import type { Allowance } from '../platform/sessions/lifecycle.ts';
import type { Run, Session } from '../platform/sessions/wire.ts';
import { ApiError, Transport } from './transport.ts';

export type {
  Account,
  Allowance,
  Approval,
  EgressEntry,
  Environment,
  HarnessInfo,
  Run,
  Session,
  SessionEvent,
};

export type SessionAction = 'interrupt' | 'pause' | 'resume' | 'end';

const TOOL_SESSIONS = '/api/v3.1/tool_router/session';
const part = encodeURIComponent;

/** The `/v1` API. Its types are those of the server's own schemas. */
export class Client {
  /** For the routes that have no method here. */
  readonly http: Transport;

  constructor(url: string, key: string) {
    this.http = new Transport(url, key);
  }

  getLimits(): Promise<Limits> {
    return this.http.json('GET', '/v1/limits');
  }

  setSecret(
    name: string,
    value: string,
    bindings?: Binding[],
    placeholder?: Partial<PlaceholderShape>,
  ): Promise<SecretInfo> {
    return this.http.json('POST', '/v1/secrets', { name, value, bindings, placeholder });
  }

  listSecrets(): Promise<SecretInfo[]> {
    return this.http.all('/v1/secrets', ({ id }) => id);
  }

  deleteSecret(name: string): Promise<unknown> {
    return this.http.json('DELETE', `/v1/secrets/${part(name)}`);
  }

  getToolkit(slug: string): Promise<ToolkitInfo> {
    return this.http.json('GET', `/v1/integrations/composio/${part(slug)}`);
  }

  connect(toolkit: string, account: ConnectRequest): Promise<Account & { redirect_url: string | null }> {
    return this.http.json('POST', `/v1/integrations/composio/${part(toolkit)}/connect`, account);
  }

  listAccounts(): Promise<Account[]> {
    return this.http.all('/v1/integrations/composio', ({ account_id }) => account_id);
  }

  disconnect(accountId: string): Promise<{ message: string }> {
    return this.http.json('DELETE', `/v1/integrations/composio/${part(accountId)}`);
  }

  createSignInLink(): Promise<{ url: string }> {
    return this.http.json('POST', '/v1/sign_in_links');
  }

  /** A tool session with the workspace's own accounts, and a key for its MCP URL alone. */
  async createToolSession(settings: ToolSessionSettings): Promise<{ id: string; url: string; key: string }> {
    const { workspace } = await this.http.json<{ workspace: { id: string } }>('GET', '/v1/me');
    const { session_id: id, mcp } = await this.http.json<ToolSessionInfo>('POST', TOOL_SESSIONS, {
      ...settings,
      user_id: workspace.id,
    });
    const { key } = await this.http.json<{ key: string }>('POST', `${TOOL_SESSIONS}/${id}/keys`);
    return { id, url: mcp.url, key };
  }

  deleteToolSession(id: string): Promise<unknown> {
    return this.http.json('DELETE', `${TOOL_SESSIONS}/${part(id)}`);
  }

  listApprovals(status?: Approval['status']): Promise<Approval[]> {
    return this.http.all(`/v1/approvals${status ? `?status=${status}` : ''}`, ({ id }) => id);
  }

  getApproval(id: string): Promise<Approval> {
    return this.http.json('GET', `/v1/approvals/${part(id)}`);
  }

  decide(id: string, action: 'approve' | 'deny', reason?: string): Promise<Approval> {
    return this.http.json('POST', `/v1/approvals/${part(id)}/${action}`, { reason });
  }

  async listHarnesses(): Promise<HarnessInfo[]> {
    return (await this.http.json<List<HarnessInfo>>('GET', '/v1/harnesses')).data;
  }

  installHarness(name: string): Promise<HarnessInfo> {
    return this.http.json('POST', `/v1/harnesses/${part(name)}/install`);
  }

  async saveEnvironment(toml: string | Buffer): Promise<Environment> {
    const reply = await this.http.send('POST', '/v1/environments', {
      type: 'application/toml',
      content: toml,
    });
    return reply.json() as Promise<Environment>;
  }

  getEnvironment(idOrName: string): Promise<Environment> {
    return this.http.json('GET', `/v1/environments/${part(idOrName)}`);
  }

  createSession(environmentId: string, allowance: Allowance): Promise<Session> {
    return this.http.json('POST', '/v1/sessions', { environment_id: environmentId, ...allowance });
  }

  async listSessions(limit: number): Promise<Session[]> {
    return (await this.http.json<List<Session>>('GET', `/v1/sessions?limit=${limit}`)).data;
  }

  getSession(id: string): Promise<Session> {
    return this.http.json('GET', `/v1/sessions/${part(id)}`);
  }

  updateSession(id: string, allowance: Allowance): Promise<Session> {
    return this.http.json('PATCH', `/v1/sessions/${part(id)}`, allowance);
  }

  act(id: string, action: SessionAction): Promise<Session> {
    return this.http.json('POST', `/v1/sessions/${part(id)}/${action}`);
  }

  createRun(id: string, prompt: string): Promise<Run> {
    return this.http.json('POST', `/v1/sessions/${part(id)}/runs`, { prompt });
  }

  async putFiles(id: string, tar: Readable): Promise<void> {
    await (
      await this.http.send('PUT', `/v1/sessions/${part(id)}/files`, {
        type: 'application/x-tar',
        content: tar,
      })
    ).dump();
  }

  getFiles(id: string): Promise<Readable> {
    return this.http.send('GET', `/v1/sessions/${part(id)}/files`);
  }

  listEvents(id: string): Promise<SessionEvent[]> {
    return this.http.all(`/v1/sessions/${part(id)}/events`, ({ seq }) => String(seq));
  }

  /** The audit log, a page at a time, since it can be very long. */
  listEgress(id: string): AsyncGenerator<EgressEntry[]> {
    return this.http.pages(`/v1/sessions/${part(id)}/egress`, (entry) => entry.id);
  }

  /** The events after `afterSeq`, as they happen, until the session ends. */
  async *streamEvents(id: string, afterSeq: number): AsyncGenerator<SessionEvent> {
    const body = await this.http.send('GET', `/v1/sessions/${part(id)}/events/stream?after=${afterSeq}`);
    const messages = Readable.toWeb(body)
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream());
    try {
      for await (const { data } of messages) yield JSON.parse(data);
    } catch {
      throw new ApiError(
        'server_unreachable',
        'The connection to Tollgate was cut. Check that it is still serving.',
      );
    }
  }
}
