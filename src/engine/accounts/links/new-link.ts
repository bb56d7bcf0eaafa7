import { z } from 'zod';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { guardUser } from '../../../tenancy/people/personal-access.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import type { User } from '../accounts.ts';
import { needsNoAccount } from '../auth/methods.ts';
import type { AuthConfigRow } from '../rows.ts';
import { issueLink, type Link, type LinkParts, type LinkTerms } from './links.ts';

export type NewLinkParts = LinkParts & Parts<'accounts' | 'authConfigs'>;

export type NewLink = LinkTerms & { alias?: string | undefined };

/** A link for a new account, which exists from now on so that it can be polled. */
export async function newLink(
  parts: NewLinkParts,
  user: User,
  toolkit: Toolkit,
  offered: AuthConfigRow,
  terms: NewLink,
): Promise<Link> {
  if (needsNoAccount(toolkit)) {
    throw new TollgateError(
      'invalid_request',
      `${toolkit.name} needs no account. Use its tools as they are.`,
    );
  }
  // Such a client acts as the workspace, so a person brings their own.
  const isWorkspaceClient = offered.auth_scheme === 'S2S_OAUTH2' && offered.sealed_client !== null;
  const config =
    isWorkspaceClient && (await guardUser(parts.db, user))
      ? await parts.authConfigs.managedFor(user.workspaceId, toolkit)
      : offered;
  requireEnabled(config);
  parts.authConfigs.methodsOf(config, toolkit, terms.scopes);
  return issueLink(parts, await parts.accounts.add(user, { toolkit, config }, terms.alias), terms);
}

export function requireEnabled({ id, is_enabled }: AuthConfigRow): void {
  if (!is_enabled)
    throw new TollgateError('invalid_request', `The auth config ${id} is disabled. Enable it first.`);
}

/** How a link's page names a caller that used an API key. */
export function askerFor({ workspaceId, userId }: User, isPersonal = false): string {
  if (isPersonal) return 'One of your own keys';
  return userId === workspaceId ? 'An admin' : `An application (for its user "${userId}")`;
}

export const scopesSchema = z
  .array(z.string().regex(/^[!-~]+$/, 'must be one scope, with no spaces.'))
  .max(200);
