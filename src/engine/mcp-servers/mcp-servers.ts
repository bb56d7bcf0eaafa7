import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DATA_FILES } from '../../base/data-folder.ts';
import type { PinnedPackage, ServerCall } from '../toolkit/mcp-server.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { type Listing, listTools } from './listing.ts';
import { callUntilCancelled, type McpServer, type ServerUse } from './mcp-server.ts';
import type { PackageHost } from './packaged/host.ts';
import type { WantedPackage } from './packaged/npm/names.ts';
import type { Pinning } from './packaged/npm/pin.ts';
import type { PackagedParts, PackagedServers } from './packaged/packaged-servers.ts';
import { resultOf } from './results.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    mcpServers: McpServers;
  }
}

/** The MCP servers behind toolkits. The MCP client is loaded when the first is used. */
export class McpServers {
  readonly #parts: PackagedParts;
  readonly #host: PackageHost;
  readonly #remote = new WeakMap<Toolkit, Promise<McpServer>>();
  #packaged: Promise<PackagedServers> | undefined;

  constructor(parts: PackagedParts, host: PackageHost) {
    this.#parts = parts;
    this.#host = host;
  }

  /** The variables that no packaged server can be given. */
  get fixedVariables(): string[] {
    return this.#host.fixedVariables;
  }

  async callTool(use: ServerUse, call: ServerCall): Promise<ToolData> {
    const server = await this.#serverOf(use.toolkit);
    return resultOf(use.toolkit.name, await callUntilCancelled(server, use, call));
  }

  async listTools(use: ServerUse): Promise<Listing> {
    const server = await this.#serverOf(use.toolkit);
    return server.useOnce(use, (client) => listTools(client, this.#parts.limits));
  }

  async addPackage(wanted: WantedPackage, earlier: PinnedPackage | undefined): Promise<Pinning> {
    return (await this.#loadPackaged()).store.add(wanted, earlier);
  }

  /** Stops the packaged servers that are idle or outdated, and waits until they are gone. */
  async upkeep(): Promise<void> {
    await (await this.#packaged)?.upkeep();
  }

  /** `dropped` is the package of an import that was just deleted or replaced. */
  async removeUnusedPackages(dropped?: PinnedPackage): Promise<void> {
    await this.upkeep();
    if (existsSync(join(this.#parts.dataDir, DATA_FILES.packages)))
      await (await this.#loadPackaged()).store.sweep(dropped);
  }

  #loadPackaged(): Promise<PackagedServers> {
    this.#packaged ??= import('./packaged/packaged-servers.ts').then(
      ({ PackagedServers }) => new PackagedServers(this.#parts, this.#host),
    );
    return this.#packaged;
  }

  #serverOf(toolkit: Toolkit): Promise<McpServer> {
    if (toolkit.server?.transport === 'stdio') return this.#loadPackaged();
    const server =
      this.#remote.get(toolkit) ??
      import('./remote/remote-server.ts').then(({ RemoteServer }) => new RemoteServer(toolkit));
    this.#remote.set(toolkit, server);
    return server;
  }
}
