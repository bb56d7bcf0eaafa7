import { html } from 'hono/html';
import type { Parts } from '../../base/parts.ts';
import type { Browser } from '../browser/browser.ts';
import { pageRoute, type View } from '../browser/page.ts';
import { signedInAs } from '../browser/sign-in.ts';
import { orSignInAgain, signInView } from '../browser/sign-in-view.ts';
import type { Caller } from '../keys.ts';
import { emailOf } from '../people/people.ts';
import { workspaceName } from '../workspaces.ts';
import { answerLogin, answerTo, KEY_DAYS, kindOfLogin, type Login, loginOf } from './logins.ts';
import type { LoginRow } from './rows.ts';

export type LoginPageParts = Parts<'db' | 'clock' | 'identityProvider' | 'limits' | 'log' | 'publicUrl'>;

export function loginPages(parts: LoginPageParts) {
  async function visit(id: string, browser: Browser, form?: URLSearchParams): Promise<View | Response> {
    const login = loginOf(id, parts.clock.now());
    const next = `/login/${id}`;
    const caller = await signedInAs(parts, browser);
    if (!caller) {
      const reason = 'Sign in first. Then you can let your command line in.';
      return { ...signInView(parts, browser, { reason, next }), status: 401 };
    }
    return orSignInAgain(parts, browser, { next }, async () => {
      const kind = kindOfLogin(caller);
      // If another tab has signed in as someone else since the page was shown, it is shown again.
      if (form?.get('key') === caller.keyId) {
        await answerLogin(parts, login, caller, form.get('answer') === 'approve' ? 'approved' : 'denied');
      }
      const answer = await answerTo(parts.db, login);
      return answer ? answeredView(answer, caller) : questionView(parts, browser, login, { ...caller, kind });
    });
  }

  return [
    pageRoute(parts, {
      method: 'GET',
      path: '/login/{id}',
      name: 'showLogin',
      summary: 'The page on which a person lets a command line in',
      handle: ({ params, browser }) => visit(params.id, browser),
    }),
    pageRoute(parts, {
      method: 'POST',
      path: '/login/{id}',
      name: 'answerLogin',
      summary: 'Let a command line in, or refuse it',
      handle: ({ params, browser, form }) => visit(params.id, browser, form),
    }),
  ];
}

async function questionView(
  { db, publicUrl }: Parts<'db' | 'publicUrl'>,
  { csrfField }: Browser,
  { id, code }: Login,
  { workspaceId, personId, keyId, kind }: Caller,
): Promise<View> {
  const email = await emailOf(db, personId);
  const content = html`<h1>Let your command line in</h1>
    <p>Does your own terminal show this code?</p>
    <p class="code">${code}</p>
    <p>Whoever has that terminal will act ${email && html`as <strong>${email}</strong>, `}as ${kind === 'admin' ? 'an admin' : 'a member'} of the workspace <strong>${await workspaceName(db, workspaceId)}</strong>, for up to ${KEY_DAYS} days. If someone sent you this link or this code, refuse.</p>
    <form method="post">
      ${csrfField}<input type="hidden" name="key" value="${keyId}">
      <button name="answer" value="approve">Yes, I ran tollgate login</button>
      <button name="answer" value="refuse" class="plain">Refuse</button>
    </form>
    <p class="aside"><a href="${publicUrl}/sign-in?next=/login/${id}">Sign in to another workspace first</a></p>`;
  return { title: 'Let your command line in', content };
}

function answeredView({ status, key_id }: LoginRow, { keyId }: Caller): View {
  const [title, text] =
    key_id !== keyId
      ? ['Someone else answered', 'This link works once. Run "tollgate login" again.']
      : status === 'denied'
        ? ['Refused', 'Nobody was let in.']
        : ['Approved', 'You can close this page, and go back to your terminal.'];
  return { title, content: html`<h1>${title}</h1><p>${text}</p>` };
}
