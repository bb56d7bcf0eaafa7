import { hash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../../src/base/clock.ts';
import { ACCOUNTS, json } from '../support/accounts.ts';
import { startHost } from '../support/hosts.ts';
import { runTool } from '../support/imports.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

// Each stand-in holds Tollgate to the rules in its vendor's documentation, at the vendor's own addresses.

const SECRET = 'the-secret';
const TENANT = 'acme.onmicrosoft.com';
const tokens = (name) => ({
  access_token: `access-${name}`,
  refresh_token: `refresh-${name}`,
  expires_in: 3600,
});
const provesPkce = (asked, form) =>
  asked.code_challenge_method === 'S256' &&
  hash('sha256', form.code_verifier ?? '', 'base64url') === asked.code_challenge;

/** `token` gets the request and what the browser was sent to ask for, and returns the reply. */
const VENDORS = {
  slack: (app) => ({
    hosts: ['slack.com'],
    tool: 'SLACK_TEST_AUTH',
    authorizeUrl: 'https://slack.com/oauth/v2/authorize',
    token({ url, form }, asked) {
      if (url !== '/api/oauth.v2.access') return undefined;
      const refuse = (error) => [200, { ok: false, error }];
      if (!app.hasPkce && (asked.code_challenge || form.code_verifier)) return refuse('pkce_not_allowed');
      if (!app.hasPkce && form.client_secret !== SECRET) return refuse('bad_client_secret');
      if (form.refresh_token) return [200, { ok: true, ...tokens('second') }];
      if (!app.hasPkce && !form.redirect_uri.startsWith('https:')) return refuse('bad_redirect_uri');
      if (app.hasPkce && (asked.scope || !provesPkce(asked, form))) return refuse('invalid_code_verifier');
      return [200, { ok: true, authed_user: tokens('first') }];
    },
  }),
  linear: () => ({
    hosts: ['api.linear.app'],
    tool: 'LINEAR_GET_CURRENT_USER',
    authorizeUrl: 'https://linear.app/oauth/authorize',
    token({ url, form }, asked) {
      if (url !== '/oauth/token') return undefined;
      const isRight =
        form.client_secret === SECRET &&
        asked.scope === 'read,write' &&
        (!form.code || provesPkce(asked, form));
      return isRight ? [200, tokens(form.code ? 'first' : 'second')] : [400, { error: 'invalid_request' }];
    },
  }),
  figma: () => ({
    hosts: ['api.figma.com'],
    tool: 'FIGMA_GET_ME',
    authorizeUrl: 'https://www.figma.com/oauth',
    token({ url, form, headers }, asked) {
      if (!url.startsWith('/v1/oauth/')) return undefined;
      const isRight =
        headers.authorization === `Basic ${btoa(`app:${SECRET}`)}` &&
        (url === '/v1/oauth/token'
          ? provesPkce(asked, form)
          : url === '/v1/oauth/refresh' && form.refresh_token);
      return isRight ? [200, tokens(form.code ? 'first' : 'second')] : [400, { error: true, status: 400 }];
    },
  }),
  outlook: (app) => ({
    hosts: ['login.microsoftonline.com', 'graph.microsoft.com'],
    tool: 'OUTLOOK_GET_PROFILE',
    authorizeUrl: `https://login.microsoftonline.com/${app.tenant ?? 'common'}/oauth2/v2.0/authorize`,
    token({ url, form }, asked) {
      if (!url.endsWith('/oauth2/v2.0/token')) return undefined;
      if (app.isSingleTenant && !url.startsWith(`/${TENANT}/`))
        return [400, { error: 'invalid_request', error_description: 'AADSTS50194: not multi-tenant' }];
      const isRight =
        form.client_secret === SECRET &&
        asked.scope.includes('offline_access') &&
        (!form.code || provesPkce(asked, form));
      return isRight ? [200, tokens(form.code ? 'first' : 'second')] : [401, { error: 'invalid_client' }];
    },
  }),
};

async function signIn(slug, app, { public_url = 'https://gate.example.test', isWorkspaces } = {}) {
  const vendor = VENDORS[slug](app);
  let asked = {};
  const hosts = await Promise.all(
    vendor.hosts.map((name) =>
      startHost(name, (request, response) => {
        const form = Object.fromEntries(new URLSearchParams(request.body));
        const isMisdirected = form.code && form.redirect_uri !== asked.redirect_uri;
        json(
          response,
          ...(isMisdirected ? [400, {}] : (vendor.token({ ...request, form }, asked) ?? [404, {}])),
        );
      }),
    ),
  );
  const client = { client_id: 'app', tenant: app.tenant };
  const operators = { ...client, ...(!app.hasPkce && { client_secret_env: 'APP_SECRET' }) };
  const clock = manualClock();
  const config = { public_url, toolkits: isWorkspaces ? {} : { [slug]: operators } };
  const tollgate = await startTollgate({ hosts, clock, config, variables: { APP_SECRET: SECRET } });
  if (isWorkspaces) {
    const auth_config = {
      type: 'use_custom_auth',
      authScheme: 'OAUTH2',
      credentials: { ...client, client_secret: SECRET },
    };
    await tollgate.post('/api/v3/auth_configs', { toolkit: { slug }, auth_config });
  }

  const local = (url) => url.replace(public_url, tollgate.url);
  const visitor = newVisitor();
  const link = await tollgate.post(`${ACCOUNTS}/${slug}/connect`, {});
  const sent = await visitor.post(await visitor.open(local(link.redirect_url)), {});
  if (!sent.location) return { page: sent.text };
  expect(sent.location.split('?')[0]).toBe(vendor.authorizeUrl);
  asked = Object.fromEntries(new URL(sent.location).searchParams);
  const { text } = await visitor.request(`${local(asked.redirect_uri)}?code=the-code&state=${asked.state}`);
  async function tokenAnHourLater() {
    clock.advance(HOUR);
    await runTool(tollgate, vendor.tool);
    return hosts.at(-1).requests.at(-1).headers.authorization;
  }
  return { page: text, tokenAnHourLater };
}

describe('an OAuth app that is set up as the manual says', () => {
  test.each([
    ['slack', {}],
    ['slack', { hasPkce: true }, { public_url: 'http://localhost:4700' }],
    ['linear', {}],
    ['figma', {}],
    ['outlook', {}],
    ['outlook', { isSingleTenant: true, tenant: TENANT }],
    ['outlook', { isSingleTenant: true, tenant: TENANT }, { isWorkspaces: true }],
  ])('connects and refreshes at %s, with %j', async (slug, app, options = undefined) => {
    const { page, tokenAnHourLater } = await signIn(slug, app, options);
    expect(page).toContain('is connected');
    expect(await tokenAnHourLater()).toBe('Bearer access-second');
  });
});

test('an OAuth app that cannot work is told what to change', async () => {
  expect((await signIn('slack', {}, { public_url: 'http://localhost:4700' })).page).toContain(
    'redirects only to HTTPS',
  );
  expect((await signIn('outlook', { isSingleTenant: true })).page).toContain('Give its tenant');
});
