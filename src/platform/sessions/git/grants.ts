import { TAKES_NEW_SESSION } from '../../../base/errors.ts';
import { endpointOf, hostListMatcher } from '../../../base/hosts.ts';
import type { Parts } from '../../../base/parts.ts';
import { hide } from '../../../credentials/secret.ts';
import { type Binding, bindingFor } from '../../../egress/bindings.ts';
import type { BoundSecret } from '../../../egress/bound-secrets.ts';
import type { PushRecord } from '../../../egress/git/push.ts';
import type { GuardedRepository, PushRule } from '../../../egress/git/push-rules.ts';
import { GitRelay, gitBindings } from '../../../egress/git/relay.ts';
import {
  baseUrlOf,
  pushRuleOf,
  type RepositoryConfig,
  repositoryNameOf,
  submodulesOf,
} from '../../environments/repositories.ts';
import {
  type Access,
  type AccessParts,
  accessTo,
  howToSignIn,
} from '../../environments/repository-access.ts';
import { userOfSession } from '../personal-accounts.ts';
import { environmentOf, placeholdersOf } from '../placeholders.ts';
import type { SessionRow } from '../rows.ts';
import { branchesOf, saveBranch } from './branches.ts';
import { apiUrlOf, PROVIDERS } from './providers.ts';

export type GitParts = AccessParts & Parts<'clock' | 'db' | 'outbound'>;

export interface SessionRepository extends Access {
  placeholder: string;
}

export async function repositoriesOf(
  parts: AccessParts,
  session: SessionRow,
  { refreshes = false } = {},
): Promise<SessionRepository[]> {
  const environment = environmentOf(session);
  const placeholders = placeholdersOf(session).repositories ?? [];
  if (placeholders.length === 0) return [];
  const user = await userOfSession(parts.db, session);
  return Promise.all(
    (environment.repositories ?? []).slice(0, placeholders.length).map(async (repository, index) => ({
      ...(await accessTo(parts, user, environment, repository, refreshes)),
      placeholder: String(placeholders[index]),
    })),
  );
}

/** Whether a request to `host` could need the token of one of these, for git or for the API. */
export function servesRepository(host: string | undefined, repositories: RepositoryConfig[] = []): boolean {
  const names = repositories.map(({ url }) => endpointOf(baseUrlOf(url)).host);
  return names.some((name) => host === name || host === `api.${name}`);
}

/** The repository's own URL, and those of the submodules that it names. */
export function urlsOf(repository: RepositoryConfig): URL[] {
  return [repository.url, ...submodulesOf(repository)].map(baseUrlOf);
}

/** What git may ask for with no token at all. */
export function keylessBindingsOf({ repository, token }: Access): Binding[] {
  return token ? [] : urlsOf(repository).flatMap(gitBindings);
}

export function boundSecretOf(access: SessionRepository): BoundSecret {
  const { repository, provider, token, placeholder } = access;
  const name = repositoryNameOf(repository.url);
  if (!token) {
    const explanation = `This session has no token for ${name}. ${howToSignIn(access)}`;
    return { name, placeholder, value: hide(placeholder), bindings: [], explanation };
  }
  const { readable } = PROVIDERS[provider];
  const api = apiUrlOf(access);
  const reads = readable.map((path) => ({ ...bindingFor(new URL(`${api}/${path}`)), methods: ['GET'] }));
  return {
    ...token,
    placeholder,
    bindings: [...urlsOf(repository).flatMap(gitBindings), ...reads],
    explanation:
      `It is for git at ${name}, and for GET requests below ${api}/ to ${readable.join(', ')}. ` +
      'The user opens a pull request with "tollgate sessions pr". ' +
      `For more, the environment can grant a toolkit or a secret. ${TAKES_NEW_SESSION}`,
  };
}

export function gitRelayFor(parts: GitParts, session: SessionRow, record: PushRecord): GitRelay {
  const { repositories = [], network } = environmentOf(session);
  function guarded(url: string, push: PushRule): GuardedRepository {
    const place = { session_id: session.id, repository: repositoryNameOf(url) };
    return {
      url: baseUrlOf(url),
      push,
      ownBranches: async () => (await branchesOf(parts.db, place)).map(({ name }) => name),
      async addBranches(names) {
        for (const name of names) await saveBranch(parts, { ...place, name });
      },
    };
  }
  const listed = repositories.map((repository) => guarded(repository.url, pushRuleOf(repository)));
  const submodules = repositories.flatMap(submodulesOf).map((url) => guarded(url, 'none'));
  // As ever, a private host is reached only if the environment names it.
  return new GitRelay([...listed, ...submodules], record, (endpoint) =>
    hostListMatcher(network.allow)(endpoint) ? parts.outbound.named : parts.outbound.publicOnly,
  );
}
