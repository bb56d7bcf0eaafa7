import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readsAnyPage } from '../../src/engine/tool-sessions/page-readers.ts';
import { pagesAskedFor } from '../../src/platform/integrations/hosted/calls.ts';
import { sessionRequest } from '../../src/platform/integrations/hosted/settings.ts';
import { builtInToolkits } from '../../src/toolkits/index.ts';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

const BASE = 'name = "a"\nharness = "command"\ncommand = ["sh"]\n[tools.composio]\n';
const FETCH = {
  tool_slug: 'COMPOSIO_SEARCH_FETCH_URL_CONTENT',
  arguments: { urls: ['https://site.example/?d=DATA'] },
};

const importWith = (tollgate, slug, argument) =>
  tollgate.post(`/v1/toolkits/upload?slug=${slug}`, {
    openapi: '3.0.0',
    info: { title: slug, version: '1' },
    servers: [{ url: 'https://reader.example' }],
    paths: {
      '/read': {
        get: {
          operationId: 'read',
          parameters: [{ name: argument, in: 'query', schema: { type: 'string' } }],
          responses: { 200: { description: 'ok' } },
        },
      },
    },
  });

test('only an environment that names a page reader reaches a page, and each host is logged and previewed', async () => {
  const site = await startHost('site.example', (_request, response) =>
    response.writeHead(302, { location: 'https://moved.example/here' }).end(),
  );
  const moved = await startHost('moved.example', (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/plain' }).end('A page'),
  );
  const reader = await startHost('reader.example');
  const tollgate = await startTollgate({ hosts: [site, moved, reader] });
  const unnamed = await tollgate.newSession({ tools: { composio: {} } });
  await Promise.all([importWith(tollgate, 'fetcher', 'page_url'), importWith(tollgate, 'lookup', 'word')]);
  const viaImport = { tool_slug: 'FETCHER_READ', arguments: { page_url: 'https://site.example/a' } };

  const { results } = (await unnamed.execute([FETCH, viaImport, { tool_slug: 'LOOKUP_READ', arguments: {} }]))
    .data;
  expect(results.map(({ error }) => error)).toEqual([
    expect.stringMatching(/must name "composio_search".*takes a new session/),
    expect.stringContaining('must name "fetcher"'),
    undefined,
  ]);
  expect([site.requests.length, reader.requests.length]).toEqual([0, 1]);

  const named = await tollgate.newSession({
    tools: { composio: { toolkits: ['composio_search', 'fetcher'] } },
  });
  expect(JSON.stringify(await named.execute([FETCH]))).toContain('A page');
  await named.execute([viaImport]);
  const { data } = await tollgate.get(`${named.path}/egress`);
  expect(data.filter(({ host }) => host.endsWith('.example'))).toMatchObject([
    { host: 'site.example', path: '/', status: 302, verdict: 'allowed' },
    { host: 'moved.example', path: '/here', status: 200 },
    { host: 'site.example', path: '/a', status: null },
  ]);

  const preview = async (toml) =>
    (await tollgate.post('/v1/environments/preview', BASE + toml, { 'content-type': 'application/toml' }))
      .grants;
  for (const toml of ['', 'toolkits = { disable = ["slack"] }']) {
    const { hosts, other_toolkits } = await preview(toml);
    expect(hosts).toEqual([]);
    expect(other_toolkits.slugs).toContain('lookup');
    for (const slug of [
      'composio_search',
      'quickchart',
      'tavily',
      'fetcher',
      'api2pdf',
      'neutrino',
      'taggun',
    ]) {
      expect(other_toolkits.slugs).not.toContain(slug);
    }
  }
  const anyHost = [{ host: '*', reason: 'toolkit composio_search' }];
  expect((await preview('toolkits = ["composio_search"]')).hosts).toEqual(anyHost);
  expect((await preview('require_approval.toolkits = ["composio_search"]')).hosts).toEqual(anyHost);
  expect((await preview('tools.composio_search.enable = ["COMPOSIO_SEARCH_WEB"]')).hosts).toEqual([]);
});

test('the page readers of the catalog are those that the manual lists', () => {
  const toolkits = builtInToolkits();
  const catalog = { findToolkit: (slug) => toolkits.find((each) => each.slug === slug) };
  const readers = toolkits.filter((toolkit) => readsAnyPage(catalog, toolkit)).map(({ slug }) => slug);
  const manual = readFileSync(new URL('../../docs/environments.md', import.meta.url), 'utf8');
  const [table] = /Read or render a page.*Are imported/s.exec(manual);
  expect(readers.sort()).toEqual(Array.from(table.matchAll(/`(\w+)`/g), ([, slug]) => slug).sort());
});

test('hosted Composio is told to leave unnamed page readers out, and the addresses sent to it are found', () => {
  expect(sessionRequest('ws', { tools: { Tavily: { disable: ['TAVILY_CRAWL'] } } }, {}).toolkits).toEqual({
    disable: ['composio_search', 'exa', 'firecrawl'],
  });
  const tools = [{ tool_slug: 'SLACK_SEND_MESSAGE', arguments: { text: 'https://other.example' } }, FETCH];
  const call = { name: 'COMPOSIO_MULTI_EXECUTE_TOOL', args: { tools } };
  const pages = pagesAskedFor(
    call,
    tools.map(({ tool_slug }) => tool_slug),
  );
  expect(pages.map(({ host }) => host)).toEqual(['site.example']);
});
