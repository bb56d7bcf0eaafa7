import type { Parts } from '../../../base/parts.ts';
import type { Browser } from '../../../tenancy/browser/browser.ts';
import type { View } from '../../../tenancy/browser/page.ts';
import { signedInAs } from '../../../tenancy/browser/sign-in.ts';
import { signInView } from '../../../tenancy/browser/sign-in-view.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { emailOf } from '../../../tenancy/people/people.ts';
import { ADMINS } from '../../../tenancy/route.ts';
import { tokenOf } from './links.ts';
import type { OpenLink } from './pages.ts';

export type VisitorParts = Parts<'db' | 'cipher' | 'clock' | 'identityProvider' | 'publicUrl'>;

/**
 * The link with the visitor's key, or else a page that asks for a sign-in. Without one, an agent could give its link to an
 * outsider and then act through the outsider's account.
 */
export async function admitVisitor(
  parts: VisitorParts,
  opened: OpenLink,
  browser: Browser,
): Promise<OpenLink | View> {
  const { link, account, toolkit, workspaceName } = opened;
  if (!link.needs_sign_in && !account.person_id) return opened;
  const caller = await signedInAs(parts, browser);
  const isAdmitted = account.person_id
    ? caller?.personId === account.person_id && caller.standing !== 'barred'
    : caller?.workspaceId === link.workspace_id && ADMINS.includes(caller.kind);
  if (isAdmitted) return { ...opened, keyId: caller?.keyId };

  const back = { next: `/link/${tokenOf(parts, link)}`, workspaceId: link.workspace_id };
  if (!account.person_id) {
    const reason = `${link.asker} is asking to connect ${toolkit.name}. Only an admin of the workspace "${workspaceName}" can do that.`;
    return { ...signInView(parts, browser, { reason, ...back }), status: 401 };
  }
  const reason = `This link connects a personal ${toolkit.name} account, so it opens only for the person that it was made for.`;
  if (!caller) return { ...signInView(parts, browser, { reason, ...back }), status: 401 };
  const problem = await whyNotTheirs(parts, caller, account.person_id);
  return { ...signInView(parts, browser, { reason, problem, ...back }), status: 403 };
}

async function whyNotTheirs({ db }: Parts<'db'>, { personId }: Caller, ownerId: string): Promise<string> {
  if (personId === ownerId)
    return 'This browser is signed in with a key that someone else made for you. Sign in as yourself.';
  if (!personId) return 'This browser is signed in with a key that belongs to nobody. Sign in as yourself.';
  const email = await emailOf(db, personId);
  return `This link is not for ${email}, who is signed in here. If someone sent it to you, close this page.`;
}
