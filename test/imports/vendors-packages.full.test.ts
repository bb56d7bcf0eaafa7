import { expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { connect, runTool, toolsOf } from '../support/imports.ts';
import { MCP_PACKAGES } from '../support/programs/mcp-packages.ts';
import { startPackageRegistry } from '../support/registry.ts';
import { startTollgate } from '../support/server.ts';

const TOKEN = 'the-real-token-of-the-account';

// Tavily's reaches the proxy by the usual variables. The other two use Node's fetch, which needs NODE_USE_ENV_PROXY.
test.each([
  {
    mcp_package: MCP_PACKAGES.tavily,
    options: { key_variable: 'TAVILY_API_KEY', hosts: ['api.tavily.com'] },
    call: ['TAVILY_SEARCH', { query: 'toll roads' }],
    request: 'POST /search',
    reply: { results: [{ title: 'Turnpike', url: 'https://roads.example/', content: 'Tolls' }] },
  },
  {
    mcp_package: MCP_PACKAGES.supabase,
    // With its other features, it asks supabase.com for a schema before it lists its tools.
    options: {
      key_variable: 'SUPABASE_ACCESS_TOKEN',
      hosts: ['api.supabase.com'],
      args: ['--features', 'account,database'],
    },
    call: ['LIST_ORGANIZATIONS', {}],
    request: 'GET /v1/organizations',
    reply: [{ id: 'org1', slug: 'org1', name: 'Turnpike' }],
  },
  {
    mcp_package: MCP_PACKAGES.hubspot,
    options: { key_variable: 'PRIVATE_APP_ACCESS_TOKEN', hosts: ['api.hubspot.com'] },
    call: ['HUBSPOT_LIST_OBJECTS', { objectType: 'companies' }],
    request: 'GET /crm/v3/objects/companies',
    reply: { results: [{ id: '1', properties: { name: 'Turnpike' } }] },
  },
])(
  '$mcp_package is imported and runs, and only its app gets the token',
  async ({ mcp_package, options, call, request, reply }) => {
    const [host] = options.hosts;
    const app = await startHost(host, ({ method, url, headers }, response) => {
      if (headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
      if (`${method} ${url.split('?')[0]}` !== request) return response.writeHead(404).end();
      response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
    });
    (await startPackageRegistry()).mirror(mcp_package);
    const tollgate = await startTollgate({ hosts: [app] });
    const imported = await tollgate.post('/v1/toolkits', { slug: 'vendor', mcp_package, ...options });
    expect(imported).toMatchObject({ status: 'ready', skipped: [] });
    const [slug, args] = [`VENDOR_${call[0]}`, call[1]];
    expect(await toolsOf(tollgate, 'vendor')).toHaveProperty(slug);

    await connect(tollgate, 'vendor', TOKEN);
    const { data, error } = await runTool(tollgate, slug, args);
    expect([error, JSON.stringify(data)]).toEqual([null, expect.stringContaining('Turnpike')]);
    // Tavily's also puts its key in the body, where the proxy swaps nothing.
    expect(app.requests.map(({ body }) => body).join()).not.toContain(TOKEN);
    const { data: requests } = await tollgate.get('/v1/toolkits/vendor/requests');
    expect(requests).toMatchObject([{ host, status: 200, secrets: [options.key_variable] }]);
  },
);
