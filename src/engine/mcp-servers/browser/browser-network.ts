import type { CallToolResult } from '@modelcontextprotocol/client';
import type { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { type AttemptResult, verdictOf } from '../../../egress/gate.ts';
import {
  PROXY_PORT,
  type SandboxDriver,
  type SandboxProcess,
  type SandboxSpec,
} from '../../../sandbox/driver.ts';
import type { RefusedRequest } from '../../toolkit/mcp-server.ts';
import type { ServerUse } from '../mcp-server.ts';
import type { PackageHost, ServerNetwork } from '../packaged/host.ts';
import { type Chromium, findChromium } from './chromium.ts';

/** A page may ask for any number of hosts. The audit log has them all. */
const MAX_REPORTED_HOSTS = 10;

type BrowserParts = Parts<'mcpSettings' | 'sandboxes'>;

/** Only a success is kept, so that Chromium can be installed while the server runs. */
const chromiums = new WeakMap<SandboxDriver, Chromium>();

/** Runs Playwright's server under the network rules of the session that calls it, and with no secret. */
export class BrowserNetwork implements ServerNetwork {
  readonly placeholder = '';
  /** By host. A page goes on loading between calls, so they are kept until a result has told of them. */
  readonly #refusals = new Map<string, TollgateError>();
  readonly #parts: BrowserParts;
  readonly #host: PackageHost;
  readonly #use: ServerUse;

  constructor(parts: BrowserParts, host: PackageHost, use: ServerUse) {
    this.#parts = parts;
    this.#host = host;
    this.#use = use;
  }

  async check(): Promise<Chromium> {
    const { sandboxes, mcpSettings } = this.#parts;
    const chromium = chromiums.get(sandboxes) ?? (await findChromium(sandboxes, mcpSettings.browser));
    chromiums.set(sandboxes, chromium);
    return chromium;
  }

  async spawn(spec: SandboxSpec): Promise<SandboxProcess> {
    const chromium = await this.check();
    const env = {
      ...spec.env,
      PLAYWRIGHT_MCP_EXECUTABLE_PATH: chromium.path,
      // With only the usual variables, Chromium would take "localhost" for its own sandbox, whatever the rules allow.
      PLAYWRIGHT_MCP_PROXY_SERVER: `http://127.0.0.1:${PROXY_PORT}`,
    };
    const whole = { ...spec, env, hostFolders: this.#parts.mcpSettings.browser.folders };
    return this.#host.spawnForSession(whole, this.#use, (attempt) => this.#note(attempt));
  }

  withRefusals(result: CallToolResult): CallToolResult {
    const refused = Array.from(
      this.#refusals,
      ([host, { code, message }]): RefusedRequest => ({ host, code, message }),
    );
    this.#refusals.clear();
    return refused.length > 0 ? { ...result, structuredContent: { refused } } : result;
  }

  /** The latest are kept, so that what an earlier page asked for cannot hide why this one was refused. */
  #note({ endpoint, error }: AttemptResult): void {
    if (!error || verdictOf({ error }) !== 'refused') return;
    this.#refusals.delete(endpoint.host);
    this.#refusals.set(endpoint.host, error);
    const [oldest = ''] = this.#refusals.keys();
    if (this.#refusals.size > MAX_REPORTED_HOSTS) this.#refusals.delete(oldest);
  }
}
