import { TollgateError } from '../../../base/errors.ts';
import { WHAT_RULES_ALLOW } from '../../../egress/git/push-rules.ts';
import { workspaceUser } from '../../../engine/accounts/accounts.ts';
import { usesPersonalAccounts } from '../../integrations/tool-settings.ts';
import type { EnvironmentConfig } from '../config.ts';
import { pushRuleOf, type RepositoryConfig, repositoryNameOf, submodulesOf } from '../repositories.ts';
import { type AccountChoiceParts, accountFor, nameOfAccount, toolkitOf } from '../repository-access.ts';
import type { Grants } from './wire.ts';

/** Chooses each account as a session would, and opens no token. */
export function repositoryGrants(
  parts: AccountChoiceParts,
  workspaceId: string,
  config: EnvironmentConfig,
): Promise<Grants['repositories']> {
  async function tokenOf(repository: RepositoryConfig): Promise<string> {
    if (repository.secret) return `with the secret ${repository.secret}`;
    if (usesPersonalAccounts(config) && toolkitOf(repository))
      return 'with the personal account of whoever starts the session';
    try {
      const chosen = await accountFor(parts, workspaceUser(workspaceId), config, repository);
      return chosen ? `with the ${nameOfAccount(chosen)}` : 'with no token of its own';
    } catch (error) {
      if (error instanceof TollgateError) return `with no token (${error.message})`;
      throw error;
    }
  }
  return Promise.all(
    (config.repositories ?? []).flatMap((repository) => {
      const token = tokenOf(repository);
      const describe = async (url: string, rule: string): Promise<Grants['repositories'][number]> => ({
        name: repositoryNameOf(url),
        access: `${await token}; a session ${rule}`,
      });
      return [
        describe(repository.url, WHAT_RULES_ALLOW[pushRuleOf(repository)]),
        ...submodulesOf(repository).map((url) => describe(url, WHAT_RULES_ALLOW.none)),
      ];
    }),
  );
}
