import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
} from '@modelcontextprotocol/client';
import { SECOND } from '../../../base/clock.ts';
import { messageOf, TollgateError } from '../../../base/errors.ts';
import { fit } from '../../../base/fit.ts';
import type { Parts } from '../../../base/parts.ts';
import { VERSION } from '../../../base/version.ts';
import type { SandboxProcess } from '../../../sandbox/driver.ts';
import { OutcomeUnknown } from '../../toolkit/app.ts';
import { isBrowser, type PackagedServerSpec, type ServerCall } from '../../toolkit/mcp-server.ts';
import { BrowserNetwork } from '../browser/browser-network.ts';
import { clientCallOf, type ServerUse } from '../mcp-server.ts';
import { PackageGate } from './gate.ts';
import type { PackageHost, ServerNetwork } from './host.ts';
import type { PackageStore } from './npm/store.ts';
import { sandboxOf } from './sandbox.ts';
import { StdioTransport } from './stdio.ts';

const ERROR_TEXT_LENGTH = 1000;

export interface Launcher {
  parts: Parts<'limits' | 'mcpSettings' | 'sandboxes'>;
  host: PackageHost;
  store: PackageStore;
}

interface Started {
  client: Client;
  transport: StdioTransport;
}

/** One packaged server in one sandbox, which starts at its first use. It is given one use at a time. */
export class RunningServer {
  readonly #launcher: Launcher;
  readonly #spec: PackagedServerSpec;
  readonly #name: string;
  readonly #network: ServerNetwork;
  /** Its reason is why the server was stopped. */
  readonly #stopped = new AbortController();
  #spawning: Promise<SandboxProcess> | undefined;
  #isSpawned = false;
  #started: Started | undefined;
  /** Fails the use that is under way. A race against one lasting promise would keep every result in memory. */
  #interrupt: ((reason: unknown) => void) | undefined;
  /** When it had answered the handshake, by `performance.now`. */
  readyAt: number = Number.POSITIVE_INFINITY;

  constructor(launcher: Launcher, spec: PackagedServerSpec, use: ServerUse) {
    this.#launcher = launcher;
    this.#spec = spec;
    this.#name = use.toolkit.name;
    this.#network =
      spec.network === 'session'
        ? new BrowserNetwork(launcher.parts, launcher.host, use)
        : new PackageGate(launcher.host, spec.network.hosts, spec.key, use);
  }

  get isStopped(): boolean {
    return this.#stopped.signal.aborted;
  }

  async callTool(use: ServerUse, call: ServerCall): Promise<CallToolResult> {
    const [params, options] = clientCallOf(call, use);
    const timeout = this.#launcher.parts.mcpSettings.packages.call_seconds * SECOND;
    let isSent = false;
    const result = await this.use(use, async (client, transport) => {
      isSent = true;
      if (use.requestLog) use.requestLog.sent++;
      return transport.wholeResult(await client.callTool(params, { ...options, timeout }));
    }).catch((error) => {
      if (!isSent || !this.isStopped || error.code === 'no_connected_account') throw error;
      throw new OutcomeUnknown(
        error.code,
        `${error.message} The tool may have run: check before you call it again.`,
      );
    });
    if (result.isError) await this.#network.checkKey?.(JSON.stringify(fit(result, ERROR_TEXT_LENGTH)));
    return this.#network.withRefusals(result);
  }

  /**
   * Whatever goes wrong stops the server, unless it answered with an error of its own. A browser also outlasts a
   * cancelled call, since it would lose its sign-ins.
   */
  async use<Result>(
    use: ServerUse,
    work: (client: Client, transport: StdioTransport) => Promise<Result>,
  ): Promise<Result> {
    this.#network.begin?.(use);
    try {
      return await new Promise<Result>((resolve, reject) => {
        this.#stopped.signal.throwIfAborted();
        this.#interrupt = reject;
        this.#run(work).then(resolve, reject);
      });
    } catch (error) {
      const failure = this.#isSpawned ? this.#explain(error) : error;
      const isStillSound = error instanceof ProtocolError || (isBrowser(use.toolkit) && use.signal?.aborted);
      if (!isStillSound || !this.#started) void this.stop(failure);
      await this.#network.checkKey?.(messageOf(failure));
      throw failure;
    } finally {
      this.#interrupt = undefined;
      this.#started?.transport.end();
    }
  }

  /** Fails the use that is under way with `reason`. Settles once the sandbox is gone, and never rejects. */
  async stop(reason: unknown): Promise<void> {
    this.#interrupt?.(reason);
    this.#stopped.abort(reason);
    void this.#started?.client.close();
    const process = await this.#spawning?.catch(() => undefined);
    process?.stop();
    process?.stdout.destroy();
    process?.stderr.destroy();
    await process?.exited.catch(() => {});
  }

  async #run<Result>(work: (client: Client, transport: StdioTransport) => Promise<Result>): Promise<Result> {
    this.#started ??= await this.#start();
    const { client, transport } = this.#started;
    transport.begin();
    return work(client, transport);
  }

  async #start(): Promise<Started> {
    const { parts, store } = this.#launcher;
    const { signal } = this.#stopped;
    await this.#network.check?.();
    const sandbox = await sandboxOf(parts, store, this.#spec, this.#network.placeholder);
    signal.throwIfAborted();
    this.#spawning = this.#network.spawn({ ...sandbox, signal });
    const transport = new StdioTransport(await this.#spawning, this.#name, parts.limits);
    this.#isSpawned = true;
    transport.failed.catch((reason) => this.stop(reason));

    const { start_seconds } = parts.mcpSettings.packages;
    const late = `did not answer as an MCP server within ${start_seconds} seconds (mcp_servers.packages.start_seconds). Check that its args make it speak on standard input and output`;
    const timer = setTimeout(() => transport.giveUp(late), start_seconds * SECOND);
    async function connect(mode: 'legacy' | 'auto'): Promise<Client> {
      const client = new Client({ name: 'tollgate', version: VERSION }, { versionNegotiation: { mode } });
      await client.connect(transport, { signal, timeout: 2 * start_seconds * SECOND });
      return client;
    }
    // The older handshake goes first, since some servers ignore a request that they do not know, or exit on it.
    const client = await connect('legacy')
      .catch((error) => (error instanceof ProtocolError ? connect('auto') : Promise.reject(error)))
      .finally(() => clearTimeout(timer));
    this.readyAt = performance.now();
    return { client, transport };
  }

  #explain(error: unknown): TollgateError {
    const own = error instanceof TollgateError ? error : undefined;
    const failure = new TollgateError(own?.code ?? 'app_error', own?.message ?? this.#describe(error), {
      cause: error,
    });
    return this.#network.explain?.(failure) ?? failure;
  }

  #describe(error: unknown): string {
    if (error instanceof ProtocolError)
      return `${this.#name} answered: ${error.message.slice(0, ERROR_TEXT_LENGTH)}`;
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
      return `${this.#name} did not answer in time (mcp_servers.packages.call_seconds), and was stopped.`;
    return `${this.#name} did not answer as an MCP server does.`;
  }
}
