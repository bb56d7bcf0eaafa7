import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { useToolkit } from '../../../test/support/apps.ts';
import { startHost } from '../../../test/support/hosts.ts';
import { articleOf } from '../../engine/toolkit/article/article.ts';
import composioSearch from './index.ts';

describe('settings', () => {
  it.each([
    [{ provider: 'bing' }, 'provider must be one of: duckduckgo, searxng, brave, tavily'],
    [{ base_url: 'https://search.example' }, 'provider is missing'],
    [{ provider: 'searxng' }, 'base_url is missing'],
    [{ provider: 'brave' }, 'api_key_env is missing'],
    [{ provider: 'duckduckgo', api_key_env: 'KEY' }, 'api_key_env is not used'],
  ])('refuses %j', (settings, message) => {
    expect(() => composioSearch(settings)).toThrow(`toolkits.composio_search.${message}`);
  });
});

describe('search', () => {
  async function searched(settings, reply, status = 200) {
    const toolkit = composioSearch(settings);
    const host = await startHost(new URL(toolkit.baseUrl).host, (_request, response) =>
      response.writeHead(status).end(typeof reply === 'string' ? reply : JSON.stringify(reply)),
    );
    const { run } = useToolkit(toolkit, { hosts: [host], values: { api_key: 'key-of-the-operator' } });
    return { ...(await run('WEB', { query: 'tea & cake' })), request: host.requests[0] };
  }
  const hit = { url: 'https://tea.example/?a=1&b=2', title: 'Tea & cake', snippet: 'All about tea' };

  it("needs no set-up, and leaves out DuckDuckGo's ads and redirector", async () => {
    const result = (
      kind,
      href,
    ) => `<div class="result ${kind}"><h2><a class="result__a" href="${href}">Tea &amp; cake</a></h2>
      <a class="result__snippet">All about <b>tea</b></a></div>`;
    const wrapped = `//duckduckgo.com/l/?uddg=${encodeURIComponent(hit.url)}&amp;rut=1`;
    const page =
      result('result--ad', 'https://ad.example/') +
      result('web-result', wrapped) +
      result('web-result', hit.url);
    const { full, seen, request } = await searched({}, `<html><body>${page}</body></html>`);
    expect(request.url).toBe('/html/?q=tea+%26+cake');
    expect(seen).toEqual({ citations: [hit, hit] });
    expect(full.answer).toContain('[1] Tea & cake: All about tea');
  });

  it('tells no results from being turned away', async () => {
    expect((await searched({}, '<div class="no-results">None</div>')).seen.citations).toEqual([]);
    await expect(searched({}, '<form id="challenge-form"></form>', 202)).rejects.toThrow(
      'composio_search.provider',
    );
  });

  it("asks Brave with the operator's key", async () => {
    const results = [
      { url: hit.url, title: 'Tea &amp; cake', description: 'All about <strong>tea</strong>' },
    ];
    const { seen, request } = await searched(
      { provider: 'brave', api_key_env: 'KEY' },
      { type: 'search', web: { results } },
    );
    expect(request).toMatchObject({
      url: '/res/v1/web/search?q=tea+%26+cake&count=10',
      headers: { 'x-subscription-token': 'key-of-the-operator' },
    });
    expect(seen).toEqual({ citations: [hit] });
  });

  it("asks Tavily with the operator's key, and refuses a reply of another form", async () => {
    const settings = { provider: 'tavily', api_key_env: 'KEY' };
    const results = [{ url: hit.url, title: hit.title, content: hit.snippet }];
    const { seen, request } = await searched(settings, { answer: 'At five.', results });
    expect(request.headers.authorization).toBe('Bearer key-of-the-operator');
    expect(JSON.parse(request.body).query).toBe('tea & cake');
    expect(seen).toEqual({ answer: 'At five.', citations: [hit] });
    await expect(searched(settings, '<html>')).rejects.toThrow("form of Tavily's API");
  });
});

describe('fetching', () => {
  const SITE = 'https://site.example';
  const PROSE =
    'The kettle is filled, the pot is warmed, and the leaves are left to steep for a while. '.repeat(8);

  /** `pages` holds each path's media type and body, or a function that answers. */
  async function site(pages, settings = {}) {
    const host = await startHost('site.example', ({ url }, response) => {
      const page = pages[url];
      if (typeof page === 'function') return page(response);
      response
        .writeHead(page ? 200 : 404, { 'content-type': page?.[0] ?? 'text/html' })
        .end(page?.[1] ?? '<h1>No</h1>');
    });
    const options = { hosts: [host], baseUrl: settings.base_url, values: { api_key: 'key-of-the-operator' } };
    const { see } = useToolkit(composioSearch(settings), options);
    return { host, fetched: (urls, args) => see('FETCH_URL_CONTENT', { urls, ...args }) };
  }

  it('gives the article without its menus and scripts, with links that work, and sends no key', async () => {
    const html = `<!doctype html><html><head><title>Making tea</title><script>secret()</script></head><body>
      <nav><a href="/">Home</a></nav><article><p>${PROSE}</p><p>${PROSE}<a href="cake">Cake</a></p></article>
      <footer>Imprint</footer></body></html>`;
    const pages = {
      '/old': (response) => response.writeHead(301, { location: '/a/tea' }).end(),
      '/a/tea': ['text/html', html],
    };
    const { fetched, host } = await site(pages, { provider: 'brave', api_key_env: 'KEY' });
    expect((await fetched(['site.example/old'])).results).toEqual([
      {
        url: `${SITE}/a/tea`,
        title: 'Making tea',
        truncated: false,
        text: `${PROSE.trim()}\n\n${PROSE}Cake [${SITE}/a/cake]`,
      },
    ]);
    expect(JSON.stringify(host.requests)).not.toContain('key-of-the-operator');
  });

  it('keeps what stands beside the article, such as answers and warnings', async () => {
    const html = `<html><body><div class="menu"><a href="/">Home</a></div><main><article><p>${PROSE}</p><p>${PROSE}</p>
      <aside>Never boil green tea.</aside></article><div class="comments"><p>It is 80 degrees.</p></div></main></body></html>`;
    const { results } = await (await site({ '/': ['text/html', html] })).fetched([SITE]);
    expect(results[0].text).toMatch(
      /\[Elsewhere on the page:\]\s+Never boil green tea\.\s+It is 80 degrees\.$/,
    );
  });

  it('honours the charset of the header, of the markup or of a byte order mark', async () => {
    const pages = {
      '/header': ['text/plain; charset="Shift_JIS"', Buffer.from('93fa967b', 'hex')],
      '/meta': [
        'text/html',
        Buffer.from('<meta charset="windows-1251"><title>T</title><p>\xc4\xe0', 'latin1'),
      ],
      '/mark': ['text/csv', Buffer.from('\ufeffé', 'utf16le')],
      '/none': ['application/json', '{"a": "é"}'],
    };
    const { results } = await (await site(pages)).fetched(Object.keys(pages).map((path) => SITE + path));
    expect(results.map(({ text }) => text)).toEqual(['日本', 'Да', 'é', '{"a": "é"}']);
  });

  it('reads a long page in parts, and marks one that is past the limit', async () => {
    const { fetched } = await site({
      '/': ['text/plain', 'abcdefg'],
      '/huge': ['text/plain', 'x'.repeat(4e6)],
    });
    expect((await fetched([SITE], { max_characters: 4 })).results).toMatchObject([
      { text: 'abcd', next_start_character: 4 },
    ]);
    expect((await fetched([SITE], { start_character: 4 })).results).toMatchObject([
      { text: 'efg', truncated: false },
    ]);
    expect((await fetched([`${SITE}/huge`], { start_character: 3_145_727 })).results).toMatchObject([
      { text: 'x', truncated: true },
    ]);
  });

  it('reports each failure beside the pages that were read', async () => {
    const { fetched } = await site({
      '/': ['text/plain', 'ok'],
      '/pdf': ['application/pdf', '%PDF'],
      '/app': ['text/html', '<script src="a.js"></script>'],
    });
    const { results, statuses } = await fetched([
      `${SITE}/missing`,
      SITE,
      `${SITE}/pdf`,
      'ftp://site.example/a',
      `${SITE}/app`,
    ]);
    expect(results).toHaveLength(1);
    expect(statuses.map(({ error }) => error)).toEqual([
      'The site answered 404.',
      expect.stringContaining('application/pdf'),
      expect.stringContaining('http:// or https://'),
      expect.stringContaining('may need scripts'),
    ]);
  });

  it("reaches no private address, by redirect either, though it is the operator's own search server", async () => {
    const searx = await startHost();
    const base_url = `http://${searx.address}`;
    const pages = { '/': (response) => response.writeHead(302, { location: base_url }).end() };
    const { fetched } = await site(pages, { provider: 'searxng', base_url });
    for (const url of [base_url, SITE]) await expect(fetched([url])).rejects.toThrow('private address');
    expect(searx.requests).toEqual([]);
  });

  it('gives up on a site that never answers', async () => {
    const { promise: asked, resolve } = Promise.withResolvers();
    const { fetched } = await site({ '/': resolve });
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const fetching = fetched([SITE]);
    await asked;
    vi.advanceTimersByTime(30_000);
    await expect(fetching).rejects.toThrow('not read within 30 seconds');
  });

  it('stops reading markup that would take minutes', async () => {
    const html = '<div><p>Some words, and some more.</p>'.repeat(50_000);
    await expect(articleOf({ html, url: SITE }, AbortSignal.timeout(300))).rejects.toThrow('too complex');
  });
});
