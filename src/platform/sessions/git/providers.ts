import { baseUrlOf } from '../../environments/repositories.ts';
import { type Access, GITHUB_HOST, type Provider } from '../../environments/repository-access.ts';

/** Where one kind of host differs from the others. */
interface ProviderRules {
  /** For git, with the token as the password. */
  user: string;
  /** The repository in the host's API. */
  apiUrl(repository: URL): string;
  /**
   * What a repository's placeholder may read below that. The rest holds settings and tokens, and any write could
   * change a branch, if only by a comment that a bot obeys.
   */
  readable: string[];
}

const ISSUES = ['issues', 'labels', 'milestones'];
const CODE = ['pulls', 'branches', 'commits', 'statuses', 'releases'];

export const PROVIDERS: Record<Provider, ProviderRules> = {
  github: {
    user: 'x-access-token',
    apiUrl: ({ host, origin, pathname }) =>
      `${isRunByGitHub(host) ? `https://api.${host}` : `${origin}/api/v3`}/repos${pathname}`,
    readable: [
      ...ISSUES,
      ...CODE,
      'check-runs',
      'check-suites',
      'actions/jobs',
      'actions/runs',
      'actions/workflows',
    ],
  },
  gitlab: {
    user: 'oauth2',
    apiUrl: ({ origin, pathname }) => `${origin}/api/v4/projects/${encodeURIComponent(pathname.slice(1))}`,
    readable: [...ISSUES, 'merge_requests', 'repository/branches', 'repository/commits'],
  },
  gitea: {
    user: 'x-token-auth',
    // Gitea may be served from a folder.
    apiUrl: ({ origin, pathname }) => origin + pathname.replace(/(\/[^/]+){2}$/, '/api/v1/repos$&'),
    readable: [...ISSUES, ...CODE],
  },
};

/** Unlike a company's own GitHub server, these have their API on a host of its own. */
export function isRunByGitHub(host: string): boolean {
  return host === GITHUB_HOST || host.endsWith('.ghe.com');
}

export function apiUrlOf({ repository, provider }: Access): string {
  return PROVIDERS[provider].apiUrl(baseUrlOf(repository.url));
}
