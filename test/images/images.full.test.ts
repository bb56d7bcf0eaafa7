import { execFile } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { zstdCompressSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { say, use } from '../support/anthropic-model.ts';
import { backUpOf, restored } from '../support/backup.ts';
import { asOrdinaryUser } from '../support/cli.ts';
import { harnessSession } from '../support/harness-session.ts';
import { startHost } from '../support/hosts.ts';
import { busyboxLayer, launchRegistry, layerOf, symlink, tarOf } from '../support/image-registry.ts';
import { aptLayers, startAptRepository, startImageRegistry } from '../support/images.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const steps = async (session) => (await session.events('setup.step')).map(({ data }) => data.text);

test('an image with no bash and no C library is the root, by the digest that it had when the session began', async () => {
  const [registry, site] = await Promise.all([
    startImageRegistry('registry-1.docker.io'),
    startHost('example.com'),
  ]);
  const layers = [
    busyboxLayer(),
    tarOf([
      ['usr/lib/kept', 'kept'],
      ['lib', symlink('/usr/lib')],
      ['srv/deleted', ''],
      ['var/emptied/old', ''],
    ]),
    zstdCompressSync(
      tarOf([
        ['lib/added', { body: 'added', mode: 0o4755 }],
        ['app/bin/linked', { type: 'Link', linkpath: 'lib/kept' }],
        ['srv/.wh.deleted', ''],
        ['var/emptied/new', ''],
        ['var/emptied/.wh..wh..opq', ''],
      ]),
    ),
  ];
  const env = [
    'PATH=/app/bin:/bin',
    'FROM=image',
    'BOTH=image',
    'HOME=/root',
    'HTTPS_PROXY=http://elsewhere',
  ];
  const manifests = [
    await registry.push('library/dev:other', { architecture: 's390x', layers: [layerOf([['other', '']])] }),
    await registry.push('library/dev:own', { layers, env }),
  ];
  const index = await registry.push('library/dev:latest', { manifests });
  const clock = manualClock();
  const tollgate = await startTollgate({ hosts: [registry, site], clock });
  const settings = { image: 'dev', env: { BOTH: 'environment' }, network: { allow: ['example.com'] } };
  const session = await tollgate.newSession(settings, {
    git_author: { name: 'Ada', email: 'ada@example.com' },
  });
  expect((await session.get()).image).toBe(`dev@${index.digest}`);

  await registry.push('library/dev:latest', { env: ['FROM=newer'] });
  const seen = await session.sh(`
    echo $FROM $BOTH $HOME $(id -un) $(type -P linked); echo /srv/* /var/emptied/*
    cat /usr/lib/added /app/bin/linked; stat -c ' %a %Y' /lib/added; stat -c %a /etc/tollgate/git/git
    node -e 'fetch("https://example.com").then((reply) => reply.text()).then(console.log)'
    touch ~/a /workspace/a /tmp/a /usr/a; ls /usr/bin`);
  expect(seen.stdout).toBe(
    'image environment /home/agent agent /app/bin/linked\n/srv/* /var/emptied/new\naddedkept 755 1000000000\n755\nok\n',
  );
  expect(seen.stderr).toBe('touch: /usr/a: Read-only file system\nls: /usr/bin: No such file or directory\n');
  expect(await steps(session)).toEqual([
    expect.stringMatching(/^Pulling dev \(.* MB\)$/),
    ...[1, 2, 3].map((layer) => expect.stringContaining(`Layer ${layer} of 3`)),
  ]);

  const from = async () => (await (await tollgate.newSession(settings)).sh('echo -n $FROM')).stdout;
  expect(await from()).toBe('image');
  clock.advance(31_000);
  expect(await from()).toBe('newer');
});

test('a setup installs a system package that adds a user, which later sessions have read-only, and a restore keeps', async () => {
  const [registry, apt] = await Promise.all([startImageRegistry(), startAptRepository()]);
  await registry.push('team/dev:1', { layers: [...aptLayers(), layerOf([['srv/old', '']])] });
  const tollgate = await startTollgate({ hosts: [registry, apt] });
  const settings = {
    image: 'registry.example.com/team/dev:1',
    network: { allow: ['apt.example.com'] },
    setup: [
      'apt-get update && apt-get install -y greeter && apt-get update --error-on=any',
      'rm -r /bin/wget /srv; mkdir /srv; touch /srv/new; greeter >greeting',
    ],
  };
  async function expectInstalled(session, greeting) {
    const seen = await session.sh(
      'greeter; id -un; id -un greeter; cat greeting; ls /var/lib/greeter /srv /bin/wget; rm -f /usr/bin/greeter',
    );
    expect(seen.stdout).toBe(`hello\nagent\ngreeter\n${greeting}\n/srv:\nnew\n\n/var/lib/greeter:\ndata\n`);
    expect(seen.stderr).toMatch(/wget: No such file.*greeter.*Read-only/s);
  }
  await expectInstalled(await tollgate.newSession(settings), 'hello');
  const later = await tollgate.newSession(settings);
  await expectInstalled(later, 'hello');

  await later.sh('echo edited >greeting');
  const backup = await backUpOf(tollgate);
  expect(backup.warnings).toEqual([]);
  const copy = await startTollgate({ ...(await restored(backup)), hosts: [registry, apt] });
  await expectInstalled(copy.session(later.id), 'edited');
  expect((await copy.get('/v1/setup_results')).data).toEqual([]);
  expect(apt.requests.filter(({ url }) => url.endsWith('.deb'))).toHaveLength(1);
});

test('Claude Code and a terminal work in an image that has nothing at all', async () => {
  const registry = await startImageRegistry();
  await registry.push('empty:latest', { layers: [layerOf([['srv/note', 'from the image']])] });
  const { tollgate, session, model } = await harnessSession(
    'claude-code',
    { image: 'registry.example.com/empty', keep_alive_minutes: 1, permissions: { allow: ['Bash', 'Grep'] } },
    { hosts: [registry] },
  );
  model.willDo(
    () => [use('Bash', { command: 'cat /srv/note >copy' })],
    () => [use('Grep', { pattern: 'image', path: '/srv' })],
    () => [say('Done.')],
  );
  expect(await session.run('Go')).toMatchObject({ status: 'completed' });
  expect((await session.sh('cat copy')).stdout).toBe('from the image');
  expect(JSON.stringify(model.turns.at(-1).messages)).toContain('Found 1 file');
  const onTerminal = {
    command: ['bash', '-c', '[ -t 0 ] && stty size'],
    terminal: { rows: 24, columns: 80 },
  };
  expect(String(await tollgate.post(`${session.path}/processes`, onTerminal))).toContain(btoa('24 80\r\n'));
});

test('a hostile image and its setup stay inside, for an ordinary user with a registry on their own machine', async () => {
  const registry = await launchRegistry({ isOnPort: true });
  onTestFinished(registry.stop);
  const outside = scratchFolder({ kept: 'kept' });
  const home = scratchFolder({
    'project/environment.toml': `name = "hostile"\nharness = "command"\ncommand = ["sh"]\nimage = "${registry.address}/bad"
      setup = ["id -u >/installed; busybox mv /etc/tollgate /moved; busybox ln -s /oldroot${outside} /etc/tollgate", "true"]`,
    'data/tollgate.toml': `outbound.allow_private = ["${registry.address}"]`,
  });
  if (process.getuid() === 0) await promisify(execFile)('chown', ['-R', '65534:65534', home, outside]);
  chmodSync(join(home, 'data'), 0o700);
  const mountPoints = ['etc', 'workspace', 'opt', 'home', 'tmp', 'proc', 'dev', 'run', '.tollgate'];
  const attacks = [
    [`../..${outside}/dots`, ''],
    ['absolute', symlink(outside)],
    ['absolute/through', ''],
    ['relative', symlink(`../../..${outside}`)],
    ['relative/.wh.kept', ''],
    ['relative/.wh..wh..opq', ''],
    ['replaced', symlink(`${outside}/kept`)],
    ['replaced', 'replaced'],
    ['device', { type: 'CharacterDevice', devmaj: 1, devmin: 1 }],
    ['locked', { type: 'Directory', mode: 0 }],
    ['locked/file', { body: 'unlocked\n', mode: 0 }],
    ...mountPoints.map((path, index) => [path, symlink(`${index % 2 ? '/' : '../'}oldroot${outside}`)]),
  ];
  await registry.push('bad:latest', { layers: [busyboxLayer(), layerOf(attacks)] });

  const script = 'cat /installed /locked/file ~/.mcp.json; test -e /device || pwd';
  const { stdout, stderr } = await promisify(execFile)(
    ...asOrdinaryUser(['exec', '--', 'bash', '-c', script]),
    {
      cwd: join(home, 'project'),
      env: { PATH: '/usr/bin:/bin', HOME: home, TOLLGATE_DATA_DIR: join(home, 'data') },
    },
  );
  expect(stdout).toMatch(/^0\nunlocked\n.*mcpServers.*\/workspace\n$/s);
  expect(stderr).toContain(`Pulling ${registry.address}/bad`);
  expect([readdirSync(outside), readFileSync(join(outside, 'kept'), 'utf8')]).toEqual([['kept'], 'kept']);
});
