import type { Readable } from 'node:stream';
import type { ToolInfo, ToolkitListing } from '../../engine/composio/catalog-wire.ts';
import type { Page } from '../../engine/composio/pages.ts';
import type { ToolSessionInfo } from '../../engine/composio/session-wire.ts';
import type { Envelope } from '../../engine/execution/envelope.ts';
import type {
  ImportInfo,
  ImportOptions,
  ImportRequest,
  Removal,
  ReportedImport,
} from '../../engine/imports/wire.ts';
import type { ToolSessionSettings } from '../../engine/tool-sessions/settings.ts';
import type { Dependent, Dependents } from '../../platform/dependents/wire.ts';
import { type Deleted, dependentsAt, Listed, Subject } from '../subject.ts';
import { ENGINE, part, withQuery } from '../transport.ts';

const TOOL_SESSIONS = `${ENGINE}/tool_router/session`;

/** The catalog: the built-in toolkits, and those that the workspace imported. */
export class Toolkits extends Subject {
  list({ search, imported }: { search?: string; imported?: boolean } = {}): Promise<ToolkitListing[]> {
    return this.http.engineItems(`${ENGINE}/toolkits`, { search, managed_by: imported ? 'project' : 'all' });
  }

  get(slug: string): Promise<ToolkitListing> {
    return this.http.json('GET', `${ENGINE}/toolkits/${part(slug)}`);
  }
}

/** Toolkits that are made from an OpenAPI description or an MCP server. */
export class Imports extends Listed<ImportInfo> {
  protected readonly path = '/v1/toolkits';

  /** From a URL. A known slug is updated. */
  create(request: ImportRequest): Promise<ReportedImport> {
    return this.http.json('POST', this.path, request);
  }

  upload(description: Buffer | Readable, options: ImportOptions = {}): Promise<ReportedImport> {
    const path = withQuery(`${this.path}/upload`, options);
    return this.http.upload('POST', path, 'application/octet-stream', description);
  }

  get(slug: string): Promise<ReportedImport> {
    return this.http.json('GET', this.pathOf(slug));
  }

  /** What would stop working without it. */
  dependents(slug: string): Promise<Dependent[]> {
    return dependentsAt(this.http, this.pathOf(slug));
  }

  /** With every user's account for it. */
  delete(slug: string): Promise<Removal & Dependents> {
    return this.http.json('DELETE', this.pathOf(slug));
  }
}

export class Tools extends Subject {
  /** The best matches first. Without a query, the toolkits' tools in order. */
  search({
    toolkits,
    ...rest
  }: {
    query?: string;
    toolkits?: string[];
    limit?: number;
  }): Promise<Page<ToolInfo>> {
    return this.http.json(
      'GET',
      withQuery(`${ENGINE}/tools`, { ...rest, toolkit_slug: toolkits?.join(',') }),
    );
  }

  get(slug: string): Promise<ToolInfo> {
    return this.http.json('GET', `${ENGINE}/tools/${part(slug)}`);
  }

  /** As one of the workspace's own accounts. A tool that fails is a result, with `successful` false. */
  async run(slug: string, args: object = {}, { account }: { account?: string } = {}): Promise<Envelope> {
    const body = { arguments: args, user_id: await this.http.workspaceId(), connected_account_id: account };
    return this.http.json('POST', `${ENGINE}/tools/execute/${part(slug)}`, body);
  }
}

/** For an agent outside any sandbox. */
export class ToolSessions extends Subject {
  /** A tool session with the workspace's own accounts, and a key for its MCP URL alone. */
  async create(settings: ToolSessionSettings = {}): Promise<{ id: string; url: string; key: string }> {
    const body = { ...settings, user_id: await this.http.workspaceId() };
    const { session_id: id, mcp } = await this.http.json<ToolSessionInfo>('POST', TOOL_SESSIONS, body);
    const { key } = await this.http.json<{ key: string }>('POST', `${TOOL_SESSIONS}/${id}/keys`);
    return { id, url: mcp.url, key };
  }

  async delete(id: string): Promise<Deleted> {
    await this.http.json('DELETE', `${TOOL_SESSIONS}/${part(id)}`);
    return { id, deleted: true };
  }
}
