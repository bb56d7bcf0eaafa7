import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { type Caller, memberIdOf } from '../../tenancy/keys.ts';
import { needsNoAccount } from '../accounts/auth/methods.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { ToolSession } from './tool-sessions.ts';

// A direct call is made outside any stored tool session, so nothing filters or meters it.

/** A member acts only as themselves. An admin acts as any user but another person. */
export function directSession(
  { toolSessions }: Parts<'toolSessions'>,
  caller: Caller,
  userId: string,
): Promise<ToolSession> {
  const memberId = memberIdOf(caller);
  if (memberId && userId !== memberId) {
    throw new TollgateError(
      'permission_denied',
      `Outside a session, a member may use only their personal accounts. Leave out user_id, or give ${memberId}.`,
      { param: 'user_id' },
    );
  }
  return toolSessions.unfiltered({ workspaceId: caller.workspaceId, userId, keyId: caller.keyId });
}

/** A toolkit that needs no account runs on the workspace's behalf, with the server's own network and keys. */
export function requireDirectUse(caller: Caller, toolkit: Toolkit): void {
  if (!memberIdOf(caller) || !needsNoAccount(toolkit)) return;
  throw new TollgateError(
    'permission_denied',
    `${toolkit.name} has no personal accounts, so a member can use it only in a session whose environment allows it.`,
  );
}
