import type { Readable } from 'node:stream';
import type { JsonObject } from '../../base/json.ts';
import type { ToolkitListing } from '../../engine/composio/catalog-wire.ts';
import type { Envelope } from '../../engine/execution/envelope.ts';
import type { ImportOptions, ReportedImport } from '../../engine/imports/wire.ts';
import type { ToolSessionSettings } from '../../engine/tool-sessions/settings.ts';
import type { EgressEntry } from '../../platform/audit/wire.ts';
import { ApiError } from '../api-error.ts';
import { type Reply, Upload } from '../calls.ts';
import type { NodeTransport } from '../node-transport.ts';
import { dependentsMethod, listMethod, method, Subject } from '../subject.ts';

/** The catalog: the built-in toolkits, and those that the workspace imported. */
export class Toolkits extends Subject {
  get = method(this.api, 'GET /api/v3.1/toolkits/{slug}');
  /** Tries its read-only tools on one of the workspace's accounts, or on a personal one. */
  check = method(this.api, 'POST /v1/toolkits/{slug}/check');

  list({
    search,
    kind,
    imported,
  }: {
    search?: string;
    kind?: ToolkitListing['kind'];
    imported?: boolean;
  } = {}): Promise<ToolkitListing[]> {
    const managed_by = imported ? 'project' : 'all';
    return Array.fromAsync(this.api.items('GET /api/v3.1/toolkits', { search, kind, managed_by }));
  }

  /** The requests that its packaged server made, newest first. */
  egress(slug: string): AsyncGenerator<EgressEntry> {
    return this.api.items('GET /v1/toolkits/{slug}/requests', { slug });
  }
}

/** Toolkits that are made from an OpenAPI description, a GraphQL schema or an MCP server. */
export class Imports extends Subject {
  /** From a URL, a package or a snippet. A known slug is updated, and alone imports it again. */
  create = method(this.api, 'POST /v1/toolkits');
  list = listMethod(this.api, 'GET /v1/toolkits');
  get = method(this.api, 'GET /v1/toolkits/{slug}');
  dependents = dependentsMethod(this.api, 'GET /v1/toolkits/{slug}/dependents');
  /** Also deletes every user's account for the toolkit. */
  delete = method(this.api, 'DELETE /v1/toolkits/{slug}');

  upload(description: Buffer | Readable, options: ImportOptions = {}): Promise<ReportedImport> {
    return this.api.call(
      'POST /v1/toolkits/upload',
      options,
      new Upload(description, 'application/octet-stream'),
    );
  }
}

/** The MCP servers behind toolkits, by the toolkit's slug. A new or changed tool waits for an admin. */
export class McpServers extends Subject {
  get = method(this.api, 'GET /v1/toolkits/{slug}/server');
  /** Takes the ids of changes, each of which stands for one exact version of a tool. */
  accept = method(this.api, 'POST /v1/toolkits/{slug}/server/accept');
  /** Asks the server for its tools now. */
  refresh = method(this.api, 'POST /v1/toolkits/{slug}/server/refresh');
  /** With `follow`, its changes take effect without waiting. */
  update = method(this.api, 'PATCH /v1/toolkits/{slug}/server');

  /** The toolkits that have changes waiting. */
  async waiting(): Promise<Reply<'GET /v1/tool_changes'>['data']> {
    return (await this.api.call('GET /v1/tool_changes')).data;
  }
}

export class Tools extends Subject {
  get = method(this.api, 'GET /api/v3.1/tools/{slug}');

  /** The best matches first. Without a query, the toolkits' tools in order. */
  search(options: {
    query?: string;
    toolkits?: string[];
    limit?: number;
  }): Promise<Reply<'GET /api/v3.1/tools'>> {
    const { toolkits, ...rest } = options;
    return this.api.call('GET /api/v3.1/tools', { ...rest, toolkit_slug: toolkits?.join(',') });
  }

  /**
   * Runs a tool with one of the workspace's own accounts, or with a `personal` one, as a member always does. A tool's
   * failure is a result, with `successful` false.
   */
  async run(
    slug: string,
    args: object = {},
    { account, personal }: { account?: string; personal?: boolean } = {},
  ): Promise<Envelope> {
    const body = {
      arguments: args as JsonObject,
      user_id: await userIdOf(this.api, personal),
      connected_account_id: account,
    };
    return this.api.call('POST /api/v3.1/tools/execute/{slug}', { slug }, body);
  }
}

/** For an agent outside any sandbox. */
export class ToolSessions extends Subject {
  /** A tool session with the workspace's own accounts, and a key for its MCP URL alone. */
  async create(settings: ToolSessionSettings = {}): Promise<{ id: string; url: string; key: string }> {
    const body = { ...settings, user_id: await workspaceUser(this.api) };
    const { session_id: id, mcp } = await this.api.call('POST /api/v3.1/tool_router/session', {}, body);
    const { key } = await this.api.call('POST /api/v3.1/tool_router/session/{id}/keys', { id });
    return { id, url: mcp.url, key };
  }

  async delete(id: string): Promise<{ id: string; deleted: boolean }> {
    await this.api.call('DELETE /api/v3.1/tool_router/session/{id}', { id });
    return { id, deleted: true };
  }
}

/** The workspace's own accounts are those of the user whose id is the workspace's. */
async function workspaceUser(api: NodeTransport): Promise<string> {
  return (await api.call('GET /v1/me')).workspace.id;
}

/** A person's personal accounts are those of the user whose id is the person's. */
async function userIdOf(api: NodeTransport, personal: boolean | undefined): Promise<string> {
  const { workspace, key, person } = await api.call('GET /v1/me');
  if (person && (personal || key.kind === 'member')) return person.id;
  if (!personal) return workspace.id;
  throw new ApiError(
    'permission_denied',
    'This key belongs to nobody, so it has no personal accounts. Sign in as yourself with: tollgate login URL',
  );
}
