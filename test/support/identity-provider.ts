import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Provider } from 'oidc-provider';
import { onTestFinished } from 'vitest';
import { startTollgate } from './server.ts';
import { newVisitor } from './visitor.ts';

export const SIGN_IN_SECRET = 'the sign-in secret: of/the+app 0123456789';

const LOGIN_PAGE = `<!doctype html><title>Acme ID</title>
<form method="post"><label>User<input name="user"></label><button>Log in</button></form>`;

/**
 * oidc-provider, which demands PKCE and gives the address and the groups only at UserInfo, as Okta does. Any user name logs
 * in, as NAME@example.com, verified. `people` holds the claims that differ, by name, and a test may change them.
 * Start Tollgate with `config` and `variables`, and then `register` its URL.
 */
export async function startIdentityProvider({ people = {}, settings = {}, hasFullIdToken = false } = {}) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const client = { issuer, client_id: 'tollgate', client_secret_env: 'SIGN_IN_SECRET', name: 'Acme ID' };

  function register(publicUrl) {
    const provider = new Provider(issuer, {
      clients: [
        {
          client_id: 'tollgate',
          client_secret: SIGN_IN_SECRET,
          redirect_uris: [`${publicUrl}/sign-in/callback`],
        },
      ],
      claims: {
        email: ['email', 'email_verified', 'xms_edov', 'hd'],
        profile: ['name', 'hasgroups'],
        groups: ['groups'],
      },
      conformIdTokenClaims: !hasFullIdToken,
      pkce: { required: () => true },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      features: { devInteractions: { enabled: false } },
      findAccount: (_context, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, ...people[sub] }),
      }),
    });
    const serve = provider.callback();
    server.on('request', async (request, response) => {
      if (!request.url.startsWith('/interaction')) return serve(request, response);
      if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
      const accountId = new URLSearchParams(await text(request)).get('user');
      if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
      const grant = new provider.Grant({ accountId, clientId: 'tollgate' });
      grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    });
  }

  return {
    issuer,
    people,
    register,
    config: { sign_in: { ...client, ...settings } },
    variables: { SIGN_IN_SECRET },
  };
}

/** A server with that provider. Unless `settings` say otherwise, all of example.com may join, and the group "admins" are admins. */
export async function startWithIdentityProvider({ people, settings, hasFullIdToken, ...options } = {}) {
  settings ??= { domains: ['example.com'], admin_groups: ['admins'] };
  const provider = await startIdentityProvider({ people, settings, hasFullIdToken });
  const tollgate = await startTollgate({
    ...options,
    config: { ...options.config, ...provider.config },
    variables: { ...options.variables, ...provider.variables },
  });
  provider.register(options.config?.public_url ?? tollgate.url);
  return { tollgate, provider };
}

/** Opens `url`, which must ask for a sign-in, and signs `name` in. `page` is where the visitor ends up. */
export async function signInAsVisitor(url, name, visitor = newVisitor()) {
  let page = await visitor.submit(await visitor.open(url), {});
  // The provider does not ask someone whom it remembers.
  if (page.text.includes('name="user"')) page = await visitor.submit(page, { user: name });
  return { visitor, page };
}

/** The same in Chromium, from a sign-in page that is open, in a context that the provider does not remember. */
export async function signInOnPage(page, name) {
  await page.getByRole('button', { name: 'Continue with Acme ID' }).click();
  await page.getByLabel('User').fill(name);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.waitForURL(({ pathname }) => !pathname.startsWith('/interaction'));
}

/** What `GET /v1/me` tells the dashboard in the visitor's browser. */
export async function meOf(visitor, { url }) {
  return JSON.parse(
    (await visitor.request(`${url}/v1/me`, { headers: { 'x-tollgate-dashboard': '1' } })).text,
  );
}
