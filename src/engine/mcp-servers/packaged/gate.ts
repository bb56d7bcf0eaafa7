import type { CallToolResult } from '@modelcontextprotocol/client';
import { TollgateError } from '../../../base/errors.ts';
import type { Credential } from '../../../credentials/credential.ts';
import type { AttemptResult, Gate } from '../../../egress/gate.ts';
import { newPlaceholder } from '../../../egress/placeholders.ts';
import type { EgressPolicy } from '../../../egress/policy.ts';
import type { SandboxProcess, SandboxSpec } from '../../../sandbox/driver.ts';
import type { PackagedServerSpec } from '../../toolkit/mcp-server.ts';
import type { ServerUse } from '../mcp-server.ts';
import type { PackageHost, ServerNetwork } from './host.ts';
import { PackagePolicy } from './policy.ts';

const KEPT_REFUSALS = 3;

/** One sandbox's side of the proxy. A request goes with the credential of the latest call, and into that call's logs. */
export class PackageGate implements ServerNetwork {
  readonly placeholder: string = newPlaceholder();
  /** The first few of the latest use, in words. */
  readonly #refusals = new Set<string>();
  /** The latest use had no account, and the server asked for the key. */
  #wantsAccount = false;
  /** The statuses with which the app answered the key in the latest use. */
  readonly #keyStatuses = new Set<number>();
  readonly #host: PackageHost;
  readonly #hosts: string[];
  readonly #key: PackagedServerSpec['key'];
  #use: ServerUse;
  #cached: { credential: Credential; policy: EgressPolicy } | undefined;

  constructor(host: PackageHost, hosts: string[], key: PackagedServerSpec['key'], use: ServerUse) {
    this.#host = host;
    this.#hosts = hosts;
    this.#key = key;
    this.#use = use;
  }

  spawn(spec: SandboxSpec): Promise<SandboxProcess> {
    const host = this.#host;
    const gate: Gate = {
      workspaceId: this.#use.workspaceId,
      policy: () => this.#policy(),
      requireRoom: () => host.requireRoom(this.#use),
      record: (result) => {
        host.record(this.#use, result);
        this.#note(result);
      },
    };
    return host.spawn(spec, gate, this.#hosts);
  }

  begin(use: ServerUse): void {
    this.#use = use;
    this.#refusals.clear();
    this.#wantsAccount = false;
    this.#keyStatuses.clear();
  }

  withRefusals(result: CallToolResult): CallToolResult {
    if (!result.isError || this.#refusals.size === 0) return result;
    const text = [...this.#refusals].join(' ');
    // It goes first, since a long error is cut.
    return { ...result, content: [{ type: 'text', text }, ...result.content] };
  }

  explain(failure: TollgateError): TollgateError {
    const code = this.#wantsAccount ? 'no_connected_account' : failure.code;
    return new TollgateError(code, [failure.message, ...this.#refusals].join(' '), { cause: failure.cause });
  }

  /** The proxy keeps no reply, so the server's own words stand in for those of the app's 401. */
  async checkKey(said: string): Promise<void> {
    if (this.#keyStatuses.size !== 1 || !this.#keyStatuses.has(401)) return;
    const { source } = this.#use;
    await source.renew?.(await source.current(), { status: 401, headers: {}, body: said, url: '' });
  }

  async #policy(): Promise<EgressPolicy> {
    const { toolkit, source } = this.#use;
    const credential = await source.current();
    if (this.#cached?.credential === credential) return this.#cached.policy;
    const value = credential.values.api_key ?? credential.values.token;
    const [hosts, placeholder] = [this.#hosts, this.placeholder];
    const policy = new PackagePolicy({ slug: toolkit.slug, hosts, key: this.#key, placeholder, value });
    this.#cached = { credential, policy };
    return policy;
  }

  #note({ error, secrets, status }: AttemptResult): void {
    if (error && this.#refusals.size < KEPT_REFUSALS) this.#refusals.add(error.message);
    this.#wantsAccount ||= error?.code === 'no_connected_account';
    if (secrets.length === 0 || status === undefined) return;
    this.#keyStatuses.add(status);
    if (status < 300) void this.#use.source.confirm?.();
  }
}
