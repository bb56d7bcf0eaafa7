// The ways in which real vendors' servers and providers stray from the specifications.
import { expect, test } from 'vitest';
import { HOUR } from '../../src/base/clock.ts';
import { startHost } from '../support/hosts.ts';
import { runTool } from '../support/imports.ts';
import { startNotes } from '../support/remote-mcp.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { VENDOR } from '../support/vendor-mcp.ts';
import { newVisitor } from '../support/visitor.ts';

const { slug, host } = VENDOR;
const ORIGIN = `https://${host}`;
const SECRET = 'the-secret-of-the-client';

/** A server that is its own provider. It holds each client to the scopes and the authentication that it registered. */
async function startQuirky({ isMoved = false } = {}) {
  const vendor = { quirks: {}, clients: [] };
  const notes = await startNotes(isMoved ? '' : host, (request, response) => {
    const { url, headers, body } = request;
    // Its metadata names only the newer of its two addresses.
    if (url === '/sse') request.url = '/mcp';
    const { quirks, clients } = vendor;
    const origin = isMoved ? `http://${notes.address}` : ORIGIN;
    const send = (status, json, more) => response.writeHead(status, more).end(JSON.stringify(json));
    if (url.startsWith('/.well-known/oauth-protected-resource')) {
      const resource = {
        resource: `${origin}/mcp`,
        authorization_servers: [origin],
        scopes_supported: ['notes'],
      };
      return quirks.resource === null ? send(404) : send(200, { ...resource, ...quirks.resource });
    }
    if (url.startsWith('/.well-known/oauth-authorization-server'))
      return send(200, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        token_endpoint_auth_methods_supported: ['none', 'client_secret_post', 'client_secret_basic'],
        ...quirks.provider,
      });
    if (url === '/register') {
      const asked = JSON.parse(body);
      if (quirks.takesNoScope && asked.scope) return send(400, { error: 'invalid_client_metadata' });
      clients.push({ ...asked, client_id: `client${clients.length}`, ...quirks.client });
      return send(201, clients.at(-1));
    }
    if (url.startsWith('/authorize')) {
      const { status, location } = vendor.authorize(origin + url);
      return send(status, {}, location && { location });
    }
    if (url === '/token') {
      const form = new URLSearchParams(body);
      const basic = headers.authorization && atob(headers.authorization.slice('Basic '.length)).split(':');
      const [id, secret] = basic || [form.get('client_id'), form.get('client_secret')];
      const client = clients.find(({ client_id }) => client_id === id);
      const wantsBasic = client?.token_endpoint_auth_method === 'client_secret_basic';
      if (!client || wantsBasic !== Boolean(basic) || (client.client_secret ?? null) !== secret)
        return send(401, { error: 'unauthorized_client' });
      return send(200, {
        access_token: 'the-access-token',
        refresh_token: 'the-refresh-token',
        expires_in: 3600,
      });
    }
    const isSignedIn = headers.authorization === 'Bearer the-access-token';
    if (!isSignedIn && (!quirks.isOpen || body.includes('"name":"tidy"'))) return send(401);
    if (body.includes('"name":"add-note"'))
      return send(
        403,
        {},
        { 'www-authenticate': 'Bearer error="insufficient_scope", scope="notes notes:write"' },
      );
  });
  vendor.authorize = (address) => {
    const { client_id, scope, state, redirect_uri } = Object.fromEntries(new URL(address).searchParams);
    const client = vendor.clients.find((each) => each.client_id === client_id);
    if (!client) return { status: 422 };
    const isAllowed =
      vendor.quirks.takesNoScope ||
      !scope ||
      scope.split(' ').every((each) => client.scope?.split(' ').includes(each));
    const answer = isAllowed ? { code: 'the-code' } : { error: 'invalid_scope' };
    return { status: 302, location: `${redirect_uri}?${new URLSearchParams({ state, ...answer })}` };
  };
  return Object.assign(vendor, notes);
}

/** Gives what the last page says, and where the browser was sent to sign in. */
async function signIn(tollgate, vendor, toolkit = slug, asked = {}) {
  const { redirect_url, account_id } = await tollgate.post(
    `/v1/integrations/composio/${toolkit}/connect`,
    asked,
  );
  const visitor = newVisitor();
  const first = await visitor.post(await visitor.open(redirect_url), {});
  const back = first.location && vendor.authorize(first.location).location;
  const { text } = back ? await visitor.open(back) : first;
  const said = /role="alert"[^>]*>([^<]*)/.exec(text)?.[1] ?? /<h1>([^<]*)/.exec(text)?.[1];
  return {
    said,
    sentTo: first.location,
    disconnect: () => tollgate.delete(`/v1/integrations/composio/${account_id}`),
  };
}

test('a sign-in works where metadata is harmlessly wrong, and only there', async () => {
  const vendor = await startQuirky();
  const tollgate = await startTollgate({ hosts: [vendor, await startHost('accounts.google.com')] });
  const CONNECTED = 'is connected';
  const cases = [
    [{}, CONNECTED],
    [{ takesNoScope: true }, CONNECTED],
    [{ resource: null }, CONNECTED],
    [{ provider: { issuer: `${ORIGIN}/` } }, CONNECTED],
    [{ resource: { authorization_servers: [`${ORIGIN}/tenant`] } }, CONNECTED],
    [{ provider: { issuer: 'https://notion.com' } }, CONNECTED],
    [{ provider: { issuer: 'https://bank.test' } }, 'another issuer'],
    [{ resource: { resource: `${ORIGIN}/mcp/` } }, CONNECTED],
    [{ resource: { resource: `${ORIGIN}/other/mcp` } }, 'another address'],
    [{ client: { client_secret: SECRET, token_endpoint_auth_method: 'client_secret_basic' } }, CONNECTED],
    [{ client: { client_secret: SECRET, token_endpoint_auth_method: undefined } }, CONNECTED],
    [{ client: { client_secret: null, logo_uri: null }, provider: { scopes_supported: null } }, CONNECTED],
    // Connected with no credential, it would list its tools and then refuse to run them.
    [{ isOpen: true, provider: { code_challenge_methods_supported: [] } }, 'PKCE'],
    [{ isOpen: true, resource: null, provider: { issuer: undefined } }, CONNECTED],
  ];
  for (const [quirks, outcome] of cases) {
    vendor.quirks = quirks;
    const { said, disconnect } = await signIn(tollgate, vendor);
    expect.soft(said, JSON.stringify(quirks)).toContain(outcome);
    await disconnect();
  }

  vendor.quirks = { provider: { authorization_endpoint: 'https://accounts.google.com/o/oauth2/v2/auth' } };
  expect((await signIn(tollgate, vendor)).sentTo).toContain('access_type=offline&prompt=consent');
});

test('a client is registered anew for a wider scope or once it is forgotten, also at a base_url', async () => {
  const [vendor, clock] = [await startQuirky({ isMoved: true }), manualClock()];
  const toolkits = { [slug]: { base_url: `http://${vendor.address}/sse` } };
  const tollgate = await startTollgate({
    clock,
    config: { toolkits, mcp_servers: { refresh_minutes: 9999 } },
  });
  for (const asked of [{}, {}, { scopes: ['notes', 'notes:write'] }])
    expect((await signIn(tollgate, vendor, slug, asked)).said).toContain('is connected');
  expect(vendor.clients.map(({ scope }) => scope)).toEqual(['notes', 'notes notes:write']);
  expect((await runTool(tollgate, 'NOTION_MCP_ADD_NOTE', { text: 'x' })).error).toContain(
    'Connect the account again with these scopes: notes notes:write',
  );

  for (const client of vendor.clients) client.client_id = 'forgotten';
  expect((await signIn(tollgate, vendor)).said).toContain('is connected');
  clock.advance(2 * HOUR);
  await expect(runTool(tollgate, 'NOTION_MCP_TIDY')).rejects.toThrow(/EXPIRED.*unauthorized_client/);
});

test("an import's client authenticates as the provider registered it, also after another import", async () => {
  const vendor = await startQuirky();
  vendor.quirks.client = { client_secret: SECRET, token_endpoint_auth_method: 'client_secret_basic' };
  const tollgate = await startTollgate({ hosts: [vendor] });
  await tollgate.post('/v1/toolkits', { slug: 'notes', mcp_url: vendor.url });
  await tollgate.post('/v1/toolkits', { slug: 'notes' });
  expect((await signIn(tollgate, vendor, 'notes')).said).toContain('is connected');
});

test('a tool that wants a sign-in does not end an account that has no credential', async () => {
  const vendor = await startQuirky();
  vendor.quirks = { isOpen: true, resource: null, provider: { issuer: undefined } };
  const tollgate = await startTollgate({ hosts: [vendor] });
  await signIn(tollgate, vendor);
  expect((await runTool(tollgate, 'NOTION_MCP_TIDY')).error).toContain('401');
  expect((await runTool(tollgate, 'NOTION_MCP_GET_NOTE', { id: 1 })).successful).toBe(true);
});

test("a server's own slash is kept, and its redirect there never leaves HTTPS", async () => {
  let location = `http://${host}/mcp/`;
  const vendor = await startNotes(host, (request, response) => {
    if (request.url === '/mcp') return response.writeHead(307, { location }).end();
    if (request.url === '/mcp/') request.url = '/mcp';
  });
  const toolkits = { [slug]: { base_url: `${vendor.url}/` } };
  const plain = await startHost();
  const tollgate = await startTollgate({
    hosts: [vendor, { connectTo: { [`${host}:80`]: plain.address } }],
    config: { toolkits },
  });
  expect
    .soft((await tollgate.call('POST', '/v1/toolkits', { slug: 'notes', mcp_url: vendor.url })).body)
    .toMatchObject({ tools_count: 3 });
  expect(plain.requests).toEqual([]);
  location = '/nowhere';
  expect((await signIn(tollgate, vendor)).said).toContain('is connected');
});
