import { expect, test } from 'vitest';
import { startHost } from './support/hosts.ts';
import { startTollgate } from './support/server.ts';

const REAL = 'the-real-key-of-the-docs-server';
const DOCS = { name: 'docs', url: 'https://mcp.example/mcp', secret: 'DOCS_KEY' };
const rpc = (method, params, id = 1) => ({ jsonrpc: '2.0', id, method, params });
const call = (name) => rpc('tools/call', { name, arguments: {} });

async function setUp(environment, respond) {
  const host = await startHost('mcp.example', respond);
  const tollgate = await startTollgate({ hosts: [host] });
  await tollgate.post('/v1/secrets', { name: 'DOCS_KEY', value: REAL });
  const session = await tollgate.newSession({ mcp_servers: [DOCS], ...environment });
  const servers = JSON.parse((await session.sh('cat ~/.mcp.json')).stdout).mcpServers;
  /** curl's arguments for a server's key. */
  const keyOf = (name) =>
    Object.entries(servers[name].headers)
      .map((header) => `-H '${header.join(': ')}'`)
      .join(' ');
  const post = (name, message, url = servers[name].url) =>
    session.curl(`${keyOf(name)} --path-as-is --json '${JSON.stringify(message)}' '${url}'`);
  return { tollgate, session, host, servers, keyOf, post };
}

test('sends a secret as a Bearer token or in its header, to that URL alone, and needs none', async () => {
  const { session, host, servers, post } = await setUp({
    mcp_servers: [
      DOCS,
      { name: 'raw', url: 'https://mcp.example/raw?team=1', secret: 'DOCS_KEY', header: 'X-Key' },
      { name: 'open', url: 'https://mcp.example/open' },
    ],
  });
  expect(servers).toEqual({
    docs: { type: 'http', url: DOCS.url, headers: { Authorization: expect.stringMatching(/^Bearer tgph_/) } },
    raw: { type: 'http', url: 'https://mcp.example/raw?team=1', headers: { 'X-Key': expect.any(String) } },
    open: { type: 'http', url: 'https://mcp.example/open', headers: {} },
  });
  for (const name of Object.keys(servers)) expect((await post(name, call('read'))).status).toBe(200);

  const misdirected = await post('docs', call('read'), 'https://mcp.example/open');
  expect(misdirected).toMatchObject({
    refusal: 'placeholder_out_of_scope',
    body: expect.stringContaining('under mcp_servers'),
  });
  for (const path of ['/admin', '/open/../admin']) {
    expect((await post('open', call('read'), `https://mcp.example${path}`)).refusal).toBe('host_not_allowed');
  }
  expect(host.requests.map(({ url, headers }) => [url, headers.authorization, headers['x-key']])).toEqual([
    ['/mcp', `Bearer ${REAL}`, undefined],
    ['/raw?team=1', undefined, REAL],
    ['/open', undefined, undefined],
  ]);
  expect((await session.sh('env')).stdout).not.toContain('DOCS_KEY');
});
