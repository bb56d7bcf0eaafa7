import { once } from 'node:events';
import { createServer } from 'node:http';
import { Provider } from 'oidc-provider';
import { onTestFinished } from 'vitest';
import { startHost } from './hosts.ts';
import { startTollgate } from './server.ts';
import { newVisitor } from './visitor.ts';

export const CLIENT_SECRET = 'the secret: of/the+app 0123456789';
export const GET_PROFILE = { tool_slug: 'GMAIL_GET_PROFILE', arguments: {} };

const settingsFor = (issuer, api, more) => ({
  base_url: `http://${api.address}`,
  authorize_url: `${issuer}/auth`,
  token_url: `${issuer}/token`,
  revoke_url: `${issuer}/token/revocation`,
  client_id: 'tollgate',
  client_secret_env: 'APP_SECRET',
  ...more,
});

const json = (response, status, body) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const tokenIn = ({ headers }) =>
  headers.authorization?.replace('Bearer ', '') ?? headers['x-shopify-access-token'];

/**
 * Servers that share a data folder, with oidc-provider as Gmail's and Shopify's provider. It demands PKCE, rotates
 * refresh tokens, and ends the grant if one is used twice. Its user, ada, agrees to everything.
 */
export async function startWithStrictProvider({ replicas = 1, ...options } = {}) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const api = await startHost(undefined, async (request, response) => {
    const token =
      (await provider.AccessToken.find(tokenIn(request))) ??
      (await provider.ClientCredentials.find(tokenIn(request)));
    if (!token) return json(response, 401, { error: { message: 'Invalid Credentials' } });
    json(response, 200, {
      emailAddress: `${token.accountId}@example.com`,
      scope: token.scope,
      data: { shop: { name: 'Acme' } },
    });
  });

  const toolkits = {
    gmail: settingsFor(issuer, api, { scopes: ['openid', 'offline_access', 'mail.read', 'mail.send'] }),
    shopify: { base_url: `http://${api.address}`, token_url: `${issuer}/token` },
  };
  const settings = { ...options, config: { toolkits }, variables: { APP_SECRET: CLIENT_SECRET } };
  const servers = [await startTollgate(settings)];
  while (servers.length < replicas)
    servers.push(await startTollgate({ ...settings, dataDir: servers[0].dataDir }));

  const client = { client_secret: CLIENT_SECRET, token_endpoint_auth_method: 'client_secret_post' };
  const provider = new Provider(issuer, {
    clients: [
      {
        ...client,
        client_id: 'tollgate',
        redirect_uris: [`${servers[0].url}/connect/gmail/callback`],
        grant_types: ['authorization_code', 'refresh_token'],
      },
      {
        ...client,
        client_id: 'machine',
        redirect_uris: [],
        response_types: [],
        grant_types: ['client_credentials'],
      },
    ],
    scopes: ['openid', 'offline_access', 'mail.read', 'mail.send'],
    pkce: { required: () => true },
    rotateRefreshToken: true,
    ttl: {
      AccessToken: 3600,
      ClientCredentials: 3600,
      Grant: 9999,
      IdToken: 60,
      Interaction: 60,
      RefreshToken: 9999,
      Session: 60,
    },
    features: {
      devInteractions: { enabled: false },
      revocation: { enabled: true },
      clientCredentials: { enabled: true },
    },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  });
  const grants = [];
  provider.on('grant.success', ({ oidc }) => grants.push(oidc.params.grant_type));
  const serve = provider.callback();
  server.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction')) return serve(request, response);
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'ada', clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    await provider.interactionFinished(request, response, {
      login: { accountId: 'ada' },
      consent: { grantId: await grant.save() },
    });
  });

  const isLive = async (request) => Boolean(await provider.AccessToken.find(tokenIn(request)));
  return { tollgate: servers[0], servers, api, grants, isLive };
}

/** A server whose `toolkit` has a provider that answers as `script` says, for the ways in which real ones misbehave. */
export async function startWithScriptedProvider({ toolkit = 'gmail', revoke_url, ...options } = {}) {
  const script = { token: () => [200, { access_token: 'first-token' }], accepts: () => true };
  const api = await startHost(undefined, (request, response) =>
    script.accepts(tokenIn(request))
      ? json(response, 200, { ok: true, emailAddress: 'ada@example.com', user: 'ada' })
      : json(response, 401, {}),
  );
  const provider = await startHost(undefined, async ({ url, body }, response) => {
    const { pathname, searchParams: asked } = new URL(url, 'http://provider');
    if (pathname === '/token')
      return json(response, ...(await script.token(Object.fromEntries(new URLSearchParams(body)), response)));
    if (pathname !== '/auth') return json(response, 200, { ok: true });
    response
      .writeHead(302, { location: `${asked.get('redirect_uri')}?code=the-code&state=${asked.get('state')}` })
      .end();
  });
  const toolkits = {
    [toolkit]: settingsFor(`http://${provider.address}`, api, revoke_url && { revoke_url }),
  };
  const settings = {
    ...options,
    config: { toolkits, ...options.config },
    variables: { APP_SECRET: CLIENT_SECRET, ...options.variables },
  };
  const tollgate = await startTollgate(settings);
  const formsSentTo = (path) =>
    provider.requests
      .filter(({ url }) => url === path)
      .map(({ body }) => Object.fromEntries(new URLSearchParams(body)));
  return {
    tollgate,
    settings,
    script,
    api,
    provider,
    refreshes: () => formsSentTo('/token').flatMap(({ refresh_token }) => refresh_token ?? []),
    revoked: () => formsSentTo('/token/revocation').map(({ token }) => token),
  };
}

/** Makes a workspace account by its Connect Link, and returns it as the list shows it. */
export async function connectByOAuth(tollgate, toolkit = 'gmail', request = {}) {
  const { account_id, redirect_url } = await tollgate.post(
    `/v1/integrations/composio/${toolkit}/connect`,
    request,
  );
  const visitor = newVisitor();
  await visitor.submit(await visitor.open(redirect_url), {});
  return (await tollgate.get('/v1/integrations/composio')).data.find(
    (account) => account.account_id === account_id,
  );
}

/** A provider's answer, for a grant whose tokens are numbered. */
export const tokens = (generation, expires_in = 3600) => ({
  access_token: `access-${generation}`,
  refresh_token: `refresh-${generation}`,
  expires_in,
});
