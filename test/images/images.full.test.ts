import { zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { busyboxLayer, layerOf, symlink, tarOf } from '../support/image-registry.ts';
import { aptLayers, startAptRepository, startImageRegistry } from '../support/images.ts';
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
  const session = await tollgate.newSession(settings);
  expect((await session.get()).image).toBe(`dev@${index.digest}`);

  await registry.push('library/dev:latest', { env: ['FROM=newer'] });
  const seen = await session.sh(`
    echo $FROM $BOTH $HOME $(id -un) \${PATH%%:*}; echo /srv/* /var/emptied/*
    cat /usr/lib/added /app/bin/linked; stat -c ' %a %Y' /lib/added
    node -e 'fetch("https://example.com").then((reply) => reply.text()).then(console.log)'
    touch ~/a /workspace/a /tmp/a /usr/a; ls /usr/bin`);
  expect(seen.stdout).toBe(
    'image environment /home/agent agent /app/bin\n/srv/* /var/emptied/new\naddedkept 755 1000000000\nok\n',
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

test('a setup installs a system package that adds a user, and later sessions have it read-only', async () => {
  const [registry, apt] = await Promise.all([startImageRegistry(), startAptRepository()]);
  await registry.push('team/dev:1', { layers: aptLayers() });
  const tollgate = await startTollgate({ hosts: [registry, apt] });
  const settings = {
    image: 'registry.example.com/team/dev:1',
    network: { allow: ['apt.example.com'] },
    setup: [
      'apt-get update && apt-get install -y greeter && apt-get update --error-on=any',
      'rm /bin/wget; greeter',
    ],
  };
  for (const _ of ['first', 'later']) {
    const session = await tollgate.newSession(settings);
    const seen = await session.sh(
      'greeter; id -un; id -un greeter; ls /var/lib/greeter /bin/wget; rm -f /usr/bin/greeter',
    );
    expect(seen.stdout).toBe('hello\nagent\ngreeter\n/var/lib/greeter:\ndata\n');
    expect(seen.stderr).toMatch(/wget: No such file.*greeter.*Read-only/s);
  }
  expect(apt.requests.filter(({ url }) => url.endsWith('.deb'))).toHaveLength(1);
});
