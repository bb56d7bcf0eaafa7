import type { Parts } from '../../base/parts.ts';
import type { ServerCall } from '../toolkit/mcp-server.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { type Listing, listTools } from './listing.ts';
import type { McpServer, ServerUse } from './mcp-server.ts';
import { resultOf } from './results.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    mcpServers: McpServers;
  }
}

/** The MCP servers behind toolkits. The MCP client is loaded when the first is used. */
export class McpServers {
  readonly #parts: Parts<'limits'>;
  readonly #remote = new WeakMap<Toolkit, Promise<McpServer>>();

  constructor(parts: Parts<'limits'>) {
    this.#parts = parts;
  }

  async callTool(use: ServerUse, call: ServerCall): Promise<ToolData> {
    const server = await this.#serverOf(use.toolkit);
    return resultOf(use.toolkit.name, await server.callTool(use, call));
  }

  async listTools(use: ServerUse): Promise<Listing> {
    const server = await this.#serverOf(use.toolkit);
    return server.useOnce(use, (client) => listTools(client, this.#parts.limits));
  }

  #serverOf(toolkit: Toolkit): Promise<McpServer> {
    const server =
      this.#remote.get(toolkit) ??
      import('./remote/remote-server.ts').then(({ RemoteServer }) => new RemoteServer(toolkit));
    this.#remote.set(toolkit, server);
    return server;
  }
}
