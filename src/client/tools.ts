import type { Readable } from 'node:stream';
import type { List } from '../base/paging.ts';
import type { ToolInfo, ToolkitListing } from '../engine/api/catalog-wire.ts';
import type { Page } from '../engine/api/wire.ts';
import type {
  ImportInfo,
  ImportOptions,
  ImportRequest,
  Removal,
  ReportedImport,
} from '../engine/importers/wire.ts';
import type { Envelope } from '../engine/meta-tools/meta-tool.ts';
import type { Transport } from './transport.ts';

export type { ImportOptions, ReportedImport, ToolInfo, ToolkitListing };

const ENGINE = '/api/v3.1';
const part = encodeURIComponent;

function queryOf(params: Record<string, string | number | undefined>): URLSearchParams {
  return new URLSearchParams(
    Object.entries(params).flatMap(([name, value]): [string, string][] =>
      value === undefined ? [] : [[name, String(value)]],
    ),
  );
}

/** The catalog: its toolkits, their tools, and imports. */
export class ToolsClient {
  readonly #http: Transport;

  constructor(http: Transport) {
    this.#http = http;
  }

  async listToolkits(filter: { search?: string; onlyImported?: boolean }): Promise<ToolkitListing[]> {
    const params = {
      search: filter.search,
      managed_by: filter.onlyImported ? 'project' : 'all',
      limit: 1000,
    };
    const toolkits: ToolkitListing[] = [];
    let cursor: string | undefined;
    do {
      const path = `${ENGINE}/toolkits?${queryOf({ ...params, cursor })}`;
      const page = await this.#http.json<Page<ToolkitListing>>('GET', path);
      toolkits.push(...page.items);
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
    return toolkits;
  }

  /** The newest thousand. */
  async listImports(): Promise<ImportInfo[]> {
    return (await this.#http.json<List<ImportInfo>>('GET', '/v1/toolkits?limit=1000')).data;
  }

  getImport(slug: string): Promise<ReportedImport> {
    return this.#http.json('GET', `/v1/toolkits/${part(slug)}`);
  }

  importToolkit(request: ImportRequest): Promise<ReportedImport> {
    return this.#http.json('POST', '/v1/toolkits', request);
  }

  async uploadToolkit(content: Buffer | Readable, options: ImportOptions): Promise<ReportedImport> {
    const body = { type: 'application/octet-stream', content };
    const reply = await this.#http.send('POST', `/v1/toolkits/upload?${queryOf(options)}`, body);
    return reply.json() as Promise<ReportedImport>;
  }

  deleteImport(slug: string): Promise<Removal> {
    return this.#http.json('DELETE', `/v1/toolkits/${part(slug)}`);
  }

  addOAuthApp(
    slug: string,
    credentials: Pick<ImportRequest, 'client_id' | 'client_secret'>,
  ): Promise<unknown> {
    const auth_config = { type: 'use_custom_auth', authScheme: 'OAUTH2', credentials };
    return this.#http.json('POST', `${ENGINE}/auth_configs`, { toolkit: { slug }, auth_config });
  }

  /** For an account of the workspace's own. */
  createLink(slug: string): Promise<{ account_id: string; redirect_url: string }> {
    return this.#http.json('POST', `/v1/integrations/composio/${part(slug)}/connect`, {});
  }

  getAccountStatus(id: string): Promise<{ status: string; status_reason: string | null }> {
    return this.#http.json('GET', `${ENGINE}/connected_accounts/${part(id)}`);
  }

  searchTools(params: { query?: string; toolkit_slug?: string; limit: number }): Promise<Page<ToolInfo>> {
    return this.#http.json('GET', `${ENGINE}/tools?${queryOf(params)}`);
  }

  getTool(slug: string): Promise<ToolInfo> {
    return this.#http.json('GET', `${ENGINE}/tools/${part(slug)}`);
  }

  /** As the workspace's own user, whose id is the workspace's. */
  async runTool(slug: string, args: object, accountId?: string): Promise<Envelope> {
    const { workspace } = await this.#http.json<{ workspace: { id: string } }>('GET', '/v1/me');
    const body = { arguments: args, user_id: workspace.id, connected_account_id: accountId };
    return this.#http.json('POST', `${ENGINE}/tools/execute/${part(slug)}`, body);
  }
}
