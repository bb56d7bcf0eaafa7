import { TollgateError } from '../../../base/errors.ts';
import { type EndpointTest, hostListMatcher } from '../../../base/hosts.ts';
import type { Secret } from '../../../credentials/secret.ts';
import { isBuiltInHost } from '../../../egress/bindings.ts';
import { EgressPolicy, nameInAllowList, type Verdict } from '../../../egress/policy.ts';
import type { EgressRequest } from '../../../egress/request.ts';
import type { PackagedServerSpec } from '../../toolkit/mcp-server.ts';

interface Terms {
  slug: string;
  hosts: string[];
  key: PackagedServerSpec['key'];
  placeholder: string;
  /** The account's key. Undefined without an account. */
  value: Secret | undefined;
}

/** Allows a package its hosts and nothing else. Its refusals speak of the import, since there is no environment. */
export class PackagePolicy extends EgressPolicy {
  readonly #terms: Terms;
  readonly #isAllowed: EndpointTest;

  constructor(terms: Terms) {
    const { hosts, key, placeholder, value } = terms;
    const bindings = hosts.flatMap((host) => key?.headers.map((header) => ({ host, header })) ?? []);
    super(hosts, key && value ? [{ name: key.variable, placeholder, value, bindings }] : []);
    this.#terms = terms;
    this.#isAllowed = hostListMatcher(hosts);
  }

  override judge(request: EgressRequest, isListedPrivate: boolean): Verdict {
    const { slug, key, value } = this.#terms;
    const host = nameInAllowList(request.endpoint);
    const again = `an admin imports "${slug}" again`;
    const first = key ? ', once its accounts are disconnected' : '';
    if (!this.#isAllowed(request.endpoint) || isBuiltInHost(request.endpoint.host)) {
      throw new TollgateError(
        'host_not_allowed',
        `It may not reach ${host}. To allow that, ${again} with that host among its hosts${first}.`,
      );
    }
    try {
      return super.judge(request, isListedPrivate);
    } catch (error) {
      if (!key || !(error instanceof TollgateError) || error.code !== 'placeholder_out_of_scope') throw error;
      if (!value) throw new TollgateError('no_connected_account', `It needs an account's key for ${host}.`);
      const [stray] =
        request.headers.find(
          ([name, text]) => !key.headers.includes(name) && text.includes(this.#terms.placeholder),
        ) ?? [];
      const problem = stray
        ? `It sent its key to ${host} in the header ${stray}. To allow that, ${again} with that key_header${first}.`
        : `Its key may go to ${host} only over HTTPS, whole, in the header ${key.headers.join(' or ')}, and never in a URL.`;
      throw new TollgateError(error.code, problem);
    }
  }
}
