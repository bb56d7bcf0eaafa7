import { TollgateError } from '../base/errors.ts';
import type { Endpoint } from '../base/hosts.ts';
import { EgressPolicy, type Verdict } from './policy.ts';
import type { EgressRequest } from './request.ts';

interface Part {
  hosts: string[];
  /** The message for a host that it lacks, naming the setting to change. */
  refusal(endpoint: Endpoint): string;
}

/** For a sandbox without secrets, such as a job's. It allows only what every one of the lists allows. */
export class AllowListsPolicy extends EgressPolicy {
  readonly #parts: (Part & { policy: EgressPolicy })[];

  constructor(lists: Part[]) {
    super([], []);
    this.#parts = lists.map((list) => ({ ...list, policy: new EgressPolicy(list.hosts, []) }));
  }

  override judge(request: EgressRequest, isListedPrivate: boolean): Verdict {
    const pendingChecks = this.#parts.map(({ policy, refusal }) => {
      try {
        return policy.judge(request, isListedPrivate);
      } catch (error) {
        if (!(error instanceof TollgateError) || error.code !== 'host_not_allowed') throw error;
        throw new TollgateError(error.code, refusal(request.endpoint));
      }
    });
    // A host that one list allows only through "*" must not be private.
    return pendingChecks.reduce((strictest, verdict) =>
      verdict.route === 'anyPublic' ? verdict : strictest,
    );
  }
}
