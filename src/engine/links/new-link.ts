import { z } from 'zod';
import type { AuthConfigRow } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import type { User } from '../accounts/accounts.ts';
import { accountsIn } from '../accounts/choose.ts';
import { needsNoAccount } from '../auth/methods.ts';
import type { Engine } from '../engine.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { issueLink, type Link, type LinkTerms } from './links.ts';

type NewLink = LinkTerms & { alias?: string | undefined };

/** A link for a new account, which exists from now on so that it can be polled. */
export async function newLink(
  engine: Engine,
  user: User,
  toolkit: Toolkit,
  config: AuthConfigRow,
  terms: NewLink,
): Promise<Link> {
  if (needsNoAccount(toolkit)) {
    throw new TollgateError(
      'invalid_request',
      `${toolkit.name} needs no account. Use its tools as they are.`,
    );
  }
  requireEnabled(config);
  engine.authConfigs.methodsOf(config, toolkit, terms.scopes);
  return issueLink(engine, await engine.accounts.add(user, config, terms.alias), terms);
}

/** The same, by the rules of a tool session. */
export async function newLinkIn(
  engine: Engine,
  session: ToolSession,
  toolkit: Toolkit,
  terms: NewLink,
): Promise<Link> {
  const { auth_configs, multi_account, manage_connections } = session.options;
  const { length } = accountsIn(session, toolkit, await engine.accounts.active(session));
  if (multi_account.enable && length >= multi_account.max_accounts_per_toolkit) {
    throw new TollgateError(
      'invalid_request',
      `This user has ${length} ${toolkit.name} accounts, the most that multi_account.max_accounts_per_toolkit allows. Remove one first.`,
    );
  }
  const chosen = auth_configs[toolkit.slug];
  const config = await (chosen
    ? engine.authConfigs.get(session.workspaceId, chosen)
    : engine.authConfigs.defaultFor(session.workspaceId, toolkit));
  const callbackUrl = terms.callbackUrl ?? manage_connections.callback_url;
  return newLink(engine, session, toolkit, config, { ...terms, callbackUrl });
}

export function requireEnabled({ id, is_enabled }: AuthConfigRow): void {
  if (!is_enabled)
    throw new TollgateError('invalid_request', `The auth config ${id} is disabled. Enable it first.`);
}

/** Names whoever holds an API key, for a link's page. */
export function askerFor({ workspaceId, userId }: User): string {
  return userId === workspaceId ? 'An admin' : `An application (for its user "${userId}")`;
}

export const scopesSchema = z
  .array(z.string().regex(/^[!-~]+$/, 'must be one scope, with no spaces.'))
  .max(200);
