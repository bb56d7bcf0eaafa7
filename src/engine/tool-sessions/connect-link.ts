import { TollgateError } from '../../base/errors.ts';
import type { Link } from '../accounts/links/links.ts';
import { type NewLink, type NewLinkParts, newLink } from '../accounts/links/new-link.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { accountsIn } from './choose-account.ts';
import type { ToolSession } from './tool-sessions.ts';

/** A link for a new account, by the rules of a tool session. */
export async function newLinkIn(
  parts: NewLinkParts,
  session: ToolSession,
  toolkit: Toolkit,
  terms: NewLink,
): Promise<Link> {
  const { auth_configs, multi_account, manage_connections } = session.options;
  const { length } = accountsIn(session, toolkit, await parts.accounts.active(session));
  if (multi_account.enable && length >= multi_account.max_accounts_per_toolkit) {
    throw new TollgateError(
      'invalid_request',
      `This user has ${length} ${toolkit.name} accounts, the most that multi_account.max_accounts_per_toolkit allows. Remove one first.`,
    );
  }
  const chosen = auth_configs[toolkit.slug];
  const config = await (chosen
    ? parts.authConfigs.get(session.workspaceId, chosen)
    : parts.authConfigs.defaultFor(session.workspaceId, toolkit));
  const callbackUrl = terms.callbackUrl ?? manage_connections.callback_url;
  return newLink(parts, session, toolkit, config, { ...terms, callbackUrl });
}
