import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import composioSearch from '../../src/toolkits/composio_search/index.ts';
import { useToolkit } from '../support/apps.ts';
import { startHost } from '../support/hosts.ts';
import { searx } from '../support/programs/debian.ts';
import { scratchFolder } from '../support/scratch.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Debian's searx. These settings replace its own whole, so its one engine is the test's. */
async function startSearx(engineAddress) {
  const port = await freePort();
  const settings = {
    general: { debug: false, instance_name: 'test' },
    brand: {},
    search: {
      safe_search: 0,
      autocomplete: '',
      default_lang: '',
      ban_time_on_fail: 0,
      max_ban_time_on_fail: 0,
    },
    server: {
      port,
      bind_address: '127.0.0.1',
      secret_key: 'of-the-test',
      base_url: false,
      image_proxy: false,
      http_protocol_version: '1.0',
    },
    ui: {
      static_path: '/usr/share/python3-searx/static',
      templates_path: '/usr/share/python3-searx/templates',
      default_theme: 'oscar',
      default_locale: '',
    },
    outgoing: { request_timeout: 30 },
    locales: { en: 'English' },
    doi_resolvers: { none: 'https://doi.invalid/' },
    default_doi_resolver: 'none',
    engines: [
      {
        name: 'local',
        shortcut: 'lo',
        engine: 'json_engine',
        categories: 'general',
        enable_http: true,
        search_url: `http://${engineAddress}/?q={query}`,
        results_query: 'hits',
        url_query: 'link',
        title_query: 'name',
        content_query: 'text',
      },
    ],
  };
  const folder = scratchFolder({ 'settings.yml': JSON.stringify(settings) });
  const env = { PATH: '/usr/bin', SEARX_SETTINGS_PATH: join(folder, 'settings.yml') };
  const child = spawn(searx(), { cwd: folder, env, stdio: 'ignore' });
  onTestFinished(() => child.kill());
  const url = `http://127.0.0.1:${port}`;
  await expect
    .poll(() => fetch(`${url}/config`).then(({ ok }) => ok), { timeout: 45_000, interval: 200 })
    .toBe(true);
  return url;
}

it('searches through searx, and tells no results from a failed engine', async () => {
  const engine = await startHost(undefined, ({ url }, response) => {
    const query = new URL(url, 'http://engine').searchParams.get('q');
    if (query === 'broken') return response.writeHead(500).end();
    const hits = [1, 2, 3].map((rank) => ({
      link: `https://tea.example/${rank}`,
      name: `Tea ${rank}`,
      text: `About ${query}`,
    }));
    response.end(JSON.stringify({ hits: query === 'nothing' ? [] : hits }));
  });
  const base_url = await startSearx(engine.address);
  const { see } = useToolkit(composioSearch({ provider: 'searxng', base_url }), { baseUrl: base_url });

  expect(await see('WEB', { query: 'thé & 茶', max_results: 2 })).toEqual({
    citations: [1, 2].map((rank) => ({
      url: `https://tea.example/${rank}`,
      title: `Tea ${rank}`,
      snippet: 'About thé & 茶',
    })),
  });
  expect(await see('WEB', { query: 'nothing' })).toEqual({ citations: [] });
  await expect(see('WEB', { query: 'broken' })).rejects.toThrow(/engines of its own failed \(local/);
});
