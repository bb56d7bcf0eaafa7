import { html, raw } from 'hono/html';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { Browser } from './browser.ts';
import { alert, KEEP_PAGE_SCRIPT, type View } from './page.ts';

type ViewParts = Parts<'identityProvider' | 'publicUrl'>;

/** Where a sign-in leads. */
export interface Destination {
  /** The path to go on to, with its query. */
  next: string;
  /** For a page of one workspace, so that a person who is in several is not asked to choose. */
  workspaceId?: string | undefined;
}

export function destinationIn(fields: URLSearchParams): Destination {
  return { next: fields.get('next') ?? '/', workspaceId: fields.get('workspace') || undefined };
}

export function signInView(
  { identityProvider: provider, publicUrl }: ViewParts,
  { csrfField }: Browser,
  { reason, problem, next, workspaceId }: Destination & { reason?: string; problem?: string },
): View {
  const fields = html`${csrfField}<input type="hidden" name="next" value="${next}">
    ${workspaceId && html`<input type="hidden" name="workspace" value="${workspaceId}">`}`;
  const withKey = html`
    <form method="post" action="${publicUrl}/sign-in">
      ${fields}
      <label>API key<input name="key" type="password" autocomplete="current-password" required></label>
      <button>Sign in</button>
    </form>
    <p class="aside">Or run <code>tollgate open</code> in a terminal, and then load this page again.</p>`;
  const ways = provider
    ? html`
    <form method="post" action="${publicUrl}/sign-in/provider">
      ${fields}<button>Continue with ${provider.name}</button>
      ${(problem ?? reason) && html`<button class="plain" name="again" value="1">Use another account</button>`}
    </form>
    <details><summary>Use an API key</summary>${withKey}</details>`
    : html`${withKey}<p class="aside">If you were invited, open your invitation first. If it is used up, ask an admin for a new invitation.</p>`;
  const script = next === '/' ? html`<script>${raw(KEEP_PAGE_SCRIPT)}</script>` : '';
  return {
    title: 'Sign in',
    content: html`<h1>Sign in</h1>${reason && html`<p>${reason}</p>`}${alert(problem)}${ways}${script}`,
  };
}

/** If the attempt is refused, gives the sign-in page with the reason, so that the next try leads to the same place. */
export async function orSignInAgain(
  parts: ViewParts & Parts<'log'>,
  browser: Browser,
  destination: Destination,
  attempt: () => Promise<View | Response>,
): Promise<View | Response> {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    parts.log[error.status >= 500 ? 'warn' : 'info']({ reason: error.message }, 'a sign-in failed');
    return {
      ...signInView(parts, browser, { ...destination, problem: error.message }),
      status: error.status,
    };
  }
}
