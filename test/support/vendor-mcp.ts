import { once } from 'node:events';
import { createServer } from 'node:https';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { Provider } from 'oidc-provider';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { startHost } from './hosts.ts';
import { startTollgate } from './server.ts';
import { certificateFor } from './test-ca.ts';
import { newVisitor } from './visitor.ts';

export const VENDOR = { slug: 'notion_mcp', host: 'mcp.notion.com' };

export const SEARCH_PAGES = {
  name: 'search-pages',
  description: 'Find the pages that mention some words',
  inputSchema: z.object({ query: z.string() }),
  annotations: { readOnlyHint: true },
};

/**
 * A server of the directory, moved to loopback: the official MCP SDK, behind oidc-provider. Chromium needs
 * `ignoreHTTPSErrors` for the provider. What a test may change is in `script`:
 * - `user` signs in next, and agrees to everything.
 * - `toolsOf(user)` is what the server lists. Each tool answers with its user and its arguments.
 * - `keys` are the users of pasted tokens, and `isOpen` lets anyone in.
 * - `hasProvider: false` takes away the server's OAuth metadata.
 */
export async function startVendor({ features = {}, provider: settings = {}, host = VENDOR.host } = {}) {
  const script = { user: 'ada', toolsOf: () => [SEARCH_PAGES], keys: {}, isOpen: false, hasProvider: true };
  const signIn = createServer(await certificateFor('127.0.0.1'));
  await once(signIn.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => signIn.close().closeAllConnections());
  const issuer = `https://127.0.0.1:${signIn.address().port}`;
  const resource = `https://${host}/mcp`;
  const provider = new Provider(issuer, {
    pkce: { required: () => true },
    rotateRefreshToken: true,
    ttl: { AccessToken: 3600, Grant: 9999, Interaction: 60, RefreshToken: 9999, Session: 60 },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ...settings,
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      revocation: { enabled: true, allowedPolicy: () => true },
      resourceIndicators: { getResourceServerInfo: (_context, audience) => ({ scope: 'pages', audience }) },
      ...features,
    },
  });
  const events = [];
  provider.on('registration_create.success', () => events.push('registered'));
  provider.on('grant.success', ({ oidc }) => events.push(oidc.params.grant_type));
  provider.on('grant.revoked', () => events.push('revoked'));
  const serve = provider.callback();
  signIn.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction')) return serve(request, response);
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: script.user, clientId: params.client_id });
    grant.addOIDCScope('offline_access');
    grant.addResourceScope(resource, 'pages');
    const result = { login: { accountId: script.user }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  });

  async function userOf({ authorization = '' }) {
    const value = authorization.slice('Bearer '.length);
    const token = value && (await provider.AccessToken.find(value));
    return (token?.aud === resource && token.accountId) || script.keys[value] || (script.isOpen && 'anyone');
  }
  const mcp = await startHost(host, async ({ method, url, headers, body }, response) => {
    if (script.hasProvider && url.startsWith('/.well-known/oauth-protected-resource'))
      return response.end(
        JSON.stringify({ resource, authorization_servers: [issuer], scopes_supported: ['pages'] }),
      );
    if (url !== '/mcp') return response.writeHead(404).end();
    const user = await userOf(headers);
    if (!user) return response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
    const handler = createMcpHandler(() => serverWith(script.toolsOf(user), user));
    const reply = await handler.fetch(new Request(resource, { method, headers, body: body || null }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  return { ...mcp, url: resource, issuer, provider, script, events };
}

function serverWith(tools, user) {
  const server = new McpServer({ name: 'pages', version: '1' });
  for (const { name, inputSchema = z.object({}), ...definition } of tools)
    server.registerTool(name, { ...definition, inputSchema }, (args) => ({
      content: [{ type: 'text', text: `${name} ran for ${user} with ${JSON.stringify(args)}` }],
    }));
  return server;
}

/** The options of `startTollgate` with which it reaches the vendor. */
export function reaching(vendor, { config = {}, ...options } = {}) {
  const outbound = { allow_private: [new URL(vendor.issuer).host] };
  return { ...options, hosts: [vendor], config: { ...config, outbound } };
}

export async function startWithVendor(options = {}, vendorOptions = {}) {
  const vendor = await startVendor(vendorOptions);
  return { vendor, tollgate: await startTollgate(reaching(vendor, options)) };
}

/** Opens a Connect Link and presses its first button. Returns the last page. */
export async function useLink(url, fields = {}) {
  const visitor = newVisitor();
  return visitor.submit(await visitor.open(url), fields);
}
