import { TollgateError } from '../base/errors.ts';
import type { Endpoint } from '../base/hosts.ts';
import { EgressPolicy, notHttp, type Verdict } from './policy.ts';
import type { EgressRequest } from './request.ts';

interface AllowList {
  hosts: string[];
  /** The message for a host that is not in this list. It names the setting to change. */
  refusal(endpoint: Endpoint): string;
}

/** For a sandbox without secrets, such as a job's. It allows only what every one of the lists allows. */
export class AllowListsPolicy extends EgressPolicy {
  readonly #lists: (AllowList & { policy: EgressPolicy })[];

  constructor(lists: AllowList[]) {
    super([], []);
    this.#lists = lists.map((list) => ({ ...list, policy: new EgressPolicy(list.hosts, []) }));
  }

  override refusalOfOtherProtocol(endpoint: Endpoint): TollgateError {
    return notHttp(endpoint, 'Only a session can have a tunnel.');
  }

  override judge(request: EgressRequest, isListedPrivate: boolean): Verdict {
    const verdicts = this.#lists.map(({ policy, refusal }) => {
      try {
        return policy.judge(request, isListedPrivate);
      } catch (error) {
        if (!(error instanceof TollgateError) || error.code !== 'host_not_allowed') throw error;
        throw new TollgateError(error.code, refusal(request.endpoint));
      }
    });
    // A host that one list allows only through "*" must not be private.
    return verdicts.reduce((strictest, verdict) => (verdict.route === 'anyPublic' ? verdict : strictest));
  }
}
