import { html } from 'hono/html';
import { MINUTE } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { digest, randomHex } from '../../base/ids.ts';
import type { Parts } from '../../base/parts.ts';
import type { Challenge } from '../../credentials/openid.ts';
import type { Browser } from '../browser/browser.ts';
import { goTo, pageRoute, redirect, type View } from '../browser/page.ts';
import { signIn } from '../browser/sign-in.ts';
import { type Destination, destinationIn, orSignInAgain } from '../browser/sign-in-view.ts';
import { tickets } from '../browser/tickets.ts';
import type { Identity } from './claims.ts';
import { enter } from './enter.ts';
import { CALLBACK_PATH, type IdentityProvider } from './provider.ts';

type ProviderParts = Parts<
  'db' | 'clock' | 'identityProvider' | 'limits' | 'log' | 'publicUrl' | 'transitCipher'
>;

/** The `state` of a sign-in that is under way at the provider. */
const flows = tickets<Destination & { seed: string }>('flow', 30 * MINUTE);
/** Someone whom the provider has identified, and who has yet to choose a workspace. */
const choices = tickets<{ identity: Identity; next: string }>('choice', 5 * MINUTE);

export function providerRoutes(parts: ProviderParts) {
  function provider(): IdentityProvider {
    if (parts.identityProvider) return parts.identityProvider;
    throw new TollgateError(
      'not_found',
      'This server has no sign-in provider. The operator can add one, under [sign_in] in tollgate.toml.',
    );
  }

  async function finish(browser: Browser, identity: Identity, { next, workspaceId }: Destination) {
    const entry = await enter(parts, provider().settings, identity, workspaceId);
    if ('workspaceIds' in entry) return choiceView(parts, browser, { identity, next }, entry.workspaceIds);
    await signIn(parts, browser, entry.caller);
    return goTo(parts, next);
  }

  return [
    pageRoute(parts, {
      method: 'POST',
      path: '/sign-in/provider',
      name: 'startSignInAtProvider',
      summary: 'Send a browser to the sign-in provider',
      handle({ browser, form }) {
        const [destination, seed] = [destinationIn(form), randomHex(32)];
        return orSignInAgain(parts, browser, destination, async () => {
          const challenge = challengeOf(flows.seal(parts, browser, { ...destination, seed }), seed);
          return redirect(await provider().signInUrl(challenge, form.has('again')));
        });
      },
    }),
    pageRoute(parts, {
      method: 'GET',
      path: CALLBACK_PATH,
      name: 'finishSignInAtProvider',
      summary: 'Where the sign-in provider sends a browser back',
      handle: ({ browser, query }) =>
        orSignInAgain(parts, browser, { next: '/' }, async () => {
          const state = query.get('state') ?? '';
          const { seed, ...destination } = flows.open(parts, browser, state);
          return orSignInAgain(parts, browser, destination, async () =>
            finish(browser, await provider().identify(query, challengeOf(state, seed)), destination),
          );
        }),
    }),
    pageRoute(parts, {
      method: 'POST',
      path: '/sign-in/workspace',
      name: 'chooseWorkspace',
      summary: 'Choose among the workspaces that a person is in',
      handle: ({ browser, form }) =>
        orSignInAgain(parts, browser, { next: '/' }, async () => {
          const { identity, next } = choices.open(parts, browser, form.get('ticket'));
          return finish(browser, identity, { ...destinationIn(form), next });
        }),
    }),
  ];
}

function challengeOf(state: string, seed: string): Challenge {
  return { state, nonce: digest(`nonce ${seed}`), verifier: digest(`verifier ${seed}`) };
}

async function choiceView(
  parts: ProviderParts,
  browser: Browser,
  choice: { identity: Identity; next: string },
  ids: string[],
): Promise<View> {
  const workspaces = await parts.db
    .selectFrom('workspaces')
    .select(['id', 'name'])
    .where('id', 'in', ids)
    .orderBy('name')
    .execute();
  const content = html`<h1>Choose a workspace</h1>
    <p><strong>${choice.identity.email}</strong> is in several.</p>
    <form method="post" action="${parts.publicUrl}/sign-in/workspace">
      ${browser.csrfField}<input type="hidden" name="ticket" value="${choices.seal(parts, browser, choice)}">
      ${workspaces.map(({ id, name }) => html`<button name="workspace" value="${id}">${name}</button>`)}
    </form>`;
  return { title: 'Choose a workspace', content };
}
