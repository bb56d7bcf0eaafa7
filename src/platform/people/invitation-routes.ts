import { html } from 'hono/html';
import { durably } from '../../base/database/database.ts';
import { updateRows } from '../../base/database/queries.ts';
import type { Parts } from '../../base/parts.ts';
import type { Browser } from '../../tenancy/browser/browser.ts';
import { pageRoute, redirect, type View } from '../../tenancy/browser/page.ts';
import { allowRepeat, redeemLink, signIn } from '../../tenancy/browser/sign-in.ts';
import { signInView } from '../../tenancy/browser/sign-in-view.ts';
import { asPerson } from '../../tenancy/history/history.ts';
import { findInvited, takeInvitation } from '../../tenancy/people/invitations.ts';
import { addPersonToHistory, admitPerson } from '../../tenancy/people/people.ts';
import type { PersonRow } from '../../tenancy/people/rows.ts';
import { workspaceName } from '../../tenancy/workspaces.ts';
import { startPersonAfresh } from './end-access.ts';
import { type StopWorkParts, stopWork } from './stop-work.ts';

type InvitationParts = StopWorkParts & Parts<'identityProvider' | 'limits' | 'publicUrl'>;

export function invitationRoutes(parts: InvitationParts) {
  const { db, clock, publicUrl } = parts;
  return [
    pageRoute(parts, {
      method: 'GET',
      path: '/invitations/{token}',
      name: 'showInvitation',
      summary: 'The page of an invitation',
      // Accepting takes a click, so a chat app's preview of the link uses nothing up.
      async handle({ params, browser }) {
        const person = await findInvited(db, params.token, clock.now());
        if (!person) return noLongerValid(parts);
        const workspace = await workspaceName(db, person.workspace_id);
        if (!parts.identityProvider) return invitationView(person, workspace, browser);
        const reason = `You are invited to the workspace "${workspace}". Sign in as ${person.email}.`;
        return signInView(parts, browser, { reason, next: '/', workspaceId: person.workspace_id });
      },
    }),
    pageRoute(parts, {
      method: 'POST',
      path: '/invitations/{token}',
      name: 'acceptInvitation',
      summary: 'Accept an invitation, and sign the browser in',
      async handle({ params, browser }) {
        // Only the provider says who someone is, so there the link alone lets nobody in.
        if (parts.identityProvider)
          return redirect(`${publicUrl}/invitations/${encodeURIComponent(params.token)}`);
        await accept(parts, params.token, browser);
        const caller = await redeemLink(parts, params.token, browser);
        if (!caller) return noLongerValid(parts);
        await signIn(parts, browser, caller, { lastsWhileUsed: true });
        return redirect(`${publicUrl}/`);
      },
    }),
  ];
}

/** Turns the invitation, if it is still there, into a sign-in link for this browser alone. */
async function accept(parts: InvitationParts, token: string, browser: Browser): Promise<void> {
  const now = parts.clock.now();
  const order = await durably(parts.db, async (trx) => {
    const person = await takeInvitation(trx, token, now);
    if (!person) return undefined;
    const order = hasBegun(person)
      ? await asPerson(person.id, () => startPersonAfresh(trx, person, now))
      : undefined;
    // They have one only if the server used to have a provider.
    await updateRows(trx, 'people', { id: person.id }, { access_ends_at: null });
    const details = [
      order ? 'accepted a new invitation, which ended their earlier access' : 'accepted the invitation',
    ];
    await addPersonToHistory(trx, person, { action: 'changed', details, by: { personId: person.id } }, now);
    await allowRepeat(trx, token, browser, await admitPerson(trx, person, now), now);
    return order;
  });
  // Not awaited, since the link above lasts only a moment.
  if (order) parts.stop.inBackground(stopWork(parts, order));
}

function hasBegun({ signed_in_at, has_personal_accounts }: PersonRow): boolean {
  return signed_in_at !== null || has_personal_accounts === 1;
}

function invitationView(person: PersonRow, workspace: string, { csrfField }: Browser): View {
  const content = html`<h1>You are invited</h1>
    <p>This signs you in as <strong>${person.email}</strong>, ${person.role === 'admin' ? 'an admin' : 'a member'} of the workspace <strong>${workspace}</strong>. Go on only if that is you.</p>
    ${
      hasBegun(person) &&
      html`<p class="alert">Accepting ends your earlier sign-ins, keys and MCP clients, disconnects your personal accounts, and stops the sessions that use them. If you are still signed in somewhere, run <code>tollgate open</code> there instead, and lose nothing.</p>`
    }
    <form method="post">${csrfField}<button>Accept and sign in</button></form>
    <p class="aside">The link works once, so use the browser that you work in.</p>`;
  return { title: 'Invitation', content };
}

function noLongerValid({ publicUrl }: Parts<'publicUrl'>): View {
  const content = html`<h1>This invitation is no longer valid</h1>
    <p>It has been used or replaced, or has expired. If you accepted it in this browser, <a href="${publicUrl}/">open the dashboard</a>. Otherwise ask an admin for a new one.</p>`;
  return { title: 'Invitation', content, status: 404 };
}
