import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { Secret } from '../../credentials/secret.ts';
import type { User } from '../../engine/accounts/accounts.ts';
import { appHostIn } from '../../engine/accounts/auth/methods.ts';
import { connectCommand } from '../../engine/accounts/connect-advice.ts';
import { type CredentialSourceParts, credentialSourceOf } from '../../engine/accounts/credential-source.ts';
import type { AccountRow } from '../../engine/accounts/rows.ts';
import { chooseAccount } from '../../engine/tool-sessions/choose-account.ts';
import type { Toolkit } from '../../engine/toolkit/toolkit.ts';
import { COMPOSIO_PLACE } from '../integrations/tool-backend.ts';
import { usesPersonalAccounts } from '../integrations/tool-settings.ts';
import type { EnvironmentConfig } from './config.ts';
import { baseUrlOf, type RepositoryConfig, requireSecretFor } from './repositories.ts';

export type AccountChoiceParts = Parts<'accounts' | 'catalogs' | 'hasAgentTools' | 'toolSessions'>;
export type AccessParts = AccountChoiceParts & CredentialSourceParts & Parts<'secrets'>;

export const GITHUB_HOST = 'github.com';

export type Provider = NonNullable<RepositoryConfig['provider']>;

interface Token {
  /** For messages and the audit log. */
  name: string;
  value: Secret;
  formerValues?: Secret[];
  /** Set if it is an account's. */
  accountId?: string | undefined;
}

/** How a repository is reached right now. With no token, only a public one can be read. */
export interface Access {
  repository: RepositoryConfig;
  provider: Provider;
  token?: Token;
  /** It is reached through a personal account, for which nothing else may stand in. */
  isPersonal?: boolean;
  /** Why the secret or the account that it should use gives no token. */
  problem?: TollgateError;
}

/** With `refreshes`, an account's token is refreshed if that is due. That can be slow, so ask only in order to send it. */
export async function accessTo(
  parts: AccessParts,
  user: User,
  environment: EnvironmentConfig,
  repository: RepositoryConfig,
  refreshes: boolean,
): Promise<Access> {
  const { secret } = repository;
  const isPersonal = usesPersonalAccounts(environment) && toolkitOf(repository) !== undefined;
  const access = { repository, provider: providerOf(repository), isPersonal };
  try {
    if (secret)
      return { ...access, token: await openSecret(parts, user.workspaceId, secret, repository.url) };
    const chosen = await accountFor(parts, user, environment, repository);
    if (!chosen) return access;
    const { toolkit, account } = chosen;
    const values = refreshes
      ? (await credentialSourceOf(parts, toolkit, account).current()).values
      : parts.accounts.valuesOf(account);
    const value = values.access_token ?? values.token;
    const provider = toolkit.slug === 'gitlab' ? 'gitlab' : 'github';
    return {
      ...access,
      provider,
      ...(value && { token: { name: nameOfAccount(chosen), value, accountId: account.id } }),
    };
  } catch (error) {
    // The rest of the session works without this repository.
    if (error instanceof TollgateError) return { ...access, problem: error };
    throw error;
  }
}

async function openSecret(
  { secrets }: Parts<'secrets'>,
  workspaceId: string,
  name: string,
  url: string,
): Promise<Token> {
  const opened = (await secrets.open(workspaceId, [name])).get(name);
  if (!opened) {
    throw new TollgateError(
      'missing_secret',
      `The secret ${name} was deleted. Add it with: tollgate secrets set ${name}`,
    );
  }
  requireSecretFor(url, name, opened.bindings);
  return { name, value: opened.value, formerValues: opened.formerValues ?? [] };
}

interface ChosenAccount {
  toolkit: Toolkit;
  account: AccountRow;
}

/**
 * Chooses as a tool call of the environment would: among the user's accounts, within the environment's pins
 * and auth configs. An account's token goes only to the host that issued it.
 */
export async function accountFor(
  parts: AccountChoiceParts,
  user: User,
  { tools }: EnvironmentConfig,
  repository: RepositoryConfig,
): Promise<ChosenAccount | undefined> {
  const slug = toolkitOf(repository);
  if (!slug || !parts.hasAgentTools) return undefined;
  const wanted = repository.account || undefined;
  const { host, protocol } = baseUrlOf(repository.url);
  const connected = (await parts.accounts.all(user)).filter(
    (account) => account.toolkit === slug && account.sealed_credential !== null && protocol === 'https:',
  );
  if (connected.length === 0 && wanted === undefined) return undefined;
  const toolkit = parts.catalogs.builtIn.toolkit(slug);
  const onHost = connected.filter(
    (account) => (appHostIn(toolkit, parts.accounts.valuesOf(account)) ?? GITHUB_HOST) === host,
  );
  if (onHost.length === 0 && wanted === undefined) return undefined;

  const forToolkit = <Value>(table: Record<string, Value> = {}): Record<string, Value> =>
    Object.fromEntries(Object.entries(table).filter(([name]) => name.toLowerCase() === slug));
  const settings = {
    connected_accounts: forToolkit(tools?.composio?.connected_accounts),
    auth_configs: forToolkit(tools?.composio?.auth_configs),
  };
  const config = await parts.toolSessions.resolve(user, settings, { place: COMPOSIO_PLACE, saved: settings });
  const isPersonal = usesPersonalAccounts({ tools });
  return { toolkit, account: chooseAccount({ ...config, isPersonal }, toolkit, onHost, wanted) };
}

/** The toolkit whose accounts a repository may use. Any host but GitHub's could be someone's own GitLab. */
export function toolkitOf({ url, account, secret }: RepositoryConfig): string | undefined {
  if (secret || account === false) return undefined;
  return baseUrlOf(url).host === GITHUB_HOST ? 'github' : 'gitlab';
}

export function nameOfAccount({ toolkit, account }: ChosenAccount): string {
  return `${toolkit.name} account ${account.alias ?? account.id}`;
}

export function providerOf({ url, provider }: RepositoryConfig): Provider {
  const { hostname } = baseUrlOf(url);
  if (provider) return provider;
  if (/(^|\.)github\.|\.ghe\.com$/.test(hostname)) return 'github';
  return hostname.includes('gitlab') ? 'gitlab' : 'gitea';
}

/** What to do if a host wants a token that the repository does not have. */
export function howToSignIn({ repository, provider, token, problem, isPersonal = false }: Access): string {
  if (problem) return problem.message;
  if (token)
    return `Check the URL, and that the ${repository.secret ? 'secret ' : ''}${token.name} may reach it.`;
  const canConnect = provider === 'gitlab' || baseUrlOf(repository.url).host === GITHUB_HOST;
  const connect =
    canConnect && repository.account !== false
      ? `run "${connectCommand({ slug: provider }, isPersonal)}", or `
      : '';
  return `Check the URL. If it needs a token, ${connect}name a stored one with secret = "NAME" under [[repositories]].`;
}
