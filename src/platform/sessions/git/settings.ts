import { hostListMatcher, hostMatcher } from '../../../base/hosts.ts';
import { type Binding, scopeOf } from '../../../egress/bindings.ts';
import { baseUrlOf } from '../../environments/repositories.ts';
import { type AccessParts, GITHUB_HOST, providerOf } from '../../environments/repository-access.ts';
import { type Addition, combine } from '../additions.ts';
import { environmentOf, placeholdersOf } from '../placeholders.ts';
import type { SessionRow } from '../rows.ts';
import { coAuthorAddition } from './co-author.ts';
import { repositoriesOf, type SessionRepository, urlsOf } from './grants.ts';
import { authorshipOf, CO_AUTHOR } from './identity.ts';
import { isRunByGitHub, PROVIDERS } from './providers.ts';

const WELL_KNOWN_HOSTS = [GITHUB_HOST, 'gitlab.com', 'bitbucket.org', 'codeberg.org'];

type Section = [name: string, subsection: string | undefined, values: Record<string, string>];

/** One binding of a granted secret that git could send. */
interface Granted extends Binding {
  name: string;
  placeholder: string;
}

/** What git and gh need in a sandbox: who commits, and which placeholder each host takes. */
export async function gitAddition(parts: AccessParts, session: SessionRow): Promise<Addition> {
  const [repositories, granted] = await Promise.all([
    repositoriesOf(parts, session),
    grantedOf(parts, session),
  ]);
  const { author, trailer } = authorshipOf(session);
  const sections: Section[] = [
    ['user', undefined, author],
    ['trailer', CO_AUTHOR, { ifExists: 'addIfDifferent' }],
    ['push', undefined, { autoSetupRemote: 'true' }],
    // A volume's root may belong to another user than the sandbox's, and nobody else can write to it.
    ['safe', undefined, { directory: '*' }],
    // Not required, so that a sandbox without git-lfs can still use the rest of such a repository.
    [
      'filter',
      'lfs',
      { clean: 'git-lfs clean -- %f', smudge: 'git-lfs smudge -- %f', process: 'git-lfs filter-process' },
    ],
    ['credential', undefined, { useHttpPath: 'true' }],
    // git takes the first that fits. One without a token is last, since it only gets the proxy to say what is missing.
    ...repositories.filter(outranksSecrets).flatMap(helpersOfRepository),
    ...granted.flatMap(helpersOfSecret),
    ...repositories.filter((each) => !outranksSecrets(each)).flatMap(helpersOfRepository),
    ...sshRewrites(session, granted),
  ];
  const settings = {
    etcFiles: { gitconfig: sections.map(format).join('') },
    // A git that lies outside /usr would look elsewhere.
    env: { GIT_CONFIG_SYSTEM: '/etc/gitconfig', ...ghVariables(repositories, granted) },
  };
  return combine([settings, trailer ? coAuthorAddition(trailer) : {}]);
}

/** A granted secret never stands in for a personal account. */
function outranksSecrets({ token, isPersonal }: SessionRepository): boolean {
  return Boolean(token ?? isPersonal);
}

async function grantedOf({ secrets }: AccessParts, session: SessionRow): Promise<Granted[]> {
  const placeholders = Object.entries(placeholdersOf(session).secrets);
  const stored = placeholders.length > 0 ? await secrets.bindings(session.workspace_id) : undefined;
  return placeholders.flatMap(([name, placeholder]) =>
    (stored?.get(name) ?? [])
      .filter(takesAuthorization)
      .map((binding) => ({ ...binding, name, placeholder })),
  );
}

export function takesAuthorization(binding: Binding): boolean {
  return scopeOf(binding).header === 'authorization';
}

function helpersOfRepository({ repository, provider, placeholder }: SessionRepository): Section[] {
  const urls = urlsOf(repository).flatMap(({ href }) => [href, `${href}.git`]);
  return urls.map((url) => helper(url, PROVIDERS[provider].user, placeholder));
}

/** A binding with no port is for HTTPS alone. */
function helpersOfSecret({ host, path = '', placeholder }: Granted): Section[] {
  const { user } = PROVIDERS[providerOf({ url: `https://${host.replace('*.', '')}/` })];
  const schemes = /:\d+$/.test(host) ? ['https', 'http'] : ['https'];
  return schemes.map((scheme) => helper(`${scheme}://${host}${path}`, user, placeholder));
}

/** git adds a word to the command, which the final ":" takes. A placeholder has nothing that a shell would read. */
function helper(url: string, user: string, placeholder: string): Section {
  return ['credential', url, { helper: `!echo username=${user}; echo password=${placeholder}; :` }];
}

/** A sandbox has no ssh key, so a remote in that form goes over HTTP, unless the environment tunnels ssh there. */
function sshRewrites(session: SessionRow, granted: Granted[]): Section[] {
  const { network, repositories = [] } = environmentOf(session);
  const isTunnelled = hostListMatcher(network.tunnel);
  const hosts = [...WELL_KNOWN_HOSTS, ...network.allow, ...granted.map(({ host }) => host)];
  const origins = [
    ...hosts.flatMap((host) =>
      host.includes('*') || host.endsWith(':22') ? [] : new URL(`https://${host}`),
    ),
    ...repositories.map(({ url }) => baseUrlOf(url)),
  ];
  return [...new Map(origins.map(({ hostname, origin }) => [hostname, origin]))]
    .filter(([host]) => !isTunnelled({ host, port: 22 }))
    .flatMap(([host, origin]) =>
      [`git@${host}:`, `ssh://git@${host}/`].map(
        (insteadOf): Section => ['url', `${origin}/`, { insteadOf }],
      ),
    );
}

/** gh takes one token for the hosts that GitHub runs, and one for any other. A granted secret can do more than a repository's. */
function ghVariables(repositories: SessionRepository[], granted: Granted[]): Record<string, string> {
  const tokens = [
    ...granted.flatMap(({ name, host, placeholder }) => {
      if (hostMatcher(host, [443])({ host: `api.${GITHUB_HOST}`, port: 443 }))
        return { host: GITHUB_HOST, placeholder };
      const [, tenant] = /^(?:api|\*)\.([^.]+\.ghe\.com)$/.exec(host) ?? [];
      if (tenant) return { host: tenant, placeholder };
      return /^(GH|GITHUB)_/.test(name) && !/\*|(github|\.ghe)\.com$/.test(host) ? { host, placeholder } : [];
    }),
    ...repositories.flatMap(({ repository, provider, token, placeholder }) =>
      provider === 'github' && token ? { host: baseUrlOf(repository.url).host, placeholder } : [],
    ),
  ];
  const usual = tokens.find(({ host }) => isRunByGitHub(host));
  const other = tokens.find(({ host }) => !isRunByGitHub(host));
  const { host = GITHUB_HOST } = usual ?? other ?? {};
  return {
    ...(usual && { GH_TOKEN: usual.placeholder }),
    ...(other && { GH_ENTERPRISE_TOKEN: other.placeholder }),
    ...(host !== GITHUB_HOST && { GH_HOST: host }),
    ...(tokens.length > 0 && { GH_NO_UPDATE_NOTIFIER: '1' }),
  };
}

function format([name, subsection, values]: Section): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
  const lines = Object.entries(values).map(([key, value]) => `\t${key} = ${quoted(value)}\n`);
  return `[${name}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n${lines.join('')}`;
}
