import { html } from 'hono/html';
import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { timestamp } from '../../base/wire.ts';
import { authenticate, requireKind } from '../keys.ts';
import { emailOf } from '../people/people.ts';
import { MEMBERS, route } from '../route.ts';
import { workspaceName } from '../workspaces.ts';
import { goTo, pageRoute } from './page.ts';
import { callerOfToken, newSignIn, redeemLink, signedInAs, signIn, signOut } from './sign-in.ts';
import { destinationIn, orSignInAgain, signInView } from './sign-in-view.ts';

export function signInRoutes(
  parts: Parts<'db' | 'clock' | 'identityProvider' | 'limits' | 'log' | 'publicUrl'>,
) {
  const { db, clock, publicUrl } = parts;
  const linkUsedOrExpired = (): TollgateError =>
    new TollgateError('not_found', 'This link has been used or has expired. Get another with: tollgate open');

  return [
    route({
      method: 'POST',
      path: '/v1/sign_in_links',
      name: 'createSignInLink',
      summary: 'Make a link that signs one browser in as the calling key',
      keys: MEMBERS,
      status: 201,
      reply: z.object({ url: z.string(), expires_at: timestamp }),
      async handle({ caller }) {
        const { token, expiresAt } = await newSignIn(parts, caller, 'link');
        return { url: `${publicUrl}/sign-in/${token}`, expires_at: isoTime(expiresAt) };
      },
    }),
    pageRoute(parts, {
      method: 'GET',
      path: '/sign-in',
      name: 'showSignIn',
      summary: 'The sign-in page',
      async handle({ browser, query }) {
        const caller = await signedInAs(parts, browser);
        if (!caller || query.has('next'))
          return signInView(parts, browser, { next: destinationIn(query).next });
        const email = await emailOf(db, caller.personId);
        const content = html`<h1>You are signed in</h1>
          <p>This browser acts in the workspace <strong>${await workspaceName(db, caller.workspaceId)}</strong>, ${email ? html`as <strong>${email}</strong>` : `with a key of kind ${caller.kind}`}.</p>
          <p><a href="${publicUrl}/">Open the dashboard</a></p>
          <form method="post" action="${publicUrl}/sign-out">${browser.csrfField}<button>Sign out</button></form>`;
        return { title: 'Signed in', content };
      },
    }),
    pageRoute(parts, {
      method: 'POST',
      path: '/sign-in',
      name: 'signInWithKey',
      summary: 'Sign a browser in with an API key',
      handle({ browser, form }) {
        const destination = destinationIn(form);
        return orSignInAgain(parts, browser, destination, async () => {
          const caller = await authenticate(db, form.get('key')?.trim(), clock.now());
          requireKind(caller, MEMBERS);
          await signIn(parts, browser, caller);
          return goTo(parts, destination.next);
        });
      },
    }),
    pageRoute(parts, {
      method: 'GET',
      path: '/sign-in/{token}',
      name: 'showSignInLink',
      summary: 'The page of a sign-in link',
      // Signing in takes a click, or anyone could sign a visitor in to a workspace of their own.
      async handle({ params, browser }) {
        const caller = await callerOfToken(parts, params.token, 'link');
        if (!caller) throw linkUsedOrExpired();
        const content = html`<h1>Sign in</h1>
          <p>This signs you in to the workspace <strong>${await workspaceName(db, caller.workspaceId)}</strong>. Go on only if you made this link yourself.</p>
          <form method="post">${browser.csrfField}<button>Sign in</button></form>`;
        return { title: 'Sign in', content };
      },
    }),
    pageRoute(parts, {
      method: 'POST',
      path: '/sign-in/{token}',
      name: 'signInWithLink',
      summary: 'Use a sign-in link',
      async handle({ params, browser }) {
        const caller = await redeemLink(parts, params.token, browser);
        if (!caller) throw linkUsedOrExpired();
        await signIn(parts, browser, caller);
        return goTo(parts, '/');
      },
    }),
    pageRoute(parts, {
      method: 'POST',
      path: '/sign-out',
      name: 'signOut',
      summary: 'Sign a browser out',
      async handle({ browser }) {
        await signOut(parts, browser);
        return goTo(parts, '/sign-in');
      },
    }),
  ];
}
