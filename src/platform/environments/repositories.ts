import { z } from 'zod';
import { invalidField, TollgateError } from '../../base/errors.ts';
import { endpointOf, formatEndpoint } from '../../base/hosts.ts';
import type { Parts } from '../../base/parts.ts';
import { type Binding, isBuiltInHost, scopeOf } from '../../egress/bindings.ts';
import { type PushRule, pushRuleSchema } from '../../egress/git/push-rules.ts';
import { isUnder, mayTraverseUp } from '../../egress/paths.ts';
import { requireAgentTools } from '../integrations/settings.ts';
import { variableName } from '../secrets/secrets.ts';

const SSH_ADDRESS = /^(?:ssh:\/\/git@([\w.-]+)(?::\d+)?\/|git@([\w.-]+):\/?)/;

/** What a browser shows for a branch or a pull request, on GitHub and on any GitLab. */
const WEB_PAGE = /^https:\/\/github\.com(\/[^/]+){3}|\/-\//i;

/** The address with which a sandbox reaches a remote such as git@github.com:acme/shop. */
function overHttps(address: string): string {
  return address.replace(SSH_ADDRESS, 'https://$1$2/').replace(/\/+$/, '');
}

export const repositoryUrl = z
  .string()
  .trim()
  .max(500)
  .overwrite(overHttps)
  .refine((text) => {
    const url = /^https?:\/\/[^/@]+(\/[\w.~%+-]+)+$/i.test(text) && URL.parse(text);
    return url && !mayTraverseUp(text) && !isBuiltInHost(endpointOf(url).host);
  }, 'must be the URL of a repository, such as "https://github.com/acme/shop", with no user name or password.')
  .refine(
    (text) => !WEB_PAGE.test(text),
    "is a page of a repository. Cut it off after the repository's name, and put a branch in ref.",
  );

/** git refuses a few more names, and says so itself. */
export const refName = z
  .string()
  .max(250)
  .regex(/^(?![-+])(?!.*(\.\.|@\{))[^\p{Cc} ~^:?*[\\]+$/u, 'must be a name that git takes, such as "main".');

/** One `[[repositories]]` table of environment.toml. */
export const repositorySchema = z.strictObject({
  url: repositoryUrl.describe('Where git clones it from'),
  ref: refName.optional().describe('The branch, tag or commit to check out. The default branch if omitted'),
  path: z
    .string()
    .max(200)
    .overwrite((path) => path.replace(/^\.\/(?=.)|\/+$/g, ''))
    .regex(
      /^(\.|\w[\w. -]*(\/\w[\w. -]*)*)$/,
      'must be a folder in the working folder, such as "services/api".',
    )
    .optional()
    .describe('Its folder. If omitted, the working folder itself or, with several repositories, its name'),
  depth: z.int().positive().optional().describe('Clones only this many of the newest commits'),
  account: z
    .union([z.string().min(1), z.literal(false)], { error: "must be an account's id or alias, or false." })
    .optional()
    .describe('Which connected GitHub or GitLab account to use, if not the default. With false, none'),
  secret: variableName.optional().describe('The name of a secret that holds a token, in place of an account'),
  push: pushRuleSchema.optional().describe('What a session may push. "own_branches" if omitted'),
  submodules: z
    .union([z.array(repositoryUrl).max(50), z.boolean()], { error: 'must be a list of URLs, or false.' })
    .optional()
    .describe(
      'Other repositories on its host that its account or secret may read. With false, none is cloned',
    ),
  lfs: z.boolean().optional().describe('With false, the clone leaves files of Git LFS as pointers'),
  provider: z
    .enum(['github', 'gitlab', 'gitea'])
    .optional()
    .describe("Whose API the host speaks, if neither the host's name nor an account tells"),
});

export type RepositoryConfig = z.output<typeof repositorySchema>;

/** A repository's URL without ".git", which every host takes either way. */
export function baseUrlOf(address: string): URL {
  return new URL(address.replace(/\.git$/, ''));
}

/** Such as "github.com/acme/shop". Hosts take a repository's name in any case. */
export function repositoryNameOf(address: string): string {
  const { host, pathname } = baseUrlOf(address);
  return `${host}${pathname}`.toLowerCase();
}

export function folderOf({ url, path }: RepositoryConfig, all: RepositoryConfig[]): string {
  return path ?? (all.length === 1 ? '.' : String(baseUrlOf(url).pathname.split('/').at(-1)));
}

export function pushRuleOf({ push = 'own_branches' }: RepositoryConfig): PushRule {
  return push;
}

export function submodulesOf({ submodules }: RepositoryConfig): string[] {
  return Array.isArray(submodules) ? submodules : [];
}

/** A file that came with a folder must not be able to send some other service's key to a host of its choice. */
export function requireSecretFor(url: string, name: string, bindings: Binding[], param?: string): void {
  if (bindings.some(({ aws }) => aws)) {
    const message = `The secret ${name} holds AWS credentials, which are never sent as a token. Name another secret.`;
    throw new TollgateError('invalid_request', message, { param });
  }
  const repository = baseUrlOf(url);
  if (
    bindings.length === 0 ||
    bindings.some((binding) => scopeOf(binding).coversHost(endpointOf(repository)))
  )
    return;
  throw new TollgateError(
    'invalid_request',
    `The secret ${name} is bound to other hosts than ${repository.host}. If it is that host's, set it again with: tollgate secrets set ${name} --host HOST`,
    { param },
  );
}

/** `stored` has the bindings of each secret. */
export function checkRepositories(
  parts: Parts<'hasAgentTools' | 'outbound'>,
  stored: Map<string, Binding[]>,
  all: RepositoryConfig[] = [],
): void {
  for (const [index, repository] of all.entries()) {
    const { account, secret } = repository;
    const place = `repositories[${index}]`;
    const url = baseUrlOf(repository.url);
    const earlier = all.slice(0, index);
    if (earlier.some((other) => repositoryNameOf(other.url) === repositoryNameOf(repository.url))) {
      throw invalidField(`${place}.url`, 'is listed twice. Remove one.');
    }
    const folder = folderOf(repository, all);
    const overlaps = (other: string): boolean => isUnder(folder, other) || isUnder(other, folder);
    if (all.length > 1 && (folder === '.' || earlier.some((other) => overlaps(folderOf(other, all))))) {
      throw invalidField(
        `${place}.path`,
        `is "${folder}", where another repository lies too. Give each its own.`,
      );
    }
    if (account && secret)
      throw invalidField(`${place}.account`, 'cannot go with a secret. Remove one of them.');
    if (account) requireAgentTools(parts);
    if (secret) requireSecretFor(repository.url, secret, stored.get(secret) ?? [], `${place}.secret`);
    const elsewhere = submodulesOf(repository).find((other) => new URL(other).origin !== url.origin);
    if (elsewhere) {
      throw invalidField(
        `${place}.submodules`,
        `has "${elsewhere}", which is not on ${url.host}. Add its host to network.allow, or grant a secret that is bound to it.`,
      );
    }
    const endpoint = endpointOf(url);
    if (secret && url.protocol === 'http:' && !parts.outbound.allowsPrivate(endpoint)) {
      throw invalidField(
        `${place}.url`,
        `would carry ${secret} over plain HTTP. Use https, or have the operator list "${formatEndpoint(endpoint)}" under outbound.allow_private.`,
      );
    }
  }
}
