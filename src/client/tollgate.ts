import type { Limits } from '../base/limits.ts';
import type { HttpMethod } from '../tenancy/route.ts';
import { NodeTransport } from './node-transport.ts';
import { Subject } from './subject.ts';
import { Accounts, OAuthApps } from './subjects/accounts.ts';
import { ToolCalls } from './subjects/calls.ts';
import { Datasets, Deployments, Jobs, Models } from './subjects/compute.ts';
import { Environments, Harnesses, Secrets, SetupResults } from './subjects/environments.ts';
import { Approvals, Changes, Runs, Sessions } from './subjects/sessions.ts';
import { Imports, McpServers, Toolkits, ToolSessions, Tools } from './subjects/tools.ts';
import { InboundWebhooks, Triggers } from './subjects/triggers.ts';
import { Billing, History, Keys, McpClients, People, Webhooks, Workspaces } from './subjects/workspace.ts';

export interface TollgateOptions {
  /** TOLLGATE_URL if omitted, or else http://127.0.0.1:4700. */
  url?: string;
  /** TOLLGATE_API_KEY if omitted. */
  apiKey?: string;
}

/** A Tollgate server's API. Its types are those of the server's own schemas. */
export class Tollgate extends Subject {
  readonly environments = new Environments(this.api);
  readonly setupResults = new SetupResults(this.api);
  readonly secrets = new Secrets(this.api);
  readonly harnesses = new Harnesses(this.api);
  readonly sessions = new Sessions(this.api);
  readonly runs = new Runs(this.api);
  readonly changes = new Changes(this.api);
  readonly approvals = new Approvals(this.api);
  readonly accounts = new Accounts(this.api);
  readonly oauthApps = new OAuthApps(this.api);
  readonly toolkits = new Toolkits(this.api);
  readonly imports = new Imports(this.api);
  readonly mcpServers = new McpServers(this.api);
  readonly tools = new Tools(this.api);
  readonly toolSessions = new ToolSessions(this.api);
  readonly toolCalls = new ToolCalls(this.api);
  readonly triggers = new Triggers(this.api);
  readonly inboundWebhooks = new InboundWebhooks(this.api);
  readonly webhooks = new Webhooks(this.api);
  readonly datasets = new Datasets(this.api);
  readonly jobs = new Jobs(this.api);
  readonly models = new Models(this.api);
  readonly deployments = new Deployments(this.api);
  readonly billing = new Billing(this.api);
  readonly people = new People(this.api);
  readonly history = new History(this.api);
  readonly keys = new Keys(this.api);
  readonly mcpClients = new McpClients(this.api);
  readonly workspaces = new Workspaces(this.api);

  constructor({
    url = process.env.TOLLGATE_URL || 'http://127.0.0.1:4700',
    apiKey = process.env.TOLLGATE_API_KEY,
  }: TollgateOptions = {}) {
    if (!apiKey?.trim()) throw new TypeError('Tollgate needs a key. Pass apiKey, or set TOLLGATE_API_KEY.');
    super(new NodeTransport(url, apiKey.trim()));
  }

  limits(): Promise<Limits> {
    return this.api.call('GET /v1/limits');
  }

  /** For a JSON route that has no method here. GET /openapi.json lists them all. */
  request<Reply = unknown>(method: HttpMethod, path: `/${string}`, body?: object): Promise<Reply> {
    return this.api.callUnchecked(method, path, body);
  }
}
