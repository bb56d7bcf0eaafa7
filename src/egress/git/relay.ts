import type { ServerResponse } from 'node:http';
import { posix } from 'node:path';
import type { Dispatcher } from 'undici';
import { type Endpoint, formatEndpoint, isSameSite } from '../../base/hosts.ts';
import { type Binding, bindingFor } from '../bindings.ts';
import type { Outgoing } from '../forward.ts';
import { mayTraverseUp, normalizeLoosely } from '../paths.ts';
import type { EgressRequest } from '../request.ts';
import { LFS_BATCH, LFS_TICKETS, LfsTransfers } from './lfs.ts';
import { type PushRecord, relayPush, unreadablePush } from './push.ts';
import type { GuardedRepository } from './push-rules.ts';

const RECEIVE_PACK = '/git-receive-pack';

/** Every request that git and Git LFS make of a repository. */
const GIT_REQUESTS = {
  '/info/refs': ['GET'],
  '/git-upload-pack': ['POST'],
  [RECEIVE_PACK]: ['POST'],
  [LFS_BATCH]: ['POST'],
  [LFS_TICKETS]: ['GET', 'PUT', 'POST'],
  '/info/lfs/locks/verify': ['POST'],
};

/** What git needs of one repository, whose URL is given without ".git". It leaves out the web pages there. */
export function gitBindings(url: URL): Binding[] {
  return [url.href, `${url.href}.git`].flatMap((base) =>
    Object.entries(GIT_REQUESTS).map(([path, methods]) => ({ ...bindingFor(new URL(base + path)), methods })),
  );
}

type Relay = (outgoing: Outgoing, response: ServerResponse) => Promise<void>;

/** Those of one sandbox's git requests that the proxy must read: pushes, and LFS. */
export class GitRelay {
  readonly #repositories: GuardedRepository[];
  readonly #record: PushRecord;
  readonly #lfs: LfsTransfers;

  /** `dispatcherFor` reaches another host that keeps LFS objects. */
  constructor(
    repositories: GuardedRepository[],
    record: PushRecord,
    dispatcherFor: (endpoint: Endpoint) => Dispatcher,
  ) {
    // The longest first, since on GitLab one repository's path may begin with another's.
    this.#repositories = repositories.toSorted((a, b) => b.url.pathname.length - a.url.pathname.length);
    this.#record = record;
    this.#lfs = new LfsTransfers(dispatcherFor);
  }

  /** Undefined for a request that can be sent as it is. A repository's rule holds whichever secret is used. */
  relayFor({ endpoint, method, path, target }: EgressRequest, usesSecret: boolean): Relay | undefined {
    const onHost = this.#repositories.filter(({ url }) => isSameSite(endpoint, url));
    if (onHost.length === 0 && !usesSecret && method !== 'POST') return undefined;
    const loose = normalizeLoosely(path);
    const repository = onHost.find(({ url }) => {
      const own = normalizeLoosely(url.pathname);
      return loose.startsWith(own) && /^(\.git)*\//.test(loose.slice(own.length));
    });

    if (loose.includes(RECEIVE_PACK) && (repository || (onHost.length > 0 && mayTraverseUp(path)))) {
      const isPlain =
        method === 'POST' && target.endsWith(RECEIVE_PACK) && target === path && !mayTraverseUp(path);
      if (!repository || !isPlain) return (outgoing) => this.#refuseUnreadable(outgoing);
      return (outgoing, response) => relayPush(repository.url, repository, this.#record, outgoing, response);
    }
    // No rule is for this repository, but the push goes on record all the same.
    if (method === 'POST' && posix.normalize(loose).endsWith(RECEIVE_PACK))
      return (outgoing, response) =>
        relayPush(pushedTo(outgoing), undefined, this.#record, outgoing, response);
    if (!repository && !usesSecret) return undefined;
    if (loose.includes(LFS_TICKETS))
      return (outgoing, response) => this.#lfs.relayTransfer(outgoing, response);
    if (method !== 'POST' || !loose.includes(LFS_BATCH)) return undefined;
    return (outgoing, response) => this.#lfs.relayBatch(outgoing, response, repository?.push !== 'none');
  }

  async #refuseUnreadable(outgoing: Outgoing): Promise<never> {
    const refusal = unreadablePush();
    const accountId = outgoing.uses[0]?.secret.accountId;
    await this.#record.refuse({ url: pushedTo(outgoing), updates: undefined, accountId }, refusal);
    throw refusal;
  }
}

function pushedTo({ request: { endpoint, isTls, path }, scrubber }: Outgoing): URL {
  const url = new URL(`${isTls ? 'https' : 'http'}://${formatEndpoint(endpoint)}`);
  const loose = posix.normalize(normalizeLoosely(scrubber.text(path)));
  url.pathname = loose.replace(/(\.git)?\/git-receive-pack.*/, '');
  return url;
}
