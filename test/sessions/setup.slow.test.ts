// Runs on PostgreSQL too.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/clock.ts';
import { sqliteTest } from '../support/database.ts';
import { startHost } from '../support/hosts.ts';
import { repository, sessionOn } from '../support/projects.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const TOKEN = 'the-real-token-of-the-registry';

const INSTALL = `
mkdir -p node_modules/dep ~/.cache/read-only .git/hooks
curl -fsS -H "Authorization: Bearer $REGISTRY_TOKEN" https://registry.example.com/dep >node_modules/dep/index
echo "token=$REGISTRY_TOKEN" >~/.npmrc
touch ~/.cache/read-only/module .git/hooks/pre-commit; chmod a-w ~/.cache/read-only
git config core.hooksPath .husky
git config --add notes.token "$REGISTRY_TOKEN"; git config --add notes.token other
echo "generated $REGISTRY_TOKEN" >>generated.txt
echo installed`;

const logOf = async (session) =>
  (await Array.fromAsync(session.client.sessions.events(session.id)))
    .flatMap(({ type, data }) => (type.startsWith('setup.') ? data.text.trim() : []))
    .join('\n');
const resultVolumes = ({ dataDir }) =>
  readdirSync(join(dataDir, 'volumes')).filter((name) => name.startsWith('setup_'));

test('a setup runs once, and later sessions get their own copies of its result', async () => {
  let downloads = 0;
  const registry = await startHost('registry.example.com', ({ headers }, response) => {
    response.statusCode = headers.authorization === `Bearer ${TOKEN}` ? 200 : 401;
    response.end(`download ${++downloads}`);
  });
  const clock = manualClock();
  const tollgate = await startTollgate({ hosts: [registry], clock });
  const secret = { name: 'REGISTRY_TOKEN', value: TOKEN, bindings: [{ host: 'registry.example.com' }] };
  await tollgate.post('/v1/secrets', secret);
  const folder = repository({
    'install.sh': INSTALL,
    'package-lock.json': '1',
    'generated.txt': '',
    app: '1',
  });
  const environment = { setup: ['sh install.sh'], secrets: ['REGISTRY_TOKEN'] };
  const next = (server = tollgate) => sessionOn(server, folder, { environment });
  const installedIn = async (session) => (await session).agent('cat node_modules/dep/index');

  const first = await next();
  expect(await Promise.all([installedIn(first), installedIn(first)])).toEqual(['download 1', 'download 1']);
  expect(await logOf(first)).toBe('$ sh install.sh\ninstalled');
  await first.agent('echo planted | tee node_modules/dep/index ~/.cache/planted');
  const [files] = resultVolumes(tollgate);
  await expect.poll(() => existsSync(join(tollgate.dataDir, 'volumes', files, 'spare-home'))).toBe(true);

  // One takes the spare copy, and the other makes its own.
  writeFiles(folder, { app: '2' });
  for (const later of await Promise.all([next(), next()])) {
    const seen = await later.agent(`
      [ "$(cat ~/.npmrc)" = "token=$REGISTRY_TOKEN" ]
      [ "$(cat generated.txt)" = "generated $REGISTRY_TOKEN" ]
      [ "$(git config --get-all notes.token | sort)" = "$(printf '%s\\n' other $REGISTRY_TOKEN | sort)" ]
      cat app node_modules/dep/index; find ~/.cache .git/hooks -type f -printf '%f\\n'
      git config core.hooksPath; git status --short; ls -A ~`);
    expect(seen).toBe(
      '2download 1module\npre-commit\n.husky\n M app\n M generated.txt\n.cache\n.mcp.json\n.npmrc\n',
    );
    expect(await logOf(later)).toMatch(/^Starting from the setup of 2030-01-01 00:00 UTC/);
    expect(await later.client.changes.list(later.id)).toMatchObject([{ path: 'generated.txt' }]);
    await later.agent('echo planted >>node_modules/dep/index');
  }
  expect(await installedIn(next())).toBe('download 1');

  const changes = [
    { 'package-lock.json': '2' },
    { 'install.sh': `${INSTALL}\n` },
    { 'generated.txt': 'newer\n' },
  ];
  for (const [index, files] of changes.entries()) {
    writeFiles(folder, files);
    expect(await installedIn(next())).toBe(`download ${index + 2}`);
  }

  const other = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
  await other.post('/v1/secrets', secret);
  expect(await installedIn(next(other))).toBe('download 5');
  expect(await other.call('DELETE', '/v1/setup_results')).toMatchObject({ body: { cleared: 1 } });
  expect((await tollgate.get('/v1/setup_results')).data).toHaveLength(3);
  expect(await installedIn(next(other))).toBe('download 6');

  clock.jump(8 * DAY);
  await expect.poll(() => resultVolumes(tollgate)).toEqual([]);
});

sqliteTest(
  'a setup runs again if its script in a subfolder changes, or a file that it rewrote is gone',
  async () => {
    const tollgate = await startTollgate();
    const folder = scratchFolder({ 'web/build.sh': 'echo 1 >built', 'web/built': '1\n' });
    const environment = { setup: ['cd web && sh build.sh'] };
    const built = async () => (await sessionOn(tollgate, folder, { environment })).agent('cat web/built');

    expect(await built()).toBe('1\n');
    rmSync(join(folder, 'web/built'));
    expect(await built()).toBe('1\n');
    writeFiles(folder, { 'web/build.sh': 'echo 2 >built' });
    expect(await built()).toBe('2\n');
  },
);

sqliteTest(
  'a setup that fails is undone, and one that is too large for the cache still serves its session',
  async () => {
    const tollgate = await startTollgate({ config: { limits: { setup_cache_bytes: 2 ** 20 } } });
    const folder = repository({ kept: 'as it was', app: 'x' });
    const setup = [
      'mkdir made ~/made; echo changed >kept; rm app; git config made.here yes',
      'test -e fixed || { echo "E: Could not open lock file" >&2; exit 100; }',
      'for name in a b c; do head -c 400K /dev/urandom >made/$name; done',
    ];
    const session = await sessionOn(tollgate, folder, { environment: { setup } });

    await expect(session.client.sessions.prepare(session.id)).rejects.toMatchObject({
      code: 'setup_failed',
      message: expect.stringMatching(
        /^The setup command "test -e .*" exited with 100\. System packages need an image.*\nE: Could not open lock file$/s,
      ),
    });
    expect(await session.client.changes.list(session.id)).toEqual([]);
    expect(await tollgate.get(session.path)).toMatchObject({ status: 'idle', is_prepared: false });

    await session.client.sessions.putFiles(
      session.id,
      execFileSync('tar', ['c', 'fixed'], { cwd: scratchFolder({ fixed: '' }) }),
    );
    expect(await session.agent('ls made')).toBe('a\nb\nc\n');
    expect(await logOf(session)).toMatch(/The result was not kept.*raise limits\.setup_cache_bytes/);
    await expect.poll(() => resultVolumes(tollgate)).toEqual([]);
  },
);
