import type { List } from '../base/paging.ts';
import type { Balance, Transaction } from '../platform/billing/routes.ts';
import type { ApiKey, NewApiKey, NewWorkspace, Workspace } from '../tenancy/routes.ts';
import type { Transport } from './transport.ts';

/** Workspaces, their keys and their ledgers. A `workspaceId` that is omitted means the key's own. */
export class BillingClient {
  readonly #http: Transport;

  constructor(http: Transport) {
    this.#http = http;
  }

  getBalance(workspaceId?: string): Promise<Balance> {
    return this.#http.json('GET', `/v1/billing/balance?${queryFor(workspaceId)}`);
  }

  async listTransactions(limit: number, workspaceId?: string): Promise<Transaction[]> {
    const path = `/v1/billing/transactions?${queryFor(workspaceId, { limit: String(limit) })}`;
    return (await this.#http.json<List<Transaction>>('GET', path)).data;
  }

  addCredit(usd: number, workspaceId?: string, description?: string): Promise<Transaction> {
    const credit = { amount_usd: usd, workspace_id: workspaceId, description };
    return this.#http.json('POST', '/v1/billing/credits', credit);
  }

  createKey(name: string, kind: string): Promise<NewApiKey> {
    return this.#http.json('POST', '/v1/api_keys', { name, kind });
  }

  listKeys(): Promise<ApiKey[]> {
    return this.#http.all('/v1/api_keys', ({ id }) => id);
  }

  revokeKey(id: string): Promise<object> {
    return this.#http.json('DELETE', `/v1/api_keys/${encodeURIComponent(id)}`);
  }

  createWorkspace(name: string): Promise<NewWorkspace> {
    return this.#http.json('POST', '/v1/workspaces', { name });
  }

  listWorkspaces(): Promise<Workspace[]> {
    return this.#http.all('/v1/workspaces', ({ id }) => id);
  }
}

function queryFor(workspaceId: string | undefined, rest: Record<string, string> = {}): URLSearchParams {
  return new URLSearchParams({ ...rest, ...(workspaceId && { workspace_id: workspaceId }) });
}
