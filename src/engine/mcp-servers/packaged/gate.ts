import type { Credential } from '../../../credentials/credential.ts';
import type { AttemptResult, Gate } from '../../../egress/gate.ts';
import { newPlaceholder } from '../../../egress/placeholders.ts';
import type { EgressPolicy } from '../../../egress/policy.ts';
import type { PackagedServerSpec } from '../../toolkit/mcp-server.ts';
import type { ServerUse } from '../mcp-server.ts';
import type { PackageHost } from './host.ts';
import { PackagePolicy } from './policy.ts';

const KEPT_REFUSALS = 3;

/** One sandbox's side of the proxy. A request goes with the credential of the latest call, and into that call's logs. */
export class PackageGate {
  readonly placeholder: string = newPlaceholder();
  readonly hosts: string[];
  /** The first few of the latest use, in words. */
  readonly refusals = new Set<string>();
  /** The latest use had no account, and the server asked for the key. */
  wantsAccount = false;
  readonly gate: Gate;
  readonly #key: PackagedServerSpec['key'];
  #use: ServerUse;
  #cached: { credential: Credential; policy: EgressPolicy } | undefined;

  constructor(host: PackageHost, { network, key }: PackagedServerSpec, use: ServerUse) {
    this.hosts = network === 'session' ? [] : network.hosts;
    this.#key = key;
    this.#use = use;
    this.gate = {
      workspaceId: use.workspaceId,
      policy: () => this.#policy(),
      requireRoom: () => host.requireRoom(this.#use),
      record: (result) => {
        host.record(this.#use, result);
        this.#note(result);
      },
    };
  }

  begin(use: ServerUse): void {
    this.#use = use;
    this.refusals.clear();
    this.wantsAccount = false;
  }

  async #policy(): Promise<EgressPolicy> {
    const { toolkit, source } = this.#use;
    const credential = await source.current();
    if (this.#cached?.credential === credential) return this.#cached.policy;
    const value = credential.values.api_key ?? credential.values.token;
    const { hosts, placeholder } = this;
    const policy = new PackagePolicy({ slug: toolkit.slug, hosts, key: this.#key, placeholder, value });
    this.#cached = { credential, policy };
    return policy;
  }

  #note({ error, secrets, status }: AttemptResult): void {
    if (error && this.refusals.size < KEPT_REFUSALS) this.refusals.add(error.message);
    this.wantsAccount ||= error?.code === 'no_connected_account';
    if (secrets.length > 0 && status !== undefined && status < 300) void this.#use.source.confirm?.();
  }
}
