import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { expect, onTestFinished } from 'vitest';
import { newVisitor } from './visitor.ts';

/** Nothing listens there: the tests read the redirect and stop. */
export const REDIRECT_URI = 'http://127.0.0.1:49152/callback';

/** A browser that is signed in with this API's key. */
export async function visitorOf({ url, key }) {
  const visitor = newVisitor();
  await visitor.post(await visitor.request(`${url}/sign-in`), { key });
  return visitor;
}

/** Opens the consent page and clicks Allow. Returns the address that the browser is then sent to. */
export async function allowIn(visitor, url) {
  const page = await visitor.open(url);
  expect(page.status, page.text).toBe(200);
  return (await visitor.post(page, { answer: 'allow' })).location;
}

/**
 * The official MCP client at an environment's URL, after the whole authorization flow. `consent` plays the person: it
 * takes the consent page's address, and returns the one that the browser is sent back to. By default it signs in with
 * the key of `api`. With `clientMetadataUrl`, the client uses that document and does not register.
 */
export async function authorizeMcp(api, environment, { consent, clientMetadataUrl, metadata, url } = {}) {
  consent ??= async (page) => allowIn(await visitorOf(api), page);
  const saved = {};
  const kept = (name) => ({
    [name]: () => saved[name],
    [`save${name[0].toUpperCase()}${name.slice(1)}`](value) {
      saved[name] = value;
    },
  });
  const authProvider = {
    ...Object.assign(...['clientInformation', 'tokens', 'codeVerifier', 'discoveryState'].map(kept)),
    redirectUrl: metadata?.redirect_uris?.[0] ?? REDIRECT_URI,
    clientMetadataUrl,
    clientMetadata: {
      client_name: 'Test client',
      redirect_uris: [REDIRECT_URI],
      token_endpoint_auth_method: 'none',
      ...metadata,
    },
    redirectToAuthorization(page) {
      saved.page = page.href;
    },
    invalidateCredentials() {
      saved.tokens = undefined;
    },
  };
  const endpoint = new URL(url ?? `${api.url}/environments/${environment}/mcp`);
  const newTransport = () => new StreamableHTTPClientTransport(endpoint, { authProvider });
  const newClient = () => new Client({ name: 'test', version: '1' });

  const first = newTransport();
  await expect(newClient().connect(first)).rejects.toThrow(UnauthorizedError);
  await first.finishAuth(new URL(await consent(saved.page)).searchParams);
  const client = newClient();
  await client.connect(newTransport());
  onTestFinished(() => client.close());

  async function call(name, args) {
    const { content, isError } = await client.callTool({ name: `COMPOSIO_${name}`, arguments: args });
    return { ...JSON.parse(content[0].text), isError };
  }
  return {
    client,
    /** What the client stores: `tokens` and `clientInformation`. */
    saved,
    call,
    execute: (tools) => call('MULTI_EXECUTE_TOOL', { tools }),
  };
}
